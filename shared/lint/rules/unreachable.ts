import { stateName } from "../../machine/chart.ts";
import type { LintFinding } from "../finding.ts";
import { isReachable } from "../paths.ts";
import { warning } from "../report.ts";
import type { Subject, TreeState } from "../subject.ts";

/** Names only the outermost of nested unreachable states. */
export function unreachable(subject: Subject, state: TreeState): LintFinding[] {
  const [, parent] = state.lineage;
  if (!parent || state.type === "history" || isReachable(subject, state) || !isReachable(subject, parent)) return [];
  return [
    warning(subject.id, state, {
      code: "STATE_UNREACHABLE",
      message: `${stateName(state)} can never be entered.`,
      instead: "add a transition that leads to it, or remove it.",
    }),
  ];
}
