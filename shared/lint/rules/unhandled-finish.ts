import { type ChartTransition, stateName } from "../../machine/chart.ts";
import type { LintFinding } from "../finding.ts";
import { isHeard } from "../listeners.ts";
import { isReachable } from "../paths.ts";
import { warning } from "../report.ts";
import { isWithin, type Subject, type TreeState } from "../subject.ts";

function canFinish(subject: Subject, state: TreeState): boolean {
  if (state.type === "compound") {
    return state.substates.some((child) => child.type === "final" && isReachable(subject, child));
  }
  const isFinishing = (region: TreeState): boolean => region.type === "final" || canFinish(subject, region);
  return state.type === "parallel" && state.substates.length > 0 && state.substates.every(isFinishing);
}

/** Whether the transition can take the machine on, once `finished` is in a final state. */
function leadsOn(subject: Subject, finished: TreeState, { source, targets, kind }: ChartTransition): boolean {
  const from = subject.state(source);
  if (targets.length === 0) return false;
  // An ancestor's `onDone` waits for a final state of its own.
  if (isWithin(finished, from)) return kind !== "done";
  if (isWithin(from, finished)) return from.type === "final" || from.lineage[1].type === "parallel";
  const region = from.lineage.find(({ lineage }) => isWithin(finished, lineage[1])) as TreeState;
  return region.lineage[1].type === "parallel" && subject.named(targets).some((target) => !isWithin(target, region));
}

/** A state that finishes, and is then never left. A region is meant to wait for the others, and the root to end. */
export function unhandledFinish(subject: Subject, state: TreeState): LintFinding[] {
  const [, parent] = state.lineage;
  if (parent?.type !== "compound" || !canFinish(subject, state)) return [];
  if (isHeard(subject, state, `xstate.done.state.${state.id}`)) return [];
  if (subject.chart.transitions.some((transition) => leadsOn(subject, state, transition))) return [];
  return [
    warning(subject.id, state, {
      code: "STATE_DONE_UNHANDLED",
      message: `${stateName(state)} can finish, but has no onDone and no other way out. The machine then stays there.`,
      instead: "give it an onDone.",
    }),
  ];
}
