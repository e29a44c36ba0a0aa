// What a person must give before a step can be taken. Text can't show what code reads through destructuring, params or
// another function, so the step is tried on a blank event or input, once for each way that its guards can go.
import type { AnyStateMachine } from "xstate";
import { MutationGuard } from "../../fold/mutation-guard.ts";
import { Stepper } from "../../fold/stepper.ts";
import { jobOf, type UserCodeMonitor } from "../../fold/user-code-monitor.ts";
import type { MachineEvent } from "../../machine/event.ts";
import type { GuardAnswers } from "../../machine/guard-answers.ts";
import type { Intercept } from "../../machine/observed-machine.ts";
import type { Call } from "../../machine/xstate/instrumented-machine.ts";
import type { Rehearsal } from "../../replay/rehearsal.ts";
import { type Container, isObject } from "../../values/entries.ts";
import { rehearse } from "../rehearse.ts";
import { Blank } from "./blank.ts";

const MOST_TRIALS = 200;
const MOST_CALLS = 300;

export interface StepNeeds {
  /** What the code made of the event or the input. */
  blank: Blank;
  /** The guards without code that the step may meet. */
  guards: Set<string>;
}

function attempt(call: Call, context: Container, event: MachineEvent): unknown {
  try {
    return call.run(context, event);
  } catch {
    // What it read until then has been noted.
    return undefined;
  }
}

class StepTrials implements StepNeeds {
  readonly blank: Blank;
  readonly guards = new Set<string>();
  /** Once a trial has used something that the person has yet to give, any guard may go either way. */
  private isOpen = false;
  /** For each trial, the verdicts of its first open guards. The others say yes. */
  private readonly scripts: boolean[][] = [[]];
  private readonly triedBothWays = new Set<string>();

  private readonly answers: GuardAnswers = new Proxy(
    {},
    {
      get: (target, name) => {
        if (typeof name === "symbol" || name in target) return Reflect.get(target, name);
        this.guards.add(name);
        this.isOpen = true;
        return true;
      },
    },
  );

  /** Without `eventFields`, the blank is an input. */
  constructor(eventFields?: Container) {
    const onRead = (): void => {
      this.isOpen = true;
    };
    this.blank = new Blank(onRead, eventFields && { ...eventFields, $guards: this.answers });
  }

  run(takeStep: (intercept: Intercept, answers: GuardAnswers) => void): StepNeeds {
    let isTakenWhole = false;
    for (let trial = 0; trial < Math.min(this.scripts.length, MOST_TRIALS); trial++) {
      const verdicts: boolean[] = [];
      let calls = 0;
      this.isOpen = false;
      takeStep((call, context, event, transition) => {
        if (++calls > MOST_CALLS) throw new Error("These verdicts lead round in a circle.");
        // We go through an event's fields ourselves, to see whether a callback has changed them.
        this.blank.isTakenWhole = false;
        const result = attempt(call, context, event);
        isTakenWhole ||= this.blank.isTakenWhole;
        if (call.role !== "guard") return this.settle(call, context, result);
        return this.isOpen ? this.nextVerdict(this.scripts[trial], verdicts, `${transition} ${call.id}`) : result;
      }, this.answers);
    }
    this.blank.isTakenWhole = isTakenWhole;
    return this;
  }

  private nextVerdict(script: boolean[], verdicts: boolean[], guard: string): boolean {
    const verdict = script[verdicts.length] ?? true;
    if (!this.triedBothWays.has(guard)) this.scripts.push([...verdicts, !verdict]);
    this.triedBothWays.add(guard);
    verdicts.push(verdict);
    return verdict;
  }

  /** Gives what the step goes on with, and learns kinds from the context that the blank's parts went into. */
  private settle(call: Call, context: Container, result: unknown): unknown {
    const isInitializer = call.role === "context initializer";
    if (!isInitializer && call.role !== "assigner") return result;
    if (!isObject(result)) return context;
    // With an empty input, an initializer shows its defaults.
    const earlier = isInitializer ? attempt(call, {}, { type: "", input: {} }) : context;
    if (!isObject(earlier)) return result;
    for (const [key, value] of Object.entries(result)) this.blank.noteReplacement(earlier[key], value);
    return result;
  }
}

/** `fields` are those of the event that the person doesn't choose. */
export function needsOfEvent(rehearsal: Rehearsal, fields: MachineEvent): StepNeeds {
  const trials = new StepTrials(fields);
  // Code that never returns on a blank must not stop the rehearsal of real events.
  const job = jobOf(String(rehearsal.job), "blank", fields.type);
  return trials.run((intercept) => rehearse({ ...rehearsal, job }, [trials.blank.standIn as MachineEvent], intercept));
}

export function needsOfStart(machine: AnyStateMachine, monitor: UserCodeMonitor): StepNeeds {
  const trials = new StepTrials();
  const job = jobOf(machine.id, "blank input");
  if (monitor.hangsOf(job).length > 0) return trials;
  const stepper = Stepper.of(machine, "live", monitor);
  return trials.run((intercept, $guards) => {
    const guard = new MutationGuard([machine.config.context]);
    try {
      monitor.run(job, { folding: true }, () => stepper.start({ $input: trials.blank.standIn, $guards }, intercept));
    } catch {
      // What it needed until then has been noted.
    }
    guard.restore();
    monitor.takeImpurity();
  });
}
