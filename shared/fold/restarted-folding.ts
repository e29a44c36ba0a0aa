import type { MachineEvent } from "../machine/event.ts";
import type { Cursor } from "../machine/xstate/configuration.ts";
import { copyAround, copyData } from "../values/copy.ts";
import type { EventSupply, FoldMethod, FoldProgress } from "./fold-method.ts";
import type { SharedState } from "./shared-state.ts";
import { refuseInert, type StepRunner } from "./step-runner.ts";

// The way to fold where a context or an event holds a value that hides state, such as an instance with private fields.
// That can't be copied, so each cursor comes from a new start of the machine, and nothing is ever undone within one.

/** One run through the events from a new start. */
interface FoldPass {
  cursor: Cursor;
  events: MachineEvent[];
}

export class RestartedFolding implements FoldMethod {
  /** The objects of the input and of a fixed context that a pass changes. Each pass gets copies of them. */
  private readonly changedGiven = new Set<object>();
  /** Whether a pass may change the events, and so needs its own. */
  private spendsEvents = false;

  constructor(
    private readonly progress: FoldProgress,
    private readonly runner: StepRunner,
    private readonly shared: SharedState,
    private readonly supply: EventSupply,
  ) {}

  grow(count: number): void {
    const { runner, progress } = this;
    const givenGuard = runner.guardOver(runner.given);
    const eventGuard = runner.guardOver(progress.events.slice(0, count));
    this.spendsEvents ||= this.shared.isLackingAny(eventGuard);
    this.record(this.begin(), count);
    // From here on, the passes change copies in just the way that this one changed the originals.
    for (const object of givenGuard.allChanged()) this.changedGiven.add(object);
    this.spendsEvents ||= eventGuard.changed() !== undefined;
    eventGuard.restore();
    givenGuard.restore();
  }

  cursorAt(count: number): Cursor {
    return this.runner.run(() => this.advance(this.begin(), count));
  }

  walker(count: number): (to: number) => Cursor {
    const pass = this.runner.run(() => this.begin());
    return (to) => {
      const cursor = this.runner.run(() => this.advance(pass, Math.max(count, to)));
      // A visitor tells by identity what has changed.
      return { ...cursor, context: copyData(cursor.context) };
    };
  }

  truncate(): void {}

  skippedBefore(): number {
    return 0;
  }

  private begin(): FoldPass {
    const { runner, progress, supply, changedGiven } = this;
    this.shared.refuseRefold();
    // Whoever got an earlier cursor may have changed an event through it.
    this.spendsEvents ||= !supply.areIntact(0, progress.steps.length);
    const events = this.spendsEvents ? supply.mapAgain() : progress.events;
    const { input, context: fixedContext } = runner.given;
    const guard = runner.guardOver(fixedContext);
    const { cursor } = runner.start(copyAround(input, changedGiven));
    for (const object of guard.allChanged()) changedGiven.add(object);
    cursor.context = copyAround(cursor.context, changedGiven);
    guard.restore();
    return { cursor, events };
  }

  private advance({ cursor, events }: FoldPass, to: number): Cursor {
    const { seqs } = this.progress;
    while (cursor.count < to) this.runner.advance(cursor, events[cursor.count], seqs[cursor.count]);
    return cursor;
  }

  /** Takes the steps that are new, and notes what they do. */
  private record(pass: FoldPass, count: number): void {
    const { runner, progress } = this;
    const { steps, seqs } = progress;
    const cursor = this.advance(pass, steps.length);
    const from = { ...cursor };
    while (steps.length < count && cursor.configuration.status === "active") {
      const event = pass.events[steps.length];
      const seq = seqs[steps.length];
      const given = { context: cursor.context, event };
      const isLast = steps.length === count - 1;
      const guard = runner.closeLook > 0 || isLast ? runner.guardOver(given) : undefined;
      try {
        if (guard?.inert) refuseInert(given);
        const step = runner.advance(cursor, event, seq);
        if (guard && runner.guardOver(cursor.context).inert) refuseInert({ context: cursor.context });
        steps.push(step);
      } catch (error) {
        progress.failure = runner.failureOf(error, event, seq);
        break;
      }
      runner.closeLook -= guard?.weight ?? 0;
      const changed = guard?.changedHidden() ?? guard?.changed();
      if (changed) runner.noteMutation(seq, changed, given);
    }
    this.shared.check(from, () => pass.events.slice(from.count, count));
  }
}
