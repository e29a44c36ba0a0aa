import type { AnyStateMachine } from "xstate";
import type { OtherClock } from "../../fold/other-clocks.ts";
import { Stepper } from "../../fold/stepper.ts";
import { jobOf } from "../../fold/user-code-monitor.ts";
import type { MachineEvent } from "../../machine/event.ts";
import { StepError } from "../../machine/observed-machine.ts";
import type { Step } from "../../machine/step.ts";
import type { Configuration, Cursor } from "../../machine/xstate/configuration.ts";
import type { Rehearsal } from "../../replay/rehearsal.ts";
import type { Replay } from "../../replay/replay.ts";
import type { Making } from "../../sandbox/lifted-machines.ts";
import { deepCopy } from "../../values/copy.ts";
import { FoldbackError } from "../../values/error.ts";
import { revive } from "../../values/kept.ts";
import { AGREES, compareEntry, type EntryComparison } from "./entry-comparison.ts";
import { eventOf } from "./event-of.ts";
import { reconcile } from "./reconcile.ts";
import type { RecordedActor } from "./recorded-actor.ts";
import { holdsStub } from "./stubs.ts";

/** What today's code did with one event, or with the actor's input. */
export interface Trial {
  event: MachineEvent;
  /** Undefined for the start. */
  before: Rehearsal | undefined;
  /** Both are undefined where it threw. */
  after: Cursor | undefined;
  step: Step | undefined;
  error: StepError | undefined;
  /** The clock or the source of random numbers that it read. */
  impurity: string | undefined;
}

/** Going on from where the replay stands is cheaper than a jump, up to this many entries. */
const NEARBY = 64;
/** How far from its start an actor is replayed to give it back the values that a record can't keep. */
const LONGEST_CATCH_UP = 5000;

/** Today's code for one recorded actor. Each row is replayed from the recorded state before it. */
export class ActorReplay {
  private readonly stepper: Stepper;
  private readonly job: number;
  private readonly comparisons: (EntryComparison | undefined)[] = [];
  /** Today's code after the entry at `index`. It has no cursor where it lacks the recorded states. */
  private head: { index: number; cursor: Cursor | undefined; recordedContext: unknown } | undefined;

  constructor(
    private readonly replay: Replay,
    readonly actor: RecordedActor,
    readonly machine: AnyStateMachine,
  ) {
    this.stepper = Stepper.of(machine, "live", replay.monitor);
    this.job = jobOf(replay.scope.runId, actor.address);
  }

  /** What the machine's file read, as it loaded, that a replay can't know. */
  get importGuesses(): string[] {
    return this.replay.file?.host.guesses.names() ?? [];
  }

  /** Where the machine is made in a function, which a replay doesn't call. */
  get making(): Making | undefined {
    return this.replay.file?.host.lifted.makingOf(this.machine);
  }

  compare(index: number): EntryComparison {
    if (!this.comparisons[index]) {
      this.moveTo(index - 1);
      this.advance();
    }
    return this.comparisons[index] as EntryComparison;
  }

  rehearsalAfter(index: number): Rehearsal | undefined {
    this.moveTo(index);
    const from = this.head?.cursor;
    const job = jobOf(this.replay.scope.runId, this.actor.address, "aside");
    return from && { from, stepper: this.stepper, monitor: this.replay.monitor, job };
  }

  tryStart(input: unknown): Trial {
    const event = { type: "xstate.init", input };
    return this.attempt(-1, event, undefined, () => {
      const { cursor, step, error } = this.stepper.start(input);
      if (error) throw error;
      return { after: cursor, step };
    });
  }

  /** The row at that position, from the state after the entry at `index`. */
  inputsOfRow(index: number, position: number): Pick<Trial, "before" | "event"> {
    return { event: deepCopy(eventOf(this.replay.rows[position - 1])), before: this.rehearsalAfter(index) };
  }

  tryStep(position: number, { before, event }: Pick<Trial, "before" | "event">): Trial {
    return this.attempt(this.replay.seqAt(position), event, before, () => {
      if (!before) throw new Error("it no longer has the state that the actor was in");
      const after = { ...before.from };
      return { after, step: this.stepper.advance(after, event) };
    });
  }

