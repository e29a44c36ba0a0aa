import type { AnyStateMachine } from "xstate";
import { defineFold, type FoldDefinition } from "../../fold/define-fold.ts";
import type { MachineOptions } from "../../fold/mount.ts";
import { approvalDecided, eventReceived, taskOutput, timedOut } from "../../fold/sources.ts";
import { inert } from "../../sandbox/inert.ts";
import type { StandInTools } from "../../sandbox/stand-in.ts";

/** A fold that the user's program makes for itself tells us the machine's sources. Its result can't be known. */
export function noteComputedFold(tools: StandInTools, machine: AnyStateMachine, options: MachineOptions): unknown {
  tools.noteFold(defineFold(machine, { ...options, input: undefined }));
  return inert("computeMachineState()", tools.listener);
}

/** Foldback's library, as a file gets it in the sandbox. */
export function libraryExports(tools: StandInTools): Record<string, unknown> {
  return {
    taskOutput,
    approvalDecided,
    eventReceived,
    timedOut,
    lintMachine: () => {},
    defineFold(machine: AnyStateMachine, options: MachineOptions): FoldDefinition {
      const fold = defineFold(machine, options);
      tools.noteFold(fold);
      return fold;
    },
    computeMachineState: (_ctx: unknown, machine: AnyStateMachine, options: MachineOptions) =>
      noteComputedFold(tools, machine, options),
  };
}
