import type { AnyMachineSnapshot, MachineContext } from "xstate";
import type { Container } from "../values/entries.ts";
import { FoldbackError } from "../values/error.ts";
import type { MachineEvent } from "./event.ts";
import type { GuardAnswers } from "./guard-answers.ts";
import type { Step } from "./step.ts";
import type { Cursor } from "./xstate/configuration.ts";
import type { Call, InstrumentedMachine, InstrumentHost, TransitionTaken } from "./xstate/instrumented-machine.ts";

/** Makes one of the machine's calls. For a guard, `transition` is the one that is being tried. */
export type Intercept = (call: Call, context: MachineContext, event: MachineEvent, transition?: string) => unknown;

/** Wraps whatever was thrown during a step, with the call that threw it. */
export class StepError {
  constructor(
    readonly cause: unknown,
    readonly call: Call | null,
  ) {}
}

/** A step that goes round and round through these transitions. */
class EndlessStep extends FoldbackError {
  constructor(readonly transitions: string[]) {
    super("FOLD_NEVER_ENDS", "eventless transitions keep firing in a cycle. Give one of them a guard that can say no.");
  }
}

/** Newer XStates don't throw when a machine fails to start. They give a failed snapshot, and `error` then says why. */
export interface MachineStart {
  cursor: Cursor;
  step: Step;
  error: StepError | undefined;
}

export interface StepListener {
  /** Called at each microstep, so that a long step shows progress. */
  tick(): void;
  ownSnapshot: InstrumentHost["ownSnapshot"];
}

const KEPT_MICROSTEPS = 200;
const MOST_MICROSTEPS = 50_000;

/** What has happened so far in one step. */
class StepNotes {
  readonly microsteps: Step["microsteps"] = [];
  readonly entered: string[] = [];
  readonly taken: string[] = [];
  readonly refused: string[] = [];
  trying: string | undefined;
  error: StepError | undefined;
  tookTarget = false;
  microstepCount = 0;
  /** `microstepCount` when a function of the user's last ran. */
  countAtLastCall = 0;
  /** How many of `entered` belong to microsteps that are over. */
  enteredEarlier = 0;

  constructor(readonly intercept: Intercept) {}

  fate({ status }: AnyMachineSnapshot): Step["fate"] {
    if (status === "error") return "failed";
    if (this.tookTarget || status === "stopped") return "moved";
    if (this.taken.length > 0) return "updated";
    return this.refused.length > 0 ? "blocked" : "ignored";
  }
}

/** Has XState take steps on an instrumented machine, and writes down what each did. */
export class ObservedMachine {
  readonly instrumented: InstrumentedMachine;
  /** What set the current step off. Its `$guards` also answer in the events that it raises. */
  cause: Container | undefined;
  private notes!: StepNotes;

  constructor(
    instrument: (host: InstrumentHost) => InstrumentedMachine,
    private readonly listener: StepListener,
  ) {
    this.instrumented = instrument({
      call: (call, context, event) => this.call(call, context, event),
      trying: (transition) => {
        this.notes.trying = transition;
      },
      refused: (transition) => {
        if (this.notes.microstepCount === 0) this.notes.refused.push(transition);
      },
      entered: (state) => this.notes.entered.push(state),
      microstep: (transitions) => this.noteMicrostep(transitions),
      ownSnapshot: listener.ownSnapshot,
      answers: () => this.cause?.$guards as GuardAnswers | undefined,
    });
  }

  start(input: unknown, intercept: Intercept, answers?: GuardAnswers): MachineStart {
    this.cause = { $guards: answers };
    const notes = new StepNotes(intercept);
    const { snapshot, step } = this.observe(notes, () => this.instrumented.start(input));
    const result = snapshot.output ?? snapshot.error;
    const cursor = { configuration: step.to, context: snapshot.context, result, count: 0 };
    const failure = snapshot.status === "error" ? new StepError(snapshot.error, null) : undefined;
    return { cursor, step, error: notes.error ?? failure };
  }

  /** Moves the cursor by one event, from `context`. Throws a `StepError`, and then leaves the cursor where it was. */
  step(cursor: Cursor, event: MachineEvent, intercept: Intercept, context = cursor.context): Step {
    this.cause = event;
    const from = { ...cursor.configuration.template, context } as AnyMachineSnapshot;
    const { snapshot, step } = this.observe(new StepNotes(intercept), () => this.instrumented.step(from, event));
    cursor.configuration = step.to;
    cursor.context = snapshot.context;
    cursor.result = snapshot.status === "error" ? snapshot.error : snapshot.output;
    cursor.count++;
    return step;
  }

  private observe(notes: StepNotes, act: () => AnyMachineSnapshot): { snapshot: AnyMachineSnapshot; step: Step } {
    const outer = this.notes;
    this.notes = notes;
    let snapshot: AnyMachineSnapshot;
    try {
      snapshot = act();
    } catch (cause) {
      throw notes.error ?? new StepError(cause, null);
    } finally {
      this.notes = outer;
    }
    const { microsteps, entered, taken, refused } = notes;
    const to = this.instrumented.configurationOf(snapshot);
    return { snapshot, step: { fate: notes.fate(snapshot), to, microsteps, entered, taken, refused } };
  }

  private call(call: Call, context: MachineContext, event: MachineEvent): unknown {
    const { notes } = this;
    notes.countAtLastCall = notes.microstepCount;
    try {
      return notes.intercept(call, context, event, call.role === "guard" ? notes.trying : undefined);
    } catch (cause) {
      // XState wraps what a guard throws in an error of its own.
      notes.error = new StepError(cause, call);
      throw cause;
    }
  }

  private noteMicrostep(taken: TransitionTaken[]): void {
    const { notes } = this;
    notes.microstepCount++;
    this.listener.tick();
    if (taken.length === 0) return;
    const transitions = taken.map(({ id }) => id);
    notes.tookTarget ||= taken.some(({ hasTarget }) => hasTarget);
    notes.taken.push(...transitions);
    if (notes.microsteps.length < KEPT_MICROSTEPS) {
      notes.microsteps.push({ transitions, entered: notes.entered.slice(notes.enteredEarlier) });
    }
    notes.enteredEarlier = notes.entered.length;
    // With no function of the user's to change its course, a step this much longer than the machine is a cycle.
    const sinceLastCall = notes.microstepCount - notes.countAtLastCall;
    const isCycle = sinceLastCall > 100 + 4 * this.instrumented.transitionCount;
    if (!isCycle && notes.microstepCount <= MOST_MICROSTEPS) return;
    const endless = new EndlessStep([...new Set(notes.taken.slice(-50))]);
    notes.error = new StepError(endless, null);
    throw endless;
  }
}
