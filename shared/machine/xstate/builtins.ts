import type { MachineContext } from "xstate";
import { unnumbered } from "../../values/unnumbered.ts";

// XState's own actions and guards, such as `assign` and `not`, are functions that carry their arguments as properties.
// These shapes hold from 5.19 on.

type Assigner = (args: unknown, params: unknown) => MachineContext;

/** The properties of one of XState's functions. Only this folder reads them. */
export interface Builtin {
  (args: unknown, params: unknown): unknown;
  type?: unknown;
  assignment?: Record<string, unknown> | Assigner;
  delay?: unknown;
  src?: unknown;
  id?: unknown;
  sendId?: unknown;
  resolve?: (...args: unknown[]) => [snapshot: unknown, params?: unknown, actions?: unknown[]];
  check?: (snapshot: unknown, args: unknown, guard: unknown) => boolean;
  guards?: unknown[];
  stateValue?: unknown;
}

const ACTION_NAMES = /^(assign|cancel|emit|enqueueActions|log|raise|sendTo|spawnChild)$/;
const GUARD_NAMES = /^(and|not|or|stateIn)$/;

/** Whether a guard or an action is only a function, and so can't be one of XState's. */
export function isBareFunction(implementation: unknown): boolean {
  return typeof implementation === "function" && Object.keys(implementation).length === 0;
}

/** Tells one of XState's functions by its name and by having a method, whatever its properties are called. */
function builtinName(implementation: unknown, names: RegExp): string | undefined {
  if (typeof implementation !== "function") return undefined;
  const name = unnumbered(implementation.name);
  const hasMethod = Object.values(implementation).some((value) => typeof value === "function");
  return hasMethod && names.test(name) ? name : undefined;
}

/** Such as `xstate.assign`. Null for an action of the user's. */
export function builtinActionOf(implementation: unknown): string | null {
  const name = builtinName(implementation, ACTION_NAMES);
  if (name !== undefined) return `xstate.${name}`;
  // A minifier leaves only the type.
  const type = (implementation as Builtin | undefined)?.type;
  return typeof type === "string" && type.startsWith("xstate.") ? type : null;
}

/** Whether an action that can change a step's outcome has the properties by which we would run it. */
export function isFamiliarAction(implementation: Builtin | undefined): boolean {
  const type = builtinActionOf(implementation);
  if (type !== "xstate.assign" && type !== "xstate.raise" && type !== "xstate.enqueueActions") return true;
  const hasArgument = type !== "xstate.assign" || "assignment" in (implementation as Builtin);
  return hasArgument && implementation?.type === type && implementation.resolve !== undefined;
}

export function isFamiliarGuard(implementation: Builtin | undefined): boolean {
  const name = builtinName(implementation, GUARD_NAMES);
  if (name === undefined) return true;
  const argument = name === "stateIn" ? implementation?.stateValue : implementation?.guards;
  return argument !== undefined && implementation?.check !== undefined;
}

/** The argument of an `assign`: an object, or a function that gives one. */
export function assignmentOf(implementation: unknown): Builtin["assignment"] {
  return (implementation as Builtin | undefined)?.assignment;
}

/** The functions of an `assign`. */
export function assigners(implementation: unknown): unknown[] {
  const assignment = assignmentOf(implementation);
  if (typeof assignment === "function") return [assignment];
  return Object.values(assignment ?? {}).filter((value) => typeof value === "function");
}

/** The guards that an `and`, an `or` or a `not` is made of. */
export function compositionOf(guard: unknown): { operator: "and" | "or" | "not"; parts: unknown[] } | undefined {
  const { guards, name } = guard as Builtin;
  if (!guards) return undefined;
  const operator = unnumbered(name);
  return { operator: operator === "or" || operator === "not" ? operator : "and", parts: guards };
}

/** The argument of a `stateIn`. */
export function stateTestedBy(guard: unknown): unknown {
  return (guard as Builtin).stateValue;
}

/** XState adds an entry and an exit action of its own for each `after`. */
export function isTimerAction(reference: unknown): boolean {
  const { id, sendId } = (reference ?? {}) as Builtin;
  return String(id ?? sendId).startsWith("xstate.after");
}

/** The delay of a `raise` or a `sendTo`, and the actor of a `spawnChild`, as they were written. */
export function namesUsedBy(action: Builtin | undefined): { delay?: unknown; actor?: unknown } {
  return builtinActionOf(action) === null ? {} : { delay: action?.delay, actor: action?.src };
}
