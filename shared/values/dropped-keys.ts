import { ABSENT, type Container, entriesOf, isPlain, type Path, valueAt } from "./entries.ts";
import { deepEqual } from "./equal.ts";
import type { Schema } from "./schema.ts";

/** No field's schema makes use of this. */
const USELESS = Symbol("useless");

/** The paths of the keys that `given` has and `kept` lacks. */
function missingKeys(given: unknown, kept: unknown, path: Path): Path[] {
  const areAlike = (isPlain(given) && isPlain(kept)) || (Array.isArray(given) && Array.isArray(kept));
  if (!areAlike) return [];
  return entriesOf(given).flatMap(([key, value]) => {
    const keptValue = valueAt(kept, [key]);
    if (keptValue !== ABSENT) return missingKeys(value, keptValue, [...path, key]);
    return typeof key === "string" && value !== undefined ? [[...path, key]] : [];
  });
}

function withValueAt(root: unknown, [key, ...rest]: Path, value: unknown): unknown {
  if (key === undefined) return value;
  const child = withValueAt(valueAt(root, [key]), rest, value);
  return Array.isArray(root) ? root.with(key as number, child) : { ...(root as Container), [key]: child };
}

/**
 * The keys that a schema accepts and then throws away. A transform also makes keys vanish, so one counts only where
 * any other value in its place would do as well.
 */
export function droppedKeys(schema: Schema, value: unknown): Path[] {
  const resultOf = (given: unknown): unknown => {
    const parsed = schema.safeParse(given);
    return parsed.success ? parsed.data : ABSENT;
  };
  const kept = resultOf(value);
  return missingKeys(value, kept, []).filter((path) => {
    const other = resultOf(withValueAt(value, path, USELESS));
    // A default such as a random id makes every result differ.
    return other !== ABSENT && (deepEqual(other, kept) || !deepEqual(resultOf(value), kept));
  });
}
