import { stateName } from "../../machine/chart.ts";
import type { LintFinding } from "../finding.ts";
import { isReachable } from "../paths.ts";
import { warning } from "../report.ts";
import type { Subject, TreeState } from "../subject.ts";

function hasTransitions(state: TreeState): boolean {
  return state.transitions.length > 0 || state.substates.some(hasTransitions);
}

/** An ancestor's `onDone` doesn't count, since it waits for a final state. */
function goesOn({ lineage }: TreeState): boolean {
  return lineage.some(
    (outer, index) =>
      outer.transitions.some(({ kind }) => kind !== "done") ||
      (outer.type === "parallel" &&
        outer.substates.some((other) => other !== lineage[index - 1] && hasTransitions(other))),
  );
}

/** A state that isn't final, and in which the whole machine can do nothing more. */
export function deadEnd(subject: Subject, state: TreeState): LintFinding[] {
  if (state.type !== "atomic" || state.parent === null || goesOn(state) || !isReachable(subject, state)) return [];
  return [
    warning(subject.id, state, {
      code: "STATE_DEAD_END",
      message: `${stateName(state)} is not final, but nothing leads out of it.`,
      instead: 'give it a transition, or type: "final".',
    }),
  ];
}
