import type { AnyStateMachine } from "xstate";
import { describeCallback } from "../machine/callback.ts";
import type { MachineEvent } from "../machine/event.ts";
import { StepError } from "../machine/observed-machine.ts";
import type { Step } from "../machine/step.ts";
import type { StepRules } from "../machine/step-rules.ts";
import type { Cursor } from "../machine/xstate/configuration.ts";
import { deepCopy } from "../values/copy.ts";
import { formatPath } from "../values/entries.ts";
import { FoldbackError, messageOf } from "../values/error.ts";
import { findPath } from "../values/find-path.ts";
import { inertName } from "../values/inert-mark.ts";
import { countUpTo, firstIndex } from "../values/sorted.ts";
import { type Breach, FoldError } from "./fold-error.ts";
import { MutationGuard } from "./mutation-guard.ts";
import { Stepper } from "./stepper.ts";
import { type CallSite, jobOf, type UserCodeMonitor } from "./user-code-monitor.ts";

/** Events between checkpoints. A large context makes stretches longer, to keep memory linear. */
export const STRETCH = 128;
const VALUES_PER_EVENT = 64;
/** In the inspector, events are checked one by one until this many values have been looked at. */
const CLOSE_LOOK = 100_000;
const OWN_CODES = new Set(["XSTATE_SPAWN_UNSUPPORTED", "FOLD_NEVER_ENDS", "INERT_VALUE"]);

export interface FoldOptions {
  runId: string;
  machineId: string;
  input: unknown;
  rules: StepRules;
  monitor: UserCodeMonitor;
}

/**
 * One machine over a list of events, with checkpoints. Each stretch runs at full speed under a guard. If the guard
 * shows that a callback changed its input in place, the stretch is undone and taken again one event at a time, each
 * result copied away and its input put back. So the states are what XState would compute, and the past stays as it was.
 */
export class Fold {
  events: MachineEvent[] = [];
  seqs: number[] = [];
  /** One for each event applied. Those after a final state have none. */
  readonly steps: Step[] = [];
  readonly breaches = new Map<number, Breach>();
  readonly stepper: Stepper;
  firstStep: Step | undefined;
  /** Why `steps` can't grow. */
  failure: FoldError | null = null;

  private readonly checkpoints: { count: number; cursor: Cursor }[] = [];
  private head: Cursor | undefined;
  private recent: { count: number; cursor: Cursor } | undefined;
  private mutates = false;
  private closeLook: number;
  private readonly monitor: UserCodeMonitor;
  private readonly job: number;
  private readonly hang: CallSite | undefined;

  constructor(
    readonly machine: AnyStateMachine,
    readonly options: FoldOptions,
  ) {
    const { runId, machineId, rules, monitor } = options;
    this.monitor = monitor;
    this.closeLook = monitor.sandboxed ? CLOSE_LOOK : 0;
    this.stepper = Stepper.of(machine, rules, monitor);
    this.job = jobOf(runId, machineId);
    this.hang = monitor.hangsOf(this.job).find(({ callback }) => callback >= 0);
    this.monitor.run(this.job, { folding: true }, () => this.start());
  }

  /** An empty fold takes the two lists as its own. */
  append(events: MachineEvent[], seqs: number[], from: number): void {
    if (this.events.length === 0 && from === 0) {
      [this.events, this.seqs] = [events, seqs];
      return;
    }
    for (let index = from; index < events.length; index++) {
      this.events.push(events[index]);
      this.seqs.push(seqs[index]);
    }
  }

  /** Keeps the first `count` events, and what was computed from them. */
  truncate(count: number): void {
    if (count >= this.events.length) return;
    const fromSeq = this.seqs[count];
    if (this.head && count <= this.steps.length && this.failure?.seq !== -1) {
      this.head = this.at(count);
      this.failure = null;
      this.steps.length = count;
      this.checkpoints.length = this.checkpointAfter(count);
      this.recent = undefined;
    }
    this.events.length = count;
    this.seqs.length = count;
    for (const seq of this.breaches.keys()) if (seq >= fromSeq) this.breaches.delete(seq);
  }

