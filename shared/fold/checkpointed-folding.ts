import type { MachineEvent } from "../machine/event.ts";
import type { Step } from "../machine/step.ts";
import type { Cursor } from "../machine/xstate/configuration.ts";
import { copyAround } from "../values/copy.ts";
import { firstIndex } from "../values/sorted.ts";
import { ChangedOutside, type EventSupply, type FoldMethod, type FoldProgress } from "./fold-method.ts";
import { type MirroredStep, mirrorSteps, STEPS_MIRRORED } from "./mirrored-steps.ts";
import type { MutationGuard } from "./mutation-guard.ts";
import type { SharedState } from "./shared-state.ts";
import { refuseInert, type StepRunner } from "./step-runner.ts";

// The usual way to fold. Each stretch of events runs at full speed under a mutation guard, and ends in a checkpoint.
// If the guard shows that a callback changed something in place, the new checkpoint gets a copy of it, and the original
// is put back. So the states are XState's, and the past stays as it was. To learn which event broke a rule, a stretch
// is undone and taken again one event at a time.

/** Events between checkpoints. A large context makes stretches longer, to keep memory linear. */
export const STRETCH = 128;
const VALUES_PER_EVENT = 64;

/** Thrown where a context or an event holds a value that hides state, which no checkpoint could keep. */
export class HiddenStateMet {}

interface Checkpoint {
  cursor: Cursor;
  /** Only in the library, whose caller gets the very objects that the cursor holds. */
  guard: MutationGuard | undefined;
}

/** Leaves the cursor with the changes that the guard shows, in copies, and puts back the objects that were changed. */
export function undoChanges(cursor: Cursor, guard: MutationGuard): void {
  [cursor.context, cursor.result] = copyAround([cursor.context, cursor.result] as const, guard.allChanged());
  guard.restore();
}

export class CheckpointedFolding implements FoldMethod {
  private readonly checkpoints: Checkpoint[];
  private head: Checkpoint;
  /** Where the last seek ended. */
  private recent: Checkpoint | undefined;
  private mutates = false;
  /** The steps around the last view of a fold that mutates. */
  private mirrored: MirroredStep[] = [];

  constructor(
    start: Cursor,
    private readonly progress: FoldProgress,
    private readonly runner: StepRunner,
    private readonly shared: SharedState,
    private readonly supply: EventSupply,
  ) {
    this.head = this.checkpointOf(start);
    this.checkpoints = [this.head];
  }

  grow(count: number): void {
    const cursor = this.resume(this.head);
    let guard = this.guardOver(cursor);
    while (cursor.count < count && cursor.configuration.status === "active" && this.progress.failure === null) {
      const length = Math.max(STRETCH, Math.ceil(guard.weight / VALUES_PER_EVENT));
      const due = this.skippedBefore(cursor.count) + length;
      const to = Math.min(count, Math.max(due, cursor.count + 1));
      const looksClosely = this.runner.closeLook > 0 && !this.shared.hasChanged;
      if (looksClosely) guard = this.foldClosely(cursor, to, () => this.runner.closeLook > 0);
      else guard = this.foldFast(cursor, to, guard) ?? this.foldSuspect(cursor, to);
      this.head = this.checkpointOf(cursor, guard);
      if (cursor.count >= due) this.checkpoints.push(this.head);
    }
  }

  cursorAt(count: number): Cursor {
    if (count === this.head.cursor.count) return this.resume(this.head);
    this.shared.refuseRefold();
    const { recent } = this;
    const before = this.checkpoints[this.checkpointAfter(count) - 1];
    const isRecentNearer = recent && recent.cursor.count <= count && recent.cursor.count > before.cursor.count;
    const cursor = this.resume(isRecentNearer ? recent : before);
    if (!this.runner.setting.monitor.sandboxed && !this.supply.areIntact(cursor.count, count))
      throw new ChangedOutside();
    this.refold(cursor, count);
    this.recent = this.checkpointOf(cursor);
    if (this.recent.guard) this.refuseHidden(this.recent.guard);
    return cursor;
  }

  viewAt(count: number): Cursor {
    return this.mutates ? this.mirroredAt(count, count).view : this.cursorAt(count);
  }

  changedBy(index: number): string | undefined {
    return this.mutates ? this.mirroredAt(index + 1, index).changed : undefined;
  }

  walker(count: number): (to: number) => Cursor {
    if (this.mutates) return (to) => this.viewAt(Math.max(count, to));
    const cursor = this.cursorAt(count);
    return (to) => {
      if (to > cursor.count) this.refold(cursor, to);
      return cursor;
    };
  }

  truncate(count: number): void {
    this.head = this.checkpointOf(this.cursorAt(count));
    this.checkpoints.length = this.checkpointAfter(count);
    this.recent = undefined;
    this.mirrored = [];
  }

  skippedBefore(count: number): number {
    return this.checkpoints[this.checkpointAfter(count) - 1].cursor.count;
  }

  private checkpointAfter(count: number): number {
    return firstIndex(this.checkpoints.length, (index) => this.checkpoints[index].cursor.count > count);
  }

  private guardOver({ context, result }: Cursor): MutationGuard {
    return this.runner.guardOver(context, result);
  }

  private checkpointOf(cursor: Cursor, guard?: MutationGuard): Checkpoint {
    const { sandboxed } = this.runner.setting.monitor;
    return { cursor: { ...cursor }, guard: sandboxed ? undefined : (guard ?? this.guardOver(cursor)) };
  }

  private resume({ cursor, guard }: Checkpoint): Cursor {
    if (guard?.changed() && !this.shared.hasChanged) throw new ChangedOutside();
    return { ...cursor };
  }

