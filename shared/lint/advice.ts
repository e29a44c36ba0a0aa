import type { LintFinding } from "./finding.ts";

const WORK = "do the work in your program, and store its result as a row that a source reads.";
const SIDE_EFFECT = "assign() for context. Run each side effect in your program, from the state that the fold gives.";

/** For the findings whose own advice names Smithers' components. */
const WITHOUT_SMITHERS: Record<string, string> = {
  XSTATE_INVOKE_UNSUPPORTED: WORK,
  XSTATE_SPAWN_UNSUPPORTED: WORK,
  XSTATE_AFTER_UNSUPPORTED: "keep the time in your program, and store a signal when it is up.",
  XSTATE_CANCEL_UNSUPPORTED: "keep the time in your program, and store no signal once the state is left.",
  XSTATE_STOP_CHILD_UNSUPPORTED: "stop the work in your program once the state is left.",
  XSTATE_EMIT_UNSUPPORTED: "read what you need from the state that the fold gives.",
  XSTATE_ENQUEUE_ACTIONS_UNSUPPORTED: SIDE_EFFECT,
  XSTATE_ACTION_UNSUPPORTED: SIDE_EFFECT,
};

/** The finding as it is put to a project that doesn't use Smithers. */
export function withoutSmithers(finding: LintFinding): LintFinding {
  return { ...finding, instead: WITHOUT_SMITHERS[finding.code] ?? finding.instead };
}
