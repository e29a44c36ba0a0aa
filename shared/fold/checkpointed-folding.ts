import type { Cursor } from "../machine/xstate/configuration.ts";
import { firstIndex } from "../values/sorted.ts";
import { ChangedOutside, type EventSupply, type FoldMethod, type FoldProgress } from "./fold-method.ts";
import { GuardedStretches, undoChanges } from "./guarded-stretches.ts";
import { type MirroredStep, mirrorSteps, STEPS_MIRRORED } from "./mirrored-steps.ts";
import type { MutationGuard } from "./mutation-guard.ts";
import type { SharedState } from "./shared-state.ts";
import type { StepRunner } from "./step-runner.ts";

// The usual way to fold. Each stretch of events ends in a checkpoint, from which any step can be taken again.

/** Events between checkpoints. A large context makes stretches longer, to keep memory linear. */
export const STRETCH = 128;
const VALUES_PER_EVENT = 64;

interface Checkpoint {
  cursor: Cursor;
  /** Only in the library, whose caller gets the very objects that the cursor holds. */
  guard: MutationGuard | undefined;
}

export class CheckpointedFolding implements FoldMethod {
  private readonly checkpoints: Checkpoint[];
  private head: Checkpoint;
  /** Where the last seek ended. */
  private recent: Checkpoint | undefined;
  private readonly stretches: GuardedStretches;
  /** The steps around the last view of a fold that mutates. */
  private mirrored: MirroredStep[] = [];

  constructor(
    start: Cursor,
    private readonly progress: FoldProgress,
    private readonly runner: StepRunner,
    private readonly shared: SharedState,
    private readonly supply: EventSupply,
  ) {
    this.stretches = new GuardedStretches(progress, runner, shared);
    this.head = this.checkpointOf(start);
    this.checkpoints = [this.head];
  }

  grow(count: number): void {
    const cursor = this.resume(this.head);
    // `resume` has just found the head's guard to be true.
    let guard = (!this.shared.hasChanged && this.head.guard) || this.stretches.guardOver(cursor);
    while (cursor.count < count && cursor.configuration.status === "active" && this.progress.failure === null) {
      const length = Math.max(STRETCH, Math.ceil(guard.weight / VALUES_PER_EVENT));
      const due = this.skippedBefore(cursor.count) + length;
      const to = Math.min(count, Math.max(due, cursor.count + 1));
      guard = this.stretches.fold(cursor, to, guard);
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
    if (this.recent.guard) this.stretches.refuseHidden(this.recent.guard);
    return cursor;
  }

  viewAt(count: number): Cursor {
    return this.stretches.mutates ? this.mirroredAt(count, count).view : this.cursorAt(count);
  }

  changedBy(index: number): string | undefined {
    return this.stretches.mutates ? this.mirroredAt(index + 1, index).changed : undefined;
  }

  walker(count: number): (to: number) => Cursor {
    if (this.stretches.mutates) return (to) => this.viewAt(Math.max(count, to));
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

  private checkpointOf(cursor: Cursor, guard?: MutationGuard): Checkpoint {
    const { sandboxed } = this.runner.setting.monitor;
    return { cursor: { ...cursor }, guard: sandboxed ? undefined : (guard ?? this.stretches.guardOver(cursor)) };
  }

  private resume({ cursor, guard }: Checkpoint): Cursor {
    if (guard?.changed() && !this.shared.hasChanged) throw new ChangedOutside();
    return { ...cursor };
  }

  /** Runs `work`, which takes the cursor up to `to`, and leaves what it started from as it was. */
  private retake(cursor: Cursor, to: number, work: () => void): void {
    const { runner, progress } = this;
    const given = this.stretches.mutates && [cursor.context, cursor.result, progress.events.slice(cursor.count, to)];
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
}
