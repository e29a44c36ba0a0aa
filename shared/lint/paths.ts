import type { ChartTransition } from "../chart/chart.ts";
import { explore } from "./explore.ts";
import { Flow, type Paths } from "./flow.ts";
import type { Subject, TreeState } from "./subject.ts";

/** A machine with no more states than this is explored even where no task id depends on it. */
const SMALL = 60;

/** How the state is entered a second time. The cheap analysis clears most states; exploring settles the rest. */
export function reentryRoute(subject: Subject, state: TreeState): ChartTransition[] | null {
  const suspected = subject.once(Flow.of).routeBack(state);
  const exact = suspected && subject.once(explore);
  return exact ? exact.routeBack(state) : suspected;
}

export function isReachable(subject: Subject, state: TreeState): boolean {
  const exact: Paths | null = subject.states.length <= SMALL ? subject.once(explore) : null;
  return (exact ?? subject.once(Flow.of)).reaches(state);
}
