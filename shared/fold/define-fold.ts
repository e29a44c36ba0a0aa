import type { AnyStateMachine } from "xstate";
import { isObject } from "../values/entries.ts";
import type { MachineOptions } from "./mount.ts";

const FOLD = Symbol.for("foldback.fold");

/** A machine with its sources. It also serves as the options of `computeMachineState`. */
export interface FoldDefinition<Machine extends AnyStateMachine = AnyStateMachine> extends MachineOptions {
  machine: Machine;
}

/** Export the result from a file, and the inspector folds that file's runs with these sources. */
export function defineFold<Machine extends AnyStateMachine>(
  machine: Machine,
  options: MachineOptions,
): FoldDefinition<Machine> {
  return Object.assign({ ...options, machine }, { [FOLD]: true });
}

export function isFoldDefinition(value: unknown): value is FoldDefinition {
  return isObject(value) && FOLD in value;
}
