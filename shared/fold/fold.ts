import type { AnyStateMachine } from "xstate";
import type { MachineEvent } from "../machine/event.ts";
import type { Step } from "../machine/step.ts";
import type { Cursor } from "../machine/xstate/configuration.ts";
import { countUpTo } from "../values/sorted.ts";
import { CheckpointedFolding } from "./checkpointed-folding.ts";
import type { Breach, FoldError } from "./fold-error.ts";
import type { EventSupply, FoldMethod, FoldProgress } from "./fold-method.ts";
import { HiddenStateMet, undoChanges } from "./guarded-stretches.ts";
import { type MutationGuard, tryAndUndo } from "./mutation-guard.ts";
import { RestartedFolding } from "./restarted-folding.ts";
import { SharedState } from "./shared-state.ts";
import { type FoldSetting, firstMutatingCall, refuseInert, StepRunner } from "./step-runner.ts";
import type { Stepper } from "./stepper.ts";

/** One machine over a list of events. Its states are those that XState gives, even where callbacks mutate. */
export class Fold implements FoldProgress {
  events: MachineEvent[] = [];
  seqs: number[] = [];
  /** One for each event applied. Those after a final state have none. */
  readonly steps: Step[] = [];
  /** By seq. */
  readonly breaches: Map<number, Breach>;
  readonly stepper: Stepper;
  firstStep: Step | undefined;
  /** Why `steps` can't grow. */
  failure: FoldError | null = null;

  /** Undefined where the machine has no state at all. */
  private method: FoldMethod | undefined;
  private readonly runner: StepRunner;
  private readonly shared: SharedState;

  constructor(
    readonly machine: AnyStateMachine,
    readonly options: FoldSetting,
    private readonly supply: EventSupply = { mapAgain: () => this.events, areIntact: () => true },
  ) {
    this.runner = new StepRunner(machine, options);
    this.stepper = this.runner.stepper;
    this.breaches = this.runner.breaches;
    const given = this.runner.guardOver(this.runner.given);
    this.shared = new SharedState(this.runner, given);
    this.runner.run(() => this.start(given));
  }

  /** An empty fold takes the two lists as its own. */
  append(events: MachineEvent[], seqs: number[], from: number): void {
    if (this.events.length === 0 && from === 0) {
      this.events = events;
      this.seqs = seqs;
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
    if (this.method && count <= this.steps.length && this.failure?.seq !== -1) {
      this.withMethod((method) => method.truncate(count));
      this.failure = null;
      this.steps.length = count;
    }
    this.events.length = count;
    this.seqs.length = count;
    for (const seq of this.breaches.keys()) if (seq >= fromSeq) this.breaches.delete(seq);
  }

  /** The cursor after `count` events, or undefined where the fold fails before it. */
  at(count: number): Cursor | undefined {
    const { steps } = this;
    if (this.method && count > steps.length && this.failure === null && this.isActive()) {
      this.shared.lookAgain();
      this.runner.run(() => this.withMethod((method) => method.grow(count)));
    }
    this.giveUpIfSpoiled();
    if (!this.method || (count > steps.length && this.isActive())) return undefined;
    return this.withMethod((method) => method.cursorAt(Math.min(count, steps.length)));
  }

  /** As `at`, but the cursor is only to be looked at, and never stepped. */
  viewAt(count: number): Cursor | undefined {
    if (!this.method?.viewAt || count > this.steps.length) return this.at(count);
    this.giveUpIfSpoiled();
    return this.method && this.withMethod((method) => method.viewAt?.(count) ?? method.cursorAt(count));
  }

  /** `breaches` has only the first few of the rows that change something in place. This finds any. */
  breachAt(seq: number): Breach | undefined {
    const noted = this.breaches.get(seq);
    if (noted) return noted;
    const end = Math.min(countUpTo(this.seqs, seq), this.steps.length);
    for (let index = countUpTo(this.seqs, seq - 1); index < end; index++) {
      const what = this.method?.changedBy?.(index);
      if (what) return { code: "FOLD_MUTATES_INPUT", seq, what, callback: null };
    }
    return undefined;
  }

  /** For going through folded rows in order, from that seq on. A cursor is good until the next call. */
  walker(fromSeq: number): (seq: number) => Cursor | undefined {
    if (!this.method) return () => undefined;
    let count = Math.min(countUpTo(this.seqs, fromSeq), this.steps.length);
    const walk = this.withMethod((method) => method.walker(count));
    return (seq) => {
      while (count < this.steps.length && this.seqs[count] <= seq) count++;
      return walk(count);
    };
  }

  /** Lets `work` take these events from a cursor of this fold. The fold stays as it was, whatever they change. */
  tryFrom(from: Cursor, events: MachineEvent[], work: (cursor: Cursor) => void): void {
    const hidesState = this.method && this.shared.isLackingAny(this.runner.guardOver(from.context));
    const cursor = hidesState ? this.restartFromNowOn().cursorAt(Math.min(from.count, this.steps.length)) : from;
    // What hides state may hold any of these, out of sight.
    const behind = this.runner.guardOver(hidesState && [this.runner.given, this.events]);
    try {
      tryAndUndo(cursor, events, work);
    } finally {
      behind.restore();
      this.shared.check(from, () => events);
    }
  }

  /** How many events a seek to `count` skips. */
  checkpointBefore(count: number): number {
    return this.method?.skippedBefore(count) ?? 0;
  }

  private isActive(): boolean {
    return (this.steps.at(-1) ?? this.firstStep)?.to.status === "active";
  }

  private start(given: MutationGuard): void {
    const { runner, shared } = this;
    try {
      if (given.inert) refuseInert(runner.given);
      const { cursor, step, error } = runner.start(this.options.input);
      const changed = given.changed();
      if (changed) this.undoStart(cursor, given, changed);
      shared.check();
      const started = runner.guardOver(cursor.context);
      if (started.inert) refuseInert({ context: cursor.context });
      if (error) this.failure = runner.failureOf(error);
      this.firstStep = step;
      this.method = new CheckpointedFolding(cursor, this, runner, shared, this.supply);
      if (shared.isLackingAny(started) && !shared.hasChanged) this.restartFromNowOn();
    } catch (error) {
      given.restore();
      this.failure = runner.failureOf(error);
    }
  }

  private undoStart(cursor: Cursor, given: MutationGuard, changed: object): void {
    undoChanges(cursor, given);
    if (!this.options.monitor.sandboxed) return;
    const callback = firstMutatingCall((intercept) => this.stepper.start(this.options.input, intercept));
    given.restore();
    this.runner.noteMutation(-1, changed, this.runner.given, callback);
  }

  /** The inspector goes back and forth in a run, so it has no right state to show once a shared value has changed. */
  private giveUpIfSpoiled(): void {
    const failure = this.method && this.options.monitor.sandboxed ? this.shared.failure() : null;
    if (!failure) return;
    this.failure = failure;
    this.method = undefined;
    this.firstStep = undefined;
    this.steps.length = 0;
  }

  private restartFromNowOn(): FoldMethod {
    if (this.method instanceof RestartedFolding) return this.method;
    const method = new RestartedFolding(this, this.runner, this.shared, this.supply);
    this.method = method;
    // It has yet to learn what the steps so far change.
    const count = this.steps.length;
    this.runner.run(() => method.grow(count));
    return method;
  }

  private withMethod<Result>(use: (method: FoldMethod) => Result): Result {
    try {
      return use(this.method as FoldMethod);
    } catch (thrown) {
      if (!(thrown instanceof HiddenStateMet)) throw thrown;
      return use(this.restartFromNowOn());
    }
  }
}
