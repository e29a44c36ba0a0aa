import type { ChartTransition } from "../machine/chart.ts";
import { explore } from "./explore.ts";
import { Flow } from "./flow.ts";
import { isWithin, type Subject, type TreeState } from "./subject.ts";

/** A machine with no more states than this is explored even where no task id depends on it. */
const SMALL = 60;

/**
 * On a transition to a history state from inside its parent, XState can exit one set of states and enter another. It
 * may then go where no arrow leads, which only exploring shows.
 */
export function mayStray(subject: Subject): boolean {
  return subject.chart.transitions.some(({ source, targets }) =>
    subject
      .named(targets)
      .some(({ type, lineage }) => type === "history" && isWithin(subject.state(source), lineage[1])),
  );
}

/** How the state is entered a second time. The cheap analysis clears most states; exploring settles the rest. */
export function reentryRoute(subject: Subject, state: TreeState): ChartTransition[] | null {
  const suspected = subject.once(Flow.of).routeBack(state);
  const exact = suspected || subject.once(mayStray) ? subject.once(explore) : null;
  return exact ? exact.routeBack(state) : suspected;
}

export function isReachable(subject: Subject, state: TreeState): boolean {
  const exact = subject.states.length <= SMALL ? subject.once(explore) : null;
  return (exact ?? subject.once(Flow.of)).reaches(state);
}