  /** The cursor after `count` events, or undefined where the fold fails before it. */
  at(count: number): Cursor | undefined {
    const { head } = this;
    if (!head) return undefined;
    const open = (): boolean => this.failure === null && head.configuration.status === "active";
    if (count > this.steps.length && open()) {
      this.monitor.run(this.job, { folding: true }, () => {
        let guard = this.guardOver(head.context);
        while (count > this.steps.length && open()) guard = this.foldStretch(head, count, guard);
      });
    }
    if (count < this.steps.length) return this.seek(count);
    return count === this.steps.length || head.configuration.status !== "active" ? { ...head } : undefined;
  }

  /** For going through folded rows in order, from that seq on. Each call moves and gives the same cursor. */
  walker(fromSeq: number): (seq: number) => Cursor {
    let count = Math.min(countUpTo(this.seqs, fromSeq), this.steps.length);
    const cursor = this.at(count) as Cursor;
    return (seq) => {
      const from = count;
      while (count < this.steps.length && this.seqs[count] <= seq) count++;
      if (count > from) this.refold(cursor, from, count);
      return cursor;
    };
  }

  /** How many events a seek to `count` skips. */
  checkpointBefore(count: number): number {
    return this.checkpoints[this.checkpointAfter(count) - 1]?.count ?? 0;
  }

  private checkpointAfter(count: number): number {
    return firstIndex(this.checkpoints.length, (index) => this.checkpoints[index].count > count);
  }

  private seek(count: number): Cursor {
    const checkpoint = this.checkpoints[this.checkpointAfter(count) - 1];
    const { recent } = this;
    const from = recent && recent.count <= count && recent.count > checkpoint.count ? recent : checkpoint;
    const cursor = { ...from.cursor };
    this.refold(cursor, from.count, count);
    this.recent = { count, cursor: { ...cursor } };
    return cursor;
  }

  private refold(cursor: Cursor, from: number, to: number): void {
    this.monitor.run(this.job, { folding: true }, () => {
      for (let index = from; index < to; index++) {
        if (this.mutates) this.advanceGuarded(cursor, index, this.guardOver(cursor.context, this.events[index]));
        else this.advance(cursor, index);
      }
    });
  }

  private guardOver(...values: unknown[]): MutationGuard {
    return new MutationGuard(values, this.monitor.sandboxed);
  }

  private start(): void {
    const { input } = this.options;
    const guard = this.guardOver(input, this.machine.config.context);
    this.monitor.atRow(-1);
    try {
      this.refuseHang(-1);
      if (guard.inert) refuseInert({ input, context: this.machine.config.context });
      const { cursor, step, error } = this.stepper.start(input);
      this.undoMutation(cursor, guard, -1, { input, context: this.machine.config.context });
      if (this.guardOver(cursor.context).inert) refuseInert({ context: cursor.context });
      if (error && OWN_CODES.has((error.cause as FoldbackError)?.code)) throw error;
      if (error) this.fail(error, -1);
      this.head = cursor;
      this.firstStep = step;
      this.checkpoints.push({ count: 0, cursor: { ...cursor } });
    } catch (error) {
      guard.restore();
      this.fail(error, -1);
    }
    this.noteImpurity(-1);
  }

  /** `guard` holds the head's context; the one returned holds the context after the stretch. */
  private foldStretch(head: Cursor, count: number, guard: MutationGuard): MutationGuard {
    const { steps, events } = this;
    const from = steps.length;
    const due = this.checkpointBefore(from) + Math.max(STRETCH, Math.ceil(guard.weight / VALUES_PER_EVENT));
    const to = Math.min(count, Math.max(due, from + 1));
    let after: MutationGuard | undefined;
    if (!this.mutates && this.closeLook <= 0) {
      const before = { ...head };
      for (let index = from; index < to; index++) guard.note(events[index]);
      try {
        while (steps.length < to && head.configuration.status === "active")
          steps.push(this.advance(head, steps.length));
      } catch (error) {
        this.fail(error, steps.length);
      }
      after = this.guardOver(head.context);
      if (guard.inert || after.inert || guard.changed()) {
        guard.restore();
        Object.assign(head, before);
        steps.length = from;
        this.failure = null;
        after = undefined;
      }
    }
    after ??= this.foldClosely(head, to);
    if (steps.length >= due) this.checkpoints.push({ count: steps.length, cursor: { ...head } });
    return after;
  }

