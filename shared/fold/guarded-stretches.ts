import type { MachineEvent } from "../machine/event.ts";
import type { Step } from "../machine/step.ts";
import type { Cursor } from "../machine/xstate/configuration.ts";
import { copyAround } from "../values/copy.ts";
import type { FoldProgress } from "./fold-method.ts";
import type { MutationGuard } from "./mutation-guard.ts";
import type { SharedState } from "./shared-state.ts";
import { refuseInert, type StepRunner } from "./step-runner.ts";

// Each stretch of events runs at full speed under a mutation guard. If the guard shows that a callback changed something
// in place, the cursor gets a copy of it, and the original is put back. So the states are XState's, and the past stays as
// it was. To learn which event broke a rule, a stretch is undone and taken again one event at a time.

/** Thrown where a context or an event holds a value that hides state, which no checkpoint could keep. */
export class HiddenStateMet {}

/** Leaves the cursor with the changes that the guard shows, in copies, and puts back the objects that were changed. */
export function undoChanges(cursor: Cursor, guard: MutationGuard): void {
  [cursor.context, cursor.result] = copyAround([cursor.context, cursor.result] as const, guard.allChanged());
  guard.restore();
}

/** Takes a fold's new steps. */
export class GuardedStretches {
  /** Whether a callback has been seen to change something in place. */
  mutates = false;

  constructor(
    private readonly progress: FoldProgress,
    private readonly runner: StepRunner,
    private readonly shared: SharedState,
  ) {}

  /** Moves the cursor some or all of the way to `to`. It takes a guard over the cursor, and gives a new one. */
  fold(cursor: Cursor, to: number, guard: MutationGuard): MutationGuard {
    const hasTimeToLook = (): boolean => this.runner.closeLook > 0;
    if (hasTimeToLook() && !this.shared.hasChanged) return this.foldClosely(cursor, to, hasTimeToLook);
    return this.foldFast(cursor, to, guard) ?? this.foldSuspect(cursor, to);
  }

  guardOver({ context, result }: Cursor): MutationGuard {
    return this.runner.guardOver(context, result);
  }

  refuseHidden(guard: MutationGuard): void {
    if (this.shared.isLackingAny(guard) && !this.shared.hasChanged) throw new HiddenStateMet();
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
