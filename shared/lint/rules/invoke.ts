import { stateName } from "../../machine/chart.ts";
import { statePlace } from "../../machine/config-path.ts";
import type { LintFinding } from "../finding.ts";
import { error } from "../report.ts";
import type { Subject, TreeState } from "../subject.ts";

export function invoke(subject: Subject, state: TreeState): LintFinding[] {
  return state.invokes.map((_, index) =>
    error(subject.id, state, {
      code: "XSTATE_INVOKE_UNSUPPORTED",
      refused: true,
      message: `${stateName(state)} uses invoke.`,
      instead: "a <Task> or <Subflow> that writes a row, read with taskOutput().",
      place: [...statePlace(state), "invoke", index],
    }),
  );
}
