import type { AnyMachineSnapshot, AnyStateMachine, MachineContext } from "xstate";
import { FoldbackError } from "../../values/error.ts";
import type { Callback } from "../callback.ts";
import type { MachineEvent } from "../event.ts";
import type { GuardAnswers } from "../guard-answers.ts";
import type { StepRules } from "../step-rules.ts";
import type { Configuration } from "./configuration.ts";

// An instrumented machine is a private copy of the user's, made by the same XState, which reports to a host what it
// does. XState still decides what is called and when. The host makes the calls, and can take notes.

/** `run` gives a guard's verdict, an assigner's new context, or an output. */
export interface Call extends Callback {
  id: number;
  run(context: MachineContext, event: MachineEvent): unknown;
}

export interface InstrumentHost {
  call(call: Call, context: MachineContext, event: MachineEvent): unknown;
  /** The guard calls that follow are for this transition. */
  trying(transition: string): void;
  refused(transition: string): void;
  entered(state: string): void;
  /** A microstep is over. It has no transitions where nothing handled its event. */
  microstep(transitions: TransitionTaken[], snapshot?: AnyMachineSnapshot): void;
  /** What `self.getSnapshot()` gives to the user's functions. */
  ownSnapshot(): unknown;
  /** The answers that came with this step's event, or with the input. */
  answers?(): GuardAnswers | undefined;
}

export interface TransitionTaken {
  id: string;
  hasTarget: boolean;
}

export interface InstrumentedMachine {
  /** By their `id`. */
  readonly calls: Call[];
  readonly transitionCount: number;
  /** The machine that is stepped. */
  readonly copy: AnyStateMachine;
  start(input: unknown): AnyMachineSnapshot;
  step(from: AnyMachineSnapshot, event: MachineEvent): AnyMachineSnapshot;
  configurationOf(snapshot: AnyMachineSnapshot): Configuration;
}

export function refuseSpawn(): never {
  throw new FoldbackError(
    "XSTATE_SPAWN_UNSUPPORTED",
    "a fold can't spawn an actor. Do the work in a <Task>, and read its row with taskOutput().",
  );
}

/** In a simulation, the user answers for a guard that has no code. */
export function answerForMissingGuard(name: string, host: InstrumentHost, rules: StepRules): unknown {
  const answer = rules === "live" ? host.answers?.()?.[name] : undefined;
  if (answer === undefined) throw new Error("it is not implemented");
  return answer;
}

/** `enqueueActions` looks its guards up by name as it runs, so no config lists those that need an answer. */
export function withAnsweredGuards<Guards extends object>(
  guards: Guards,
  host: InstrumentHost,
  rules: StepRules,
): Guards {
  if (rules !== "live") return guards;
  const answered = (name: string): unknown => {
    const answer = host.answers?.()?.[name];
    return answer === undefined ? undefined : () => answer;
  };
  return new Proxy(guards, { get: (_, name) => Reflect.get(guards, name) ?? answered(String(name)) });
}