  /** Makes the trial of that position again, under another clock. */
  tryAgain(position: number, trial: Trial, clock: OtherClock): Trial {
    const again = (): Trial => (trial.before ? this.tryStep(position, trial) : this.tryStart(trial.event.input));
    return this.replay.monitor.withClock(clock, again);
  }

  /** When the row at that position was recorded. */
  timeAt(position: number): number {
    const { rows, record } = this.replay;
    return rows[position - 1]?.at ?? record.run.createdAt;
  }

  /** Takes a trial as the state after the actor's last entry, which was made from it. */
  adopt({ after }: Trial): void {
    const index = this.actor.entries.length - 1;
    this.comparisons[index] = AGREES;
    this.head = after && { index, cursor: after, recordedContext: this.actor.cursorOf(index).context };
  }

  private attempt(
    seq: number,
    event: MachineEvent,
    before: Rehearsal | undefined,
    act: () => Pick<Trial, "after" | "step">,
  ): Trial {
    const { monitor } = this.replay;
    const trial: Trial = { event, before, after: undefined, step: undefined, error: undefined, impurity: undefined };
    try {
      if (monitor.hangsOf(this.job).some((hang) => hang.seq <= seq)) {
        throw new FoldbackError("FOLD_NEVER_ENDS", "it did not return, and was stopped");
      }
      monitor.run(this.job, { folding: true }, () => {
        monitor.atRow(seq);
        Object.assign(trial, act());
      });
    } catch (thrown) {
      trial.error = thrown instanceof StepError ? thrown : new StepError(thrown, null);
    }
    trial.impurity = monitor.takeImpurity()?.what;
    return trial;
  }

  private moveTo(index: number): void {
    const distance = index - (this.head?.index ?? Number.POSITIVE_INFINITY);
    if (index < 0) {
      this.head = undefined;
    } else if (distance < 0 || distance > NEARBY) {
      const isWorthReplaying = index <= LONGEST_CATCH_UP && holdsStub(this.actor.cursorOf(index).context);
      if (!isWorthReplaying) this.jumpTo(index, revive(this.actor.keptContext(index)));
      else if (distance < 0) this.head = undefined;
    }
    while ((this.head?.index ?? -1) < index) this.advance();
  }

  private jumpTo(index: number, context: unknown, known?: Configuration): void {
    const recorded = this.actor.cursorOf(index);
    const configuration = known ?? this.todaysConfiguration(index);
    const cursor = configuration && { ...recorded, configuration, context: context as Cursor["context"] };
    this.head = { index, cursor, recordedContext: recorded.context };
  }

  private todaysConfiguration(index: number): Configuration | undefined {
    const { configuration, history } = this.actor.entries[index];
    try {
      return this.stepper.configurationIn(configuration.value, history);
    } catch {
      return undefined;
    }
  }

  private tryEntry(index: number): Trial {
    if (index === 0) return this.tryStart(revive(this.actor.start.input));
    const { position } = this.actor.entries[index];
    return this.tryStep(position, this.inputsOfRow(index - 1, position));
  }

  /** Replays the next entry, and goes on from the record wherever today's code parts from it. */
  private advance(): void {
    const { actor, head } = this;
    const index = (head?.index ?? -1) + 1;
    const recorded = actor.cursorOf(index);
    const trial = actor.isReplayable(index) ? this.tryEntry(index) : undefined;

    const contextBefore = head?.cursor?.context;
    const sides = { replayed: trial?.after?.context ?? contextBefore, recorded: recorded.context };
    const { value, differences } = reconcile(
      sides,
      head?.cursor && { replayed: contextBefore, recorded: head.recordedContext },
    );
    const comparison = trial ? compareEntry(this, index, trial, differences) : AGREES;
    this.comparisons[index] ??= comparison;
    this.jumpTo(index, value, comparison.takesSameWay ? trial?.after?.configuration : undefined);
  }
}
