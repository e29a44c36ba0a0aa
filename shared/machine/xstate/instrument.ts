import type { AnyStateMachine } from "xstate";
import type { StepRules } from "../step-rules.ts";
import { FastMachine } from "./fast-machine.ts";
import type { InstrumentedMachine, InstrumentHost } from "./instrumented-machine.ts";
import { PublicMachine } from "./public-machine.ts";
import { internalsAgree } from "./self-check.ts";
import type { XStateExports } from "./xstate-exports.ts";

// A process may hold several copies of XState, as each bundle has its project's own. Each is known by its
// `StateMachine` class. Whoever brings machines in introduces their copy, and it is checked when first needed.

interface XStateCopy {
  functions: XStateExports;
  internalsAgree?: boolean;
}

const copies = new WeakMap<object, XStateCopy>();

/** `functions` are best that copy's own. Another copy's serve too, as XState runs any actor logic. */
export function introduceXState(StateMachine: object, functions: XStateExports): void {
  if (!copies.has(StateMachine)) copies.set(StateMachine, { functions });
}

/** Undefined where the internals of the machine's XState are not as we know them. */
export function instrumentFast(
  machine: AnyStateMachine,
  rules: StepRules,
  host: InstrumentHost,
): FastMachine | undefined {
  const copy = copies.get(machine.constructor);
  if (copy) {
    copy.internalsAgree ??= internalsAgree(machine, copy.functions);
    if (!copy.internalsAgree) return undefined;
  }
  const fast = new FastMachine(machine, rules, host);
  return fast.isFamiliar ? fast : undefined;
}

function functionsFor(machine: AnyStateMachine): XStateExports {
  const copy = copies.get(machine.constructor);
  if (!copy) throw new Error(`The XState of machine "${machine.id}" was never introduced.`);
  return copy.functions;
}

export function instrument(machine: AnyStateMachine, rules: StepRules, host: InstrumentHost): InstrumentedMachine {
  return instrumentFast(machine, rules, host) ?? new PublicMachine(machine, rules, host, functionsFor(machine));
}

/** What `self.getSnapshot()` gives under public `transition`: the start of a new actor that has no input. */
export function unstartedSnapshot(machine: AnyStateMachine): unknown {
  return functionsFor(machine).createActor(machine).getSnapshot();
}
