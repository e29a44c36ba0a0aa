import type { AnyStateMachine, SnapshotFrom } from "xstate";
import { type MachineOptions, outsideWorkflowError } from "../../shared/fold/mount.ts";
import * as library from "../../shared/library/xstate.ts";
import type { FoldContext } from "../../shared/runs/row-window.ts";
import { FoldbackError } from "../../shared/values/error.ts";
import { loadSmithers } from "./smithers-packages.ts";
import { checkTimeoutOutputs } from "./timeout-outputs.ts";

export * from "../../shared/library/xstate.ts";

const installed = await loadSmithers();

/** Smithers records the code of an error thrown in a render only if the error is of its own class. */
function keepingCodes<Wrapped extends (...args: never[]) => unknown>(
  call: Wrapped,
  { SmithersError } = installed[0],
): Wrapped {
  const wrapped = (...args: never[]): unknown => {
    try {
      return call(...args);
    } catch (error) {
      if (!(error instanceof FoldbackError)) throw error;
      throw new SmithersError(error.code, error.message, error.details, { cause: error.cause, includeDocsUrl: false });
    }
  };
  return wrapped as Wrapped;
}

function computeAndCheck<Machine extends AnyStateMachine>(
  ctx: FoldContext | null,
  machine: Machine,
  options: MachineOptions,
): SnapshotFrom<Machine> {
  if (!ctx) throw outsideWorkflowError();
  const snapshot = library.computeMachineState(ctx, machine, options);
  checkTimeoutOutputs(ctx, options);
  return snapshot;
}

export const taskOutput: typeof library.taskOutput = keepingCodes(library.taskOutput);
export const approvalDecided: typeof library.approvalDecided = keepingCodes(library.approvalDecided);
export const eventReceived: typeof library.eventReceived = keepingCodes(library.eventReceived);
export const timedOut: typeof library.timedOut = keepingCodes(library.timedOut);
export const lintMachine: typeof library.lintMachine = keepingCodes(library.lintMachine);
export const computeMachineState: typeof library.computeMachineState = keepingCodes(computeAndCheck);

/** The machine's snapshot after all the rows of the run that is being rendered. */
export function useSmithersMachine<Machine extends AnyStateMachine>(
  machine: Machine,
  options: MachineOptions,
): SnapshotFrom<Machine> {
  for (const smithers of installed) {
    const ctx = smithers.renderedCtx();
    if (ctx) return keepingCodes(computeAndCheck, smithers)(ctx, machine, options);
  }
  return keepingCodes(computeAndCheck)(null, machine, options);
}
