import { stateName } from "../../machine/chart.ts";
import { transitionPlace } from "../../machine/config-path.ts";
import { ownTransitions } from "../../machine/xstate/implementations.ts";
import type { LintFinding } from "../finding.ts";
import { warning } from "../report.ts";
import type { Subject, TreeState } from "../subject.ts";

/** XState takes the first branch whose guard passes, so none after an unguarded one is tried. */
export function hiddenTransition(subject: Subject, state: TreeState): LintFinding[] {
  const unguarded = ownTransitions(state.node).filter(({ definition }) => !definition.guard);
  return state.transitions.flatMap((transition) => {
    const { event, branch, label, id } = transition;
    const first = unguarded.find((other) => other.event === event);
    if (!first || first.branch >= branch) return [];
    return warning(subject.id, state, {
      code: "TRANSITION_HIDDEN",
      message: `${stateName(state)} never takes branch ${branch + 1} of ${label}, as branch ${first.branch + 1} has no guard.`,
      instead: "guard the earlier branch, or put it last.",
      transition: id,
      place: transitionPlace(subject.chart, transition),
    });
  });
}
