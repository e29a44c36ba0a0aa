import type { AnyMachineSnapshot, AnyStateMachine, MachineContext } from "xstate";
import { FoldbackError } from "../../values/error.ts";
import type { Callback } from "../callback.ts";
import type { MachineEvent } from "../event.ts";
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

/** In a simulation, the event carries the user's answer for a guard that has no code. */
export function answerForMissingGuard(name: string, event: MachineEvent, rules: StepRules): unknown {
  const answers = rules === "live" ? (event.$guards as Record<string, unknown> | undefined) : undefined;
  if (answers?.[name] === undefined) throw new Error("it is not implemented");
  return answers[name];
}
