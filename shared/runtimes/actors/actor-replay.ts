import type { AnyStateMachine } from "xstate";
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
import type { Difference } from "../../values/differences.ts";
import { deepEqual } from "../../values/equal.ts";
import { FoldbackError, messageOf } from "../../values/error.ts";
import { revive } from "../../values/kept.ts";
import { apartFromClock, OUTPUT_KEY } from "./clock-fields.ts";
import { eventOf } from "./event-of.ts";
import { apartFromIdentity, type Excuse, excuseOf, type Mismatch } from "./excuses.ts";
import { hasLostSend } from "./lost-send.ts";
import { reconcile } from "./reconcile.ts";
import type { RecordedActor } from "./recorded-actor.ts";
import { holdsStandIn } from "./stand-ins.ts";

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

/** How today's code compares with one entry of the record. */
export interface EntryComparison {
  agrees: boolean;
  takesSameWay: boolean;
  /** Where today's code ends up, if that is another state. */
  otherState?: Configuration;
  /** In context, or in a finished machine's output. */
  differences?: Difference[];
  /** What their paths lead into. */
  wholes?: { a: unknown; b: unknown };
  /** What today's code throws, or why it can't be put in the state before. */
  failure?: string;
  /** It ends in the recorded state, without the action that sent an event. */
  sendsNothing?: boolean;
  excuse?: Excuse;
}

const AGREES: EntryComparison = { agrees: true, takesSameWay: true };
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
      const isWorthReplaying = index <= LONGEST_CATCH_UP && holdsStandIn(this.actor.cursorOf(index).context);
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

  /** Replays the next entry, and goes on from the record wherever today's code parts from it. */
  private advance(): void {
    const { actor, head } = this;
    const index = (head?.index ?? -1) + 1;
    const { position, step } = actor.entries[index];
    const recorded = actor.cursorOf(index);
    const isReplayable = step !== undefined && !(index === 0 && actor.start.restored);
    let trial: Trial | undefined;
    if (isReplayable && index === 0) trial = this.tryStart(revive(actor.start.input));
    else if (isReplayable) trial = this.tryStep(position, this.inputsOfRow(index - 1, position));

    const contextBefore = head?.cursor?.context;
    const sides = { replayed: trial?.after?.context ?? contextBefore, recorded: recorded.context };
    const { value, differences } = reconcile(
      sides,
      head?.cursor && { replayed: contextBefore, recorded: head.recordedContext },
    );
    const comparison = trial ? this.comparisonOf(index, trial, recorded, differences) : AGREES;
    this.comparisons[index] ??= comparison;
    this.jumpTo(index, value, comparison.takesSameWay ? trial?.after?.configuration : undefined);
  }

  private comparisonOf(index: number, trial: Trial, recorded: Cursor, differences: Difference[]): EntryComparison {
    const { after, error } = trial;
    const { status, value } = recorded.configuration;
    const taken = this.actor.entries[index].step?.taken;
    if (error && status === "error" && isSameError(error.cause, recorded.result))
      return { agrees: true, takesSameWay: false };
    const isSameState = after?.configuration.status === status && deepEqual(after.configuration.value, value);
    const takesSameWay = isSameState && (index === 0 || deepEqual(trial.step?.taken, taken));
    if (isSameState && hasLostSend(this, index, trial))
      return { agrees: false, takesSameWay, sendsNothing: true, differences };
    if (isSameState && status === "done") {
      const outputs = { replayed: { [OUTPUT_KEY]: after.result }, recorded: { [OUTPUT_KEY]: recorded.result } };
      differences.push(...reconcile(outputs).differences);
    }
    if (isSameState && differences.length === 0) return takesSameWay ? AGREES : { agrees: true, takesSameWay };
    const found = { replay: this, trial, entry: this.actor.entries[index], differences, isSameState };
    const mismatch = takesSameWay && trial.impurity ? this.beyondClock(found) : found;
    const excuse = excuseOf(mismatch);
    return {
      agrees: false,
      takesSameWay,
      otherState: isSameState ? undefined : after?.configuration,
      differences: after && (excuse ? differences : (apartFromIdentity(mismatch) ?? mismatch.differences)),
      wholes: after && { a: wholeOf(recorded), b: wholeOf(after) },
      failure: error && messageOf(error.cause),
      excuse,
    };
  }

  /** The clock and random numbers excuse only the fields that depend on them. */
  private beyondClock(mismatch: Mismatch): Mismatch {
    const { trial, entry } = mismatch;
    const { monitor, rows, record } = this.replay;
    const differences = apartFromClock(mismatch.differences, {
      monitor,
      at: rows[entry.position - 1]?.at ?? record.run.createdAt,
      after: trial.after as Cursor,
      again: () => (trial.before ? this.tryStep(entry.position, trial) : this.tryStart(trial.event.input)).after,
    });
    return differences.length > 0 ? { ...mismatch, differences, trial: { ...trial, impurity: undefined } } : mismatch;
  }
}

function wholeOf({ context, result }: Cursor): object {
  return { ...context, [OUTPUT_KEY]: result };
}

/** XState puts words of its own before what a guard throws. */
function isSameError(thrown: unknown, recorded: unknown): boolean {
  return messageOf(recorded).includes(messageOf(thrown));
}