  private foldClosely(head: Cursor, to: number): MutationGuard {
    let guard = this.guardOver(head.context);
    while (this.steps.length < to && head.configuration.status === "active") {
      const index = this.steps.length;
      const event = this.events[index];
      const cursor = { ...head };
      try {
        guard.note(event);
        if (guard.inert) refuseInert({ event });
        const step = this.advanceGuarded(cursor, index, guard);
        guard = this.guardOver(cursor.context);
        if (guard.inert) refuseInert({ context: cursor.context });
        this.closeLook -= guard.weight;
        this.steps.push(step);
        Object.assign(head, cursor);
      } catch (error) {
        guard.restore();
        this.fail(error, index);
        break;
      }
    }
    return guard;
  }

  private advance(cursor: Cursor, index: number): Step {
    const seq = this.seqs[index];
    this.monitor.atRow(seq);
    if (this.hang) this.refuseHang(seq);
    const step = this.stepper.advance(cursor, this.events[index]);
    this.noteImpurity(seq);
    return step;
  }

  private advanceGuarded(cursor: Cursor, index: number, guard: MutationGuard): Step {
    const given = { context: cursor.context, event: this.events[index] };
    const step = this.advance(cursor, index);
    this.undoMutation(cursor, guard, this.seqs[index], given);
    return step;
  }

  private undoMutation(cursor: Cursor, guard: MutationGuard, seq: number, given: object): void {
    const changed = guard.changed();
    if (!changed) return;
    [cursor.context, cursor.result] = deepCopy([cursor.context, cursor.result]);
    guard.restore();
    this.mutates = true;
    if (this.breaches.has(seq)) return;
    const what = formatPath(findPath(given, (value) => value === changed) ?? ["context"]);
    this.breaches.set(seq, { code: "FOLD_MUTATES_INPUT", seq, what, callback: null });
  }

  private noteImpurity(seq: number): void {
    const impurity = this.monitor.takeImpurity();
    if (!impurity) return;
    const { what, callback } = impurity;
    const code = "FOLD_NOT_DETERMINISTIC";
    this.breaches.set(seq, { code, seq, what, callback: this.stepper.callWithId(callback) });
  }

  private refuseHang(seq: number): void {
    if (this.hang?.seq !== seq) return;
    const cause = new FoldbackError("FOLD_NEVER_ENDS", "it did not return, and was stopped.");
    throw new StepError(cause, this.stepper.callWithId(this.hang.callback));
  }

  private fail(thrown: unknown, index: number): void {
    const { cause, call } = thrown instanceof StepError ? thrown : new StepError(thrown, null);
    const { machineId } = this.options;
    const own = cause instanceof FoldbackError && OWN_CODES.has(cause.code);
    const seq = this.seqs[index] ?? -1;
    const eventType = this.events[index]?.type;
    const when = index < 0 ? "to start" : `on the event "${eventType}" at seq ${seq}`;
    const where = call ? ` in the ${describeCallback(call)} of ${call.state}` : "";
    const details = index < 0 ? { machineId, seq, phase: "initialTransition" } : { machineId, seq, eventType };
    this.failure = new FoldError({
      code: own ? cause.code : "XSTATE_FOLD_FAILED",
      setting: `Machine "${machineId}" failed ${when}${where}`,
      reason: messageOf(cause),
      details,
      callback: call,
      cause,
    });
    this.monitor.takeImpurity();
  }
}

function refuseInert(values: object): never {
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
