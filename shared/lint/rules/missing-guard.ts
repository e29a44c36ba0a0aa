import { stateName } from "../../machine/chart.ts";
import { transitionPlace } from "../../machine/config-path.ts";
import { isStandInName } from "../../machine/known-config.ts";
import type { LintFinding } from "../finding.ts";
import { warning } from "../report.ts";
import type { Subject, TreeState } from "../subject.ts";

export function missingGuard(subject: Subject, state: TreeState): LintFinding[] {
  return state.transitions.flatMap((transition) =>
    [...new Set(transition.guard?.missing)]
      .filter((name) => !isStandInName(name))
      .map((name) =>
        warning(subject.id, state, {
          code: "GUARD_NOT_IMPLEMENTED",
          message: `${stateName(state)} guards ${transition.label} with "${name}", which is not implemented. Unless provide() supplies it, trying it is an error.`,
          instead: "define it in setup({ guards }) or provide({ guards }).",
          transition: transition.id,
          place: [...transitionPlace(subject.chart, transition), "guard"],
        }),
      ),
  );
}
