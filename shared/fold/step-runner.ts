import type { AnyStateMachine } from "xstate";
import { describeCallback } from "../machine/callback.ts";
import type { MachineEvent } from "../machine/event.ts";
import { type Intercept, type MachineStart, StepError } from "../machine/observed-machine.ts";
import type { Step } from "../machine/step.ts";
import type { StepRules } from "../machine/step-rules.ts";
import type { Cursor } from "../machine/xstate/configuration.ts";
import type { Call } from "../machine/xstate/instrumented-machine.ts";
import { formatPath } from "../values/entries.ts";
import { FoldbackError, hasCode, messageOf } from "../values/error.ts";
import type { ErrorCode } from "../values/error-code.ts";
import { findPath } from "../values/find-path.ts";
import { inertName } from "../values/inert-mark.ts";
import { type Breach, FoldError } from "./fold-error.ts";
import { MutationGuard } from "./mutation-guard.ts";
import { Stepper } from "./stepper.ts";
import { type CallSite, jobOf, type UserCodeMonitor } from "./user-code-monitor.ts";

export interface FoldSetting {
  runId: string;
  machineId: string;
  input: unknown;
  rules: StepRules;
  monitor: UserCodeMonitor;
}

/** In the inspector, events are checked one by one until this many values have been looked at. */
const CLOSE_LOOK = 100_000;
const OWN_CODES: ErrorCode[] = ["XSTATE_SPAWN_UNSUPPORTED", "FOLD_NEVER_ENDS", "FOLD_SHARES_STATE", "INERT_VALUE"];

function isOwnError(thrown: unknown): thrown is FoldbackError {
  return thrown instanceof FoldbackError && hasCode(thrown, ...OWN_CODES);
}

/** Such as `context.cart`. */
export function pathTo(wanted: object, values: object): string {
  return formatPath(findPath(values, (value) => value === wanted) ?? ["context"]);
}

export function refuseInert(values: object): never {
  let name: string | undefined;
  const path = findPath(values, (value) => {
    name = inertName(value);
    return name !== undefined;
  });
  throw new FoldbackError(
    "INERT_VALUE",
    `${formatPath(path ?? [])} comes from ${name}, which is inert in a replay, so the state can't be known. ` +
      "Pass the value in the run's input or a task's output.",
  );
}

/** The first call of `act` that changes what it was given. Nothing is undone. */
export function firstMutatingCall(act: (intercept: Intercept) => void): Call | null {
  let found: Call | null = null;
  try {
    act((call, context, event) => {
      const guard = new MutationGuard([context, event]);
      const answer = call.run(context, event);
      if (guard.changed() ?? guard.changedHidden()) found ??= call;
      return answer;
    });
  } catch {
    // The calls so far are the answer.
  }
  return found;
}

/** Takes one fold's steps under the monitor, and keeps the rules that its callbacks broke. */
export class StepRunner {
  readonly stepper: Stepper;
  /** By seq. */
  readonly breaches = new Map<number, Breach>();
  /** How many more values may be looked at to check single events. */
  closeLook: number;
  private readonly monitor: UserCodeMonitor;
  private readonly job: number;
  private readonly hang: CallSite | undefined;

  constructor(
    readonly machine: AnyStateMachine,
    readonly setting: FoldSetting,
  ) {
    const { runId, machineId, rules, monitor } = setting;
    this.monitor = monitor;
    this.stepper = Stepper.of(machine, rules, monitor);
    this.job = jobOf(runId, machineId);
    this.hang = monitor.hangsOf(this.job).find(({ callback }) => callback >= 0);
    this.closeLook = monitor.sandboxed ? CLOSE_LOOK : 0;
  }

  /** What every start of the machine is given, and so shares with the others. */
  get given(): { input: unknown; context: unknown } {
    const { context } = this.machine.config;
    return { input: this.setting.input, context: typeof context === "function" ? undefined : context };
  }

  /** `start` and `advance` are called in here. */
  run<Result>(work: () => Result): Result {
    return this.monitor.run(this.job, { folding: true }, work);
  }

  guardOver(...values: unknown[]): MutationGuard {
    // A simulation may carry an inert value, as from `localStorage`. It is then uncertain, and fails where it uses that.
    return new MutationGuard(values, this.monitor.sandboxed && this.setting.rules !== "live");
  }

  /** Throws for our own refusals, which XState would make a failed snapshot of. */
  start(input: unknown): MachineStart {
    this.monitor.atRow(-1);
    this.refuseHang(-1);
    const start = this.stepper.start(input);
    if (isOwnError(start.error?.cause)) throw start.error;
    this.noteImpurity(-1);
    return start;
  }

  advance(cursor: Cursor, event: MachineEvent, seq: number): Step {
    this.monitor.atRow(seq);
    if (this.hang) this.refuseHang(seq);
    const step = this.stepper.advance(cursor, event);
    this.noteImpurity(seq);
    return step;
  }

  /** `changed` is somewhere under `given`. */
  noteMutation(seq: number, changed: object, given: object, callback: Call | null = null): void {
    if (this.breaches.has(seq)) return;
    this.breaches.set(seq, { code: "FOLD_MUTATES_INPUT", seq, what: pathTo(changed, given), callback });
  }

  /** Without an event, it is the start that failed. */
  failureOf(thrown: unknown, event?: MachineEvent, seq = -1): FoldError {
    const { cause, call } = thrown instanceof StepError ? thrown : new StepError(thrown, null);
    const { machineId } = this.setting;
    const when = event ? `on the event "${event.type}" at seq ${seq}` : "to start";
    const where = call ? ` in the ${describeCallback(call)} of ${call.state}` : "";
    this.monitor.takeImpurity();
    return new FoldError({
      code: isOwnError(cause) ? cause.code : "XSTATE_FOLD_FAILED",
      setting: `Machine "${machineId}" failed ${when}${where}`,
      reason: messageOf(cause),
      details: event ? { machineId, seq, eventType: event.type } : { machineId, seq, phase: "initialTransition" },
      callback: call,
      cause,
    });
  }

  private noteImpurity(seq: number): void {
    const impurity = this.monitor.takeImpurity();
    if (!impurity) return;
    const callback = this.stepper.callWithId(impurity.callback);
    this.breaches.set(seq, { code: "FOLD_NOT_DETERMINISTIC", seq, what: impurity.what, callback });
  }

  private refuseHang(seq: number): void {
    if (this.hang?.seq !== seq) return;
    const cause = new FoldbackError("FOLD_NEVER_ENDS", "it did not return, and was stopped.");
    throw new StepError(cause, this.stepper.callWithId(this.hang.callback));
  }
}
