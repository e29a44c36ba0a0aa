import type { AnyStateMachine } from "xstate";
import { ingredientsOf, isMachine } from "../machine/xstate/implementations.ts";
import { isObject, isPlain } from "../values/entries.ts";
import { hashText } from "../values/hash.ts";
import type { EventSource } from "./sources.ts";

const hashes = new WeakMap<object, number>();

/** What an object is made of. A schema is its definition, without what it caches as it parses. */
function partsOf(value: object): unknown {
  if (isMachine(value)) return ingredientsOf(value);
  const { _zod, _def } = value as { _zod?: { def: object }; _def?: object };
  const definition = _zod?.def ?? _def;
  if (isObject(definition)) {
    return Object.entries(Object.getOwnPropertyDescriptors(definition))
      .filter(([key, { get }]) => !key.startsWith("_") && (!get || key === "shape"))
      .map(([key]) => [key, definition[key]]);
  }
  if (typeof value === "function") return [String(value), { ...(value as object) }];
  if (value instanceof Map || value instanceof Set) return [...value];
  if (value instanceof RegExp || value instanceof Date) return String(value);
  // A Drizzle table goes by its name, and any other instance by its class.
  return (value as Record<symbol, unknown>)[Symbol.for("drizzle:Name")] ?? value.constructor?.name;
}

function describe(value: unknown, ancestors: unknown[]): string {
  if (typeof value === "string") return JSON.stringify(value);
  if (!isObject(value) && typeof value !== "function") return String(value);
  if (ancestors.includes(value)) return "cycle";
  const inner = [...ancestors, value];
  if (Array.isArray(value)) return `[${value.map((item) => describe(item, inner))}]`;
  if (isPlain(value) && !("_zod" in value)) return describe(Object.entries(value), inner);
  const hash = hashes.get(value) ?? hashText(describe(partsOf(value), inner));
  // Inside a recursive schema a part's description depends on where the walk began, so only whole ones are kept.
  if (ancestors.length === 0) hashes.set(value, hash);
  return `#${hash}`;
}

/** A hash of the machine's definition and its sources' declarations. It can't see what a closure has captured. */
export function reducerHash(machine: AnyStateMachine, sources: readonly EventSource[]): number {
  const parts = [machine, ...sources.flatMap((source) => Object.values(source))];
  return hashText(parts.map((part) => describe(part, [])).join());
}
