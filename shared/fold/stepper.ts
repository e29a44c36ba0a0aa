import type { AnyActorScope, AnyMachineSnapshot, AnyStateMachine, AnyTransitionDefinition } from "xstate";
import type { MachineEvent } from "../machine/event.ts";
import { Plan, type Step } from "../machine/plan.ts";
import type { StepRules } from "../machine/step-rules.ts";
import {
  type Configuration,
  type Cursor,
  configurationKey,
  newConfiguration,
} from "../machine/xstate/configuration.ts";
import { INERT_SCOPE } from "../machine/xstate/inert-scope.ts";
import { type Call, type InstrumentedMachine, instrument } from "../machine/xstate/instrumented-machine.ts";
import { FoldbackError } from "../values/error.ts";
import type { UserCodeMonitor } from "./user-code-monitor.ts";

// XState takes each kind of step once, on the machine's twin, while we note which guards and assigners it calls and
// where it ends. After that, the same event type in the same configuration only calls those functions. A guard's new
// verdict, or a step that we can't note (an output function, a raised event), goes back to XState.

/** Makes a call in the fold's place. `transition` is the one whose guard is being tried. */
export type Intercept = (call: Call, context: Cursor["context"], event: MachineEvent, transition?: string) => unknown;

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

const MOST_PLANS = 100_000;
const LONGEST_PLAN = 200;
const KEPT_MICROSTEPS = 200;
const MOST_MICROSTEPS = 50_000;

interface Notes extends Omit<Step, "fate" | "to"> {
  intercept: Intercept;
  trying?: string;
  targeted: boolean;
  count: number;
  /** `count` when a function of the user's last ran. */
  lastCall: number;
  /** How many of `entered` belong to microsteps that are over. */
  settled: number;
  error?: StepError;
}

type Steppers = Record<StepRules, WeakMap<AnyStateMachine, Stepper>>;

const steppersByMonitor = new WeakMap<UserCodeMonitor, Steppers>();

export class Stepper {
  /** The folds of one machine share a stepper, and so all that it has learnt. */
  static of(machine: AnyStateMachine, rules: StepRules, monitor: UserCodeMonitor): Stepper {
    const steppers = steppersByMonitor.get(monitor) ?? { durable: new WeakMap(), live: new WeakMap() };
    steppersByMonitor.set(monitor, steppers);
    const stepper = steppers[rules].get(machine) ?? new Stepper(machine, rules, monitor);
    steppers[rules].set(machine, stepper);
    return stepper;
  }

  readonly twin: InstrumentedMachine;
  private readonly scope: AnyActorScope;
  private readonly configurations = new Map<string, Configuration>();
  private plans = 0;
  private notes!: Notes;

  private readonly runCall: Intercept = (call, context, event) => {
    this.monitor.inCallback(call.id);
    return call.run(context, event);
  };

  private constructor(
    machine: AnyStateMachine,
    rules: StepRules,
    private readonly monitor: UserCodeMonitor,
  ) {
    this.twin = instrument(machine, rules, {
      call: (call, context, event) => {
        const { notes } = this;
        notes.lastCall = notes.count;
        try {
          return notes.intercept(call, context, event, notes.trying);
        } catch (cause) {
          notes.error = new StepError(cause, call);
          throw cause;
        }
      },
      tryTransition: (id, evaluate) => {
        const { notes } = this;
        notes.trying = id;
        const passed = evaluate();
        notes.trying = undefined;
        if (!passed && notes.count === 0) notes.refused.push(id);
        return passed;
      },
      entered: (state) => this.notes.entered.push(state),
    });
    const _sendInspectionEvent = ({ _transitions }: { _transitions?: AnyTransitionDefinition[] }): void => {
      if (_transitions) this.noteMicrostep(_transitions);
    };
    this.scope = { ...INERT_SCOPE, system: { ...INERT_SCOPE.system, _sendInspectionEvent } as never };
  }

  /** Newer XStates don't throw when a machine fails to start: they give a failed snapshot, here with its `error`. */
  start(input: unknown, intercept: Intercept = this.runCall): { cursor: Cursor; step: Step; error?: StepError } {
    const { snapshot, step, error } = this.observe(intercept, () =>
      this.twin.machine.getInitialSnapshot(this.scope, input),
    );
    const cursor = { configuration: step.to, context: snapshot.context, result: snapshot.output ?? snapshot.error };
    const failed = snapshot.status === "error";
    return { cursor, step, error: error ?? (failed ? new StepError(snapshot.error, null) : undefined) };
  }

