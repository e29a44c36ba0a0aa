import { hasCode, type Problem } from "../values/error.ts";

/** The first thing that stops a run from being replayed. */
export interface RunError extends Problem {
  /** Absent where it isn't about a row. */
  seq?: number;
}

/** Whether the run's file is at fault as a whole, so that there is no state to give. */
export function isLoadFailure(error: RunError): boolean {
  if (hasCode(error, "WORKFLOW_NEVER_ENDS")) return error.seq === undefined;
  return hasCode(
    error,
    "WORKFLOW_MISSING",
    "WORKFLOW_COMPILE_FAILED",
    "WORKFLOW_IMPORT_FAILED",
    "OUTSIDE_PROJECT",
    "XSTATE_UNSUPPORTED",
    "LIMIT_EXCEEDED",
  );
}