  private refuseHidden(guard: MutationGuard): void {
    if (this.shared.isLackingAny(guard) && !this.shared.hasChanged) throw new HiddenStateMet();
  }

  /** Runs `work`, which takes the cursor up to `to`, and leaves what it started from as it was. */
  private retake(cursor: Cursor, to: number, work: () => void): void {
    const { runner, progress } = this;
    const given = this.mutates && [cursor.context, cursor.result, progress.events.slice(cursor.count, to)];
    const guard = given && runner.guardOver(given);
    runner.run(work);
    if (guard) undoChanges(cursor, guard);
  }

  private refold(cursor: Cursor, to: number): void {
    const { events, seqs } = this.progress;
    if (cursor.count >= to) return;
    this.retake(cursor, to, () => {
      for (let index = cursor.count; index < to; index++) this.runner.advance(cursor, events[index], seqs[index]);
    });
  }

  /** The step that ends at `count`, from among steps that start at `from` or before. */
  private mirroredAt(count: number, from: number): MirroredStep {
    const { mirrored, progress, runner } = this;
    const first = mirrored[0]?.view.count;
    if (first <= from && count < first + mirrored.length) return mirrored[count - first];
    const start = from - (from % STEPS_MIRRORED);
    const cursor = this.cursorAt(start);
    const to = Math.min(start + STEPS_MIRRORED, progress.steps.length);
    this.retake(cursor, to, () => {
      this.mirrored = mirrorSteps(cursor, to, progress, runner, mirrored.at(-1)?.view);
    });
    this.recent = this.checkpointOf(cursor);
    return this.mirrored[count - start];
  }

  /** Gives a guard over the new cursor. Where the stretch needs a closer look, it undoes it and gives nothing. */
  private foldFast(cursor: Cursor, to: number, contextGuard: MutationGuard): MutationGuard | undefined {
    const { runner, progress } = this;
    const { steps, events, seqs } = progress;
    const before = { ...cursor };
    const eventGuard = runner.guardOver();
    for (let index = before.count; index < to; index++) eventGuard.note(events[index]);
    this.refuseHidden(eventGuard);
    try {
      while (cursor.count < to && cursor.configuration.status === "active") {
        steps.push(runner.advance(cursor, events[cursor.count], seqs[cursor.count]));
      }
    } catch (error) {
      progress.failure = runner.failureOf(error, events[cursor.count], seqs[cursor.count]);
    }
    if (this.shared.check(before, () => events.slice(before.count, to))) {
      // Taking the stretch again would change the shared value twice.
      undoChanges(cursor, contextGuard);
      undoChanges(cursor, eventGuard);
      return this.guardOver(cursor);
    }
    const hasChanged = (contextGuard.changed() ?? eventGuard.changed()) !== undefined;
    const failedAt = progress.failure && cursor.count;
    // A step that failed has left its changes half made. And the inspector names the first step that made any.
    const keepsChanges = hasChanged && failedAt === null && (this.mutates || !runner.setting.monitor.sandboxed);
    if (keepsChanges) {
      undoChanges(cursor, contextGuard);
      undoChanges(cursor, eventGuard);
      this.mutates = true;
    }
    const after = this.guardOver(cursor);
    const isSuspect = eventGuard.inert || after.inert || this.shared.isLackingAny(after);
    if (!isSuspect && (keepsChanges || !hasChanged)) return after;
    eventGuard.restore();
    contextGuard.restore();
    Object.assign(cursor, before);
    steps.length = before.count;
    progress.failure = null;
    return failedAt !== null && failedAt > before.count ? this.foldFast(cursor, failedAt, contextGuard) : undefined;
  }

  /** Goes on until the fold fails, or shows for the first time that it mutates. */
  private foldSuspect(cursor: Cursor, to: number): MutationGuard {
    const { mutates } = this;
    return this.foldClosely(cursor, to, () => this.mutates === mutates);
  }

  private foldClosely(cursor: Cursor, to: number, goesOn: () => boolean): MutationGuard {
    const { runner, progress } = this;
    let guard = this.guardOver(cursor);
    while (cursor.count < to && cursor.configuration.status === "active" && !this.shared.hasChanged && goesOn()) {
      const event = progress.events[cursor.count];
      const next = { ...cursor };
      const before = guard;
      try {
        before.note(event);
        if (before.inert) refuseInert({ event });
        this.refuseHidden(before);
        const step = this.advanceAndUndo(next, before);
        this.shared.check(cursor, () => [event]);
        guard = this.guardOver(next);
        if (guard.inert) refuseInert({ context: next.context, output: next.result });
        this.refuseHidden(guard);
        runner.closeLook -= guard.weight;
        progress.steps.push(step);
        Object.assign(cursor, next);
      } catch (error) {
        before.restore();
        if (error instanceof HiddenStateMet) throw error;
        progress.failure = runner.failureOf(error, event, progress.seqs[cursor.count]);
        return this.guardOver(cursor);
      }
    }
    return guard;
  }

  /** `guard` holds the cursor's context and its next event. */
  private advanceAndUndo(cursor: Cursor, guard: MutationGuard): Step {
    const event: MachineEvent = this.progress.events[cursor.count];
    const seq = this.progress.seqs[cursor.count];
    const given = { context: cursor.context, event };
    const step = this.runner.advance(cursor, event, seq);
    const changed = guard.changed();
    if (!changed) return step;
    undoChanges(cursor, guard);
    this.mutates = true;
    this.runner.noteMutation(seq, changed, given);
    return step;
  }
}
