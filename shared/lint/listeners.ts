import { matchesDescriptor } from "../machine/chart.ts";
import { isWithin, type Subject, type TreeState } from "./subject.ts";

function canBeActiveTogether(a: TreeState, b: TreeState): boolean {
  const around = a.lineage.find((outer) => isWithin(b, outer)) as TreeState;
  return around === a || around === b || around.type === "parallel";
}

/** Whether any transition could take the event while the state is active. */
export function isHeard(subject: Subject, state: TreeState, event: string): boolean {
  return subject.chart.transitions.some(
    (transition) =>
      matchesDescriptor(transition.event, event) && canBeActiveTogether(state, subject.state(transition.source)),
  );
}
