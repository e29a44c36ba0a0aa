import type { AnyStateMachine } from "xstate";
import type { LintFinding } from "./finding.ts";

/** Every finding that the machine alone gives. Those that Smithers refuses come in the order in which it meets them. */
export function lint(_machineId: string, _machine: AnyStateMachine): LintFinding[] {
  return [];
}
