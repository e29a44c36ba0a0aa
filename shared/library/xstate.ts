import type { AnyStateMachine, SnapshotFrom } from "xstate";
import * as xstate from "xstate";
import { declare, type MachineOptions } from "../fold/mount.ts";
import { PrefixCache } from "../fold/prefix-cache.ts";
import { EVERY_SIGNAL } from "../fold/sources.ts";
import { lintErrors } from "../lint/lint.ts";
import { introduceXState } from "../machine/xstate/instrument.ts";
import { type FoldContext, RowWindow } from "../runs/row-window.ts";
import { copyData } from "../values/copy.ts";
import { FoldbackError } from "../values/error.ts";
import type { DurabilityCode } from "../values/error-code.ts";

export { defineFold, type FoldDefinition } from "../fold/define-fold.ts";
export type { MachineOptions } from "../fold/mount.ts";
export type { EventSource, OutputMeta, SignalMeta } from "../fold/sources.ts";
export { approvalDecided, eventReceived, taskOutput, timedOut } from "../fold/sources.ts";
export type { LintFinding } from "../lint/finding.ts";
export type { MachineEvent } from "../machine/event.ts";
export type { FoldContext } from "../runs/row-window.ts";
export { FoldbackError } from "../values/error.ts";

const cache = new PrefixCache();
const passed = new WeakSet<AnyStateMachine>();

/** Throws for the first thing in the machine that a fold can't hold. `details.findings` lists them all. */
export function lintMachine(machineId: string, machine: AnyStateMachine): void {
  if (passed.has(machine)) return;
  introduceXState(machine.constructor, xstate);
  const findings = lintErrors(machineId, machine);
  const first = findings.find(({ refused }) => refused) ?? findings[0];
  if (first) {
    const more = findings.length > 1 ? ` \`foldback lint\` lists this and ${findings.length - 1} more.` : "";
    const message = `Machine "${machineId}", state "${first.state}": ${first.message} Instead: ${first.instead}${more}`;
    throw new FoldbackError(first.code as DurabilityCode, message, { machineId, stateId: first.state, findings });
  }
  passed.add(machine);
}

/**
 * The machine's snapshot after all the rows of `ctx`. On a run of our own store, `input` defaults to the run's, and a
 * machine without `events` reads every signal.
 */
export function computeMachineState<Machine extends AnyStateMachine>(
  ctx: FoldContext,
  machine: Machine,
  options: MachineOptions,
): SnapshotFrom<Machine> {
  const own = ctx instanceof RowWindow ? ctx : undefined;
  const unfoldable = own?.scope.unfoldable;
  if (unfoldable && own.upTo >= unfoldable.from) {
    const message = `Run ${ctx.runId} can't be folded, as ${unfoldable.reason}. \`foldback state\` shows its recorded state.`;
    throw new FoldbackError("RUN_INVALID", message);
  }
  const declaration = declare(ctx, machine, options, own ? EVERY_SIGNAL : []);
  introduceXState(machine.constructor, xstate);
  if (own && declaration.input === undefined) declaration.input = copyData(own.input);
  if (own?.scope.holdsEvents) declaration.rules = "live";
  else lintMachine(declaration.id, machine);
  return cache.snapshot(ctx, declaration) as SnapshotFrom<Machine>;
}