  /** Moves the cursor by one event. Throws a `StepError`, and then leaves the cursor where it was. */
  advance(cursor: Cursor, event: MachineEvent): Step {
    let { context } = cursor;
    let plan = cursor.configuration.plans.get(event.type);
    let last: Plan | undefined;
    let verdict = true;
    while (plan !== undefined) {
      const { call } = plan;
      if (call === undefined) {
        const step = plan.step as Step;
        cursor.configuration = step.to;
        cursor.context = context;
        cursor.result = plan.result;
        return step;
      }
      let answer: unknown;
      try {
        answer = this.runCall(call, context, plan.event ?? event);
      } catch (cause) {
        throw new StepError(cause, call);
      }
      verdict = call.role !== "guard" || Boolean(answer);
      if (call.role !== "guard") context = answer as Cursor["context"];
      last = plan;
      plan = verdict ? plan.yes : plan.no;
    }
    return this.learn(cursor, event, context, last, verdict);
  }

  /** Like `advance`, but always through XState, with `intercept` making every call. */
  trace(cursor: Cursor, event: MachineEvent, intercept: Intercept, context = cursor.context): Step {
    const from = { ...cursor.configuration.template, context };
    const { snapshot, step } = this.observe(intercept, () => this.twin.machine.transition(from, event, this.scope));
    cursor.configuration = step.to;
    cursor.context = snapshot.context;
    cursor.result = snapshot.status === "error" ? snapshot.error : snapshot.output;
    return step;
  }

  /** The calls up to `last` were already made, and left `context`: XState is told their verdicts, not asked again. */
  private learn(cursor: Cursor, event: MachineEvent, context: object, last: Plan | undefined, verdict: boolean): Step {
    const { plans } = cursor.configuration;
    const known = last?.verdicts(verdict) ?? [];
    let made = 0;
    let noting = this.plans < MOST_PLANS;
    const note = (plan: Plan): void => {
      if (!last) plans.set(event.type, plan);
      else if (verdict) last.yes = plan;
      else last.no = plan;
      last = plan;
      this.plans++;
    };
    const intercept: Intercept = (call, current, seen) => {
      if (made++ < known.length) return call.role === "guard" ? known[made - 1] : current;
      noting &&= made <= LONGEST_PLAN && (call.role === "guard" || call.role === "assigner");
      const answer = this.runCall(call, current, seen);
      if (noting) note(new Plan(last, call, seen === event ? undefined : seen));
      verdict = call.role !== "guard" || Boolean(answer);
      return answer;
    };
    const step = this.trace(cursor, event, intercept, context);
    if (noting && step.fate !== "failed") note(new Plan(last, undefined, undefined, step, cursor.result));
    return step;
  }

  private observe(
    intercept: Intercept,
    act: () => AnyMachineSnapshot,
  ): { snapshot: AnyMachineSnapshot; step: Step; error?: StepError } {
    const outer = this.notes;
    const lists = { microsteps: [], entered: [], taken: [], refused: [] };
    const notes: Notes = { ...lists, intercept, targeted: false, count: 0, lastCall: 0, settled: 0 };
    this.notes = notes;
    let snapshot: AnyMachineSnapshot;
    try {
      snapshot = act();
    } catch (cause) {
      throw notes.error ?? new StepError(cause, null);
    } finally {
      this.notes = outer;
    }
    const step = { fate: fateOf(notes, snapshot), to: this.intern(snapshot), ...lists };
    return { snapshot, step, error: notes.error };
  }

  private noteMicrostep(definitions: AnyTransitionDefinition[]): void {
    const { notes } = this;
    notes.count++;
    this.monitor.tick();
    if (definitions.length === 0) return;
    const transitions = definitions.map((definition) => this.twin.transitionIds.get(definition) as string);
    notes.targeted ||= definitions.some((definition) => definition.target?.length);
    notes.taken.push(...transitions);
    if (notes.microsteps.length < KEPT_MICROSTEPS) {
      notes.microsteps.push({ transitions, entered: notes.entered.slice(notes.settled) });
    }
    notes.settled = notes.entered.length;
    // With no function of the user's to change its course, a step this much longer than the machine is a cycle.
    const unattended = notes.count - notes.lastCall > 100 + 4 * this.twin.transitionIds.size;
    if (unattended || notes.count > MOST_MICROSTEPS) throw new EndlessStep([...new Set(notes.taken.slice(-50))]);
  }

  private intern(snapshot: AnyMachineSnapshot): Configuration {
    const key = configurationKey(snapshot);
    let configuration = this.configurations.get(key);
    if (!configuration) {
      configuration = newConfiguration(key, snapshot);
      if (this.plans < MOST_PLANS) this.configurations.set(key, configuration);
    }
    return configuration;
  }
}

function fateOf({ targeted, taken, refused }: Notes, snapshot: AnyMachineSnapshot): Step["fate"] {
  if (snapshot.status === "error") return "failed";
  if (targeted || snapshot.status === "stopped") return "moved";
  if (taken.length > 0) return "updated";
  return refused.length > 0 ? "blocked" : "ignored";
}
