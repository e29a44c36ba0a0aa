import { createRequire } from "node:module";
import { SmithersError } from "@smithers-orchestrator/errors/SmithersError";
import { SmithersContext } from "@smithers-orchestrator/react-reconciler/context";
import type * as React from "react";
import type { AnyStateMachine, SnapshotFrom } from "xstate";
import { type MachineOptions, outsideWorkflowError } from "../../shared/fold/mount.ts";
import * as library from "../../shared/library/xstate.ts";
import type { FoldContext } from "../../shared/runs/row-window.ts";
import { FoldbackError } from "../../shared/values/error.ts";
import { checkTimeoutOutputs } from "./timeout-outputs.ts";

export * from "../../shared/library/xstate.ts";

// A hook works only with the React that is rendering, and the copy installed for Foldback may be another.
const reconciler = createRequire(import.meta.url).resolve("@smithers-orchestrator/react-reconciler/context");
const { useContext }: typeof React = createRequire(reconciler)("react");

/** Smithers records the code of an error thrown in a render only if the error is of its own class. */
function keepingCodes<Call extends (...args: never[]) => unknown>(call: Call): Call {
  const wrapped = (...args: never[]): unknown => {
    try {
      return call(...args);
    } catch (error) {
      if (!(error instanceof FoldbackError)) throw error;
      throw new SmithersError(error.code, error.message, error.details, { cause: error.cause, includeDocsUrl: false });
    }
  };
  return wrapped as Call;
}

export const taskOutput: typeof library.taskOutput = keepingCodes(library.taskOutput);
export const approvalDecided: typeof library.approvalDecided = keepingCodes(library.approvalDecided);
export const eventReceived: typeof library.eventReceived = keepingCodes(library.eventReceived);
export const timedOut: typeof library.timedOut = keepingCodes(library.timedOut);
export const lintMachine: typeof library.lintMachine = keepingCodes(library.lintMachine);

export const computeMachineState: typeof library.computeMachineState = keepingCodes((ctx, machine, options) => {
  const snapshot = library.computeMachineState(ctx, machine, options);
  checkTimeoutOutputs(ctx, options);
  return snapshot;
});

/** The machine's snapshot after all the rows of the run that is being rendered. */
export const useSmithersMachine: <Machine extends AnyStateMachine>(
  machine: Machine,
  options: MachineOptions,
) => SnapshotFrom<Machine> = keepingCodes((machine, options) => {
  const ctx = useContext(SmithersContext);
  if (!ctx) throw outsideWorkflowError();
  return computeMachineState(ctx as FoldContext, machine, options);
});
