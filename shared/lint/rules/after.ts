import { stateName } from "../../machine/chart.ts";
import { statePlace } from "../../machine/config-path.ts";
import type { LintFinding } from "../finding.ts";
import { error } from "../report.ts";
import type { Subject, TreeState } from "../subject.ts";

/** Smithers also refuses a delay that has no transition, and a timer's event written under `on`. */
export function after(subject: Subject, state: TreeState): LintFinding[] {
  const { after, on } = state.node.config;
  const delays = Object.keys(after ?? {}).map((delay) => ({
    keys: ["after", delay],
    event: `xstate.after.${delay}.${state.id}`,
  }));
  const written = Object.keys(on ?? {})
    .filter((event) => event.startsWith("xstate.after"))
    .map((event) => ({ keys: ["on", event], event }));
  return [...delays, ...written].map(({ keys, event }) =>
    error(subject.id, state, {
      code: "XSTATE_AFTER_UNSUPPORTED",
      refused: true,
      message: `${stateName(state)} uses after.`,
      instead: 'a tagged <WaitForEvent timeoutMs onTimeout="continue">, read with timedOut(), or a <Timer>.',
      transition: state.transitions.find((transition) => transition.event === event)?.id,
      place: [...statePlace(state), ...keys],
    }),
  );
}
