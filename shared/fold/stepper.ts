import type { AnyStateMachine, StateValue } from "xstate";
import type { MachineEvent } from "../machine/event.ts";
import { splitAnswers } from "../machine/guard-answers.ts";
import { type Intercept, type MachineStart, ObservedMachine, StepError } from "../machine/observed-machine.ts";
import type { Step } from "../machine/step.ts";
import type { StepRules } from "../machine/step-rules.ts";
import { type Configuration, type Cursor, snapshotIn, snapshotOf } from "../machine/xstate/configuration.ts";
import { instrument, unstartedSnapshot } from "../machine/xstate/instrument.ts";
import type { Call } from "../machine/xstate/instrumented-machine.ts";
import { remembered } from "../values/groups.ts";
import { StepPlan } from "./step-plan.ts";
import type { UserCodeMonitor } from "./user-code-monitor.ts";

// XState takes each kind of step once, while we note which guards and assigners it calls and where it ends. After
// that, the same event type in the same configuration only calls those functions. A guard's new verdict, or a step
// that we can't note (an output function, a raised event), goes back to XState.

const MOST_PLANS = 100_000;
const LONGEST_PLAN = 200;

type Steppers = Record<StepRules, WeakMap<AnyStateMachine, Stepper>>;

const steppersByMonitor = new WeakMap<UserCodeMonitor, Steppers>();

export class Stepper {
  /** The folds of one machine share a stepper, and so all that it has learnt. */
  static of(machine: AnyStateMachine, rules: StepRules, monitor: UserCodeMonitor): Stepper {
    const steppers = remembered(steppersByMonitor, monitor, () => ({ durable: new WeakMap(), live: new WeakMap() }));
    return remembered(steppers[rules], machine, () => new Stepper(machine, rules, monitor));
  }

  private readonly observed: ObservedMachine;
  /** By a configuration's index, what each event type is known to do there. */
  private readonly plans: Map<string, StepPlan>[] = [];
  private planCount = 0;
  /** The cursor that is being moved, which changes only once its step is over. Undefined during a start. */
  private moving: Cursor | undefined;

  private readonly runCall: Intercept = (call, context, event) => {
    this.monitor.inCallback(call.id);
    return call.run(context, event);
  };

  private constructor(
    machine: AnyStateMachine,
    private readonly rules: StepRules,
    private readonly monitor: UserCodeMonitor,
  ) {
    // A running actor holds its snapshot from before the event. A durable fold has no such actor.
    const ownSnapshot = (): unknown =>
      rules === "live" ? this.moving && snapshotOf(machine, this.moving) : unstartedSnapshot(machine);
    const tick = (): void => monitor.tick();
    this.observed = new ObservedMachine((host) => instrument(machine, rules, host), { tick, ownSnapshot });
  }

  callWithId(id: number): Call | null {
    return this.observed.instrumented.calls[id] ?? null;
  }

  start(input: unknown, intercept: Intercept = this.runCall): MachineStart {
    this.moving = undefined;
    if (this.rules !== "live") return this.observed.start(input, intercept);
    const { value, answers } = splitAnswers(input);
    return this.observed.start(value, intercept, answers);
  }

  /** Throws where the machine has no such states. */
  configurationIn(value: StateValue, history: Record<string, string[]>): Configuration {
    const { instrumented } = this.observed;
    return instrumented.configurationOf(snapshotIn(instrumented.copy, value, history));
  }

  /** Moves the cursor by one event. Throws a `StepError`, and then leaves the cursor where it was. */
  advance(cursor: Cursor, event: MachineEvent): Step {
    const { index } = cursor.configuration;
    if (index === undefined) return this.trace(cursor, event, this.runCall);
    this.moving = cursor;
    this.observed.cause = event;
    let { context } = cursor;
    let plan = this.plans[index]?.get(event.type);
    let last: StepPlan | undefined;
    let verdict = true;
    while (plan !== undefined) {
      const { call } = plan;
      if (call === undefined) {
        const step = plan.step as Step;
        cursor.configuration = step.to;
        cursor.context = context;
        cursor.result = plan.result;
        cursor.count++;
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
    this.plans[index] ??= new Map();
    return this.learn(cursor, event, { plans: this.plans[index], context, last, verdict });
  }

  /** Like `advance`, but always through XState, with `intercept` making every call. */
  trace(cursor: Cursor, event: MachineEvent, intercept: Intercept): Step {
    this.moving = cursor;
    return this.observed.step(cursor, event, intercept);
  }

  /** Lets XState finish a step for which the plan ran out, and extends the plan by what it does. */
  private learn(cursor: Cursor, event: MachineEvent, { plans, context, last, verdict }: PlanEnd): Step {
    const knownVerdicts = last?.verdicts(verdict) ?? [];
    let callCount = 0;
    let canPlan = this.planCount < MOST_PLANS;
    const extend = (plan: StepPlan): void => {
      if (!last) plans.set(event.type, plan);
      else if (verdict) last.yes = plan;
      else last.no = plan;
      last = plan;
      this.planCount++;
    };
    const intercept: Intercept = (call, current, seenEvent) => {
      const isGuard = call.role === "guard";
      const known = knownVerdicts[callCount++];
      // The plan has made this call already, and `context` holds what its assigners gave.
      if (known !== undefined) return isGuard ? known : current;
      canPlan &&= callCount <= LONGEST_PLAN && (isGuard || call.role === "assigner");
      const answer = this.runCall(call, current, seenEvent);
      if (canPlan) extend(new StepPlan(last, call, seenEvent === event ? undefined : seenEvent));
      verdict = !isGuard || Boolean(answer);
      return answer;
    };
    const step = this.observed.step(cursor, event, intercept, context);
    if (canPlan && step.fate !== "failed") extend(new StepPlan(last, undefined, undefined, step, cursor.result));
    return step;
  }
}

/** Where a plan ran out: after the call of `last`, which gave `verdict`, with the context that its calls left. */
interface PlanEnd {
  plans: Map<string, StepPlan>;
  context: Cursor["context"];
  last: StepPlan | undefined;
  verdict: boolean;
}
