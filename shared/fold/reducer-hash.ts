import type { AnyStateMachine } from "xstate";
import { ingredientsOf, isMachine } from "../machine/xstate/implementations.ts";
import { type Container, isObject, isPlain } from "../values/entries.ts";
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

function describeEntries(value: Container, ancestors: unknown[]): string {
  let text = Array.isArray(value) ? "[" : "{";
  ancestors.push(value);
  for (const key of Object.keys(value)) text += `${key.length}:${key}=${describe(value[key], ancestors)},`;
  ancestors.pop();
  return `${text}}`;
}

function describe(value: unknown, ancestors: unknown[]): string {
  if (typeof value === "string") return `${value.length}"${value}`;
  if (!isObject(value) && typeof value !== "function") return String(value);
  if (ancestors.includes(value)) return "cycle";
  if (Array.isArray(value) || (isPlain(value) && !("_zod" in value)))
    return describeEntries(value as Container, ancestors);
  const known = hashes.get(value);
  if (known !== undefined) return `#${known}`;
  const hash = hashText(describe(partsOf(value), [...ancestors, value]));
  // Inside a recursive schema a part's description depends on where the walk began, so only whole ones are kept.
  if (ancestors.length === 0) hashes.set(value, hash);
  return `#${hash}`;
}

/** A hash of the machine's definition and its sources' declarations. It can't see what a closure has captured. */
export function reducerHash(machine: AnyStateMachine, sources: readonly EventSource[]): number {
  let text = describe(machine, []);
  for (const source of sources) {
    for (const part of Object.values(source)) text += `,${describe(part, [])}`;
  }
  return hashText(text);
}
