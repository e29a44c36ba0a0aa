import { deepCopy } from "../../values/copy.ts";
import type { Difference } from "../../values/differences.ts";
import { ABSENT, type Container, isObject, isPlain, type Key, type Path } from "../../values/entries.ts";
import { deepEqual } from "../../values/equal.ts";
import { ActorLink, isLookalike, keep, Unkept } from "../../values/kept.ts";
import { isActorRef } from "../../values/kinds.ts";

/** One value as today's code has it, and as it was recorded. */
export interface Sides {
  replayed: unknown;
  recorded: unknown;
}

export interface Reconciled {
  /** Today's value wherever it equals the record, as only that has its methods, and the record's elsewhere. */
  value: unknown;
  /** `a` is the record's value, and `b` today's. */
  differences: Difference[];
}

const UNKNOWN: Sides = { replayed: ABSENT, recorded: ABSENT };
/** Deeper than any value is kept, so only a cycle gets here. */
const DEEPEST = 200;

function fieldOf(holder: unknown, key: Key): unknown {
  return isObject(holder) && Object.hasOwn(holder, key) ? holder[key] : ABSENT;
}

/** A bundler renames a class that refers to itself to `_Cart`, and one whose name is taken to `Cart2`. */
function writtenClassName(instance: object): string {
  return String(instance.constructor?.name).replace(/^_+|\d+$/g, "");
}

function haveSameFields(replayed: unknown, recorded: unknown): boolean {
  if (Array.isArray(recorded)) return Array.isArray(replayed);
  if (isPlain(recorded)) return isPlain(replayed);
  const isInstance = isLookalike(recorded) && !(recorded instanceof Error) && isObject(replayed);
  return isInstance && writtenClassName(replayed) === writtenClassName(recorded as object);
}

/** `before` is the two a step earlier, when they were equal. What neither side has replaced since is not looked at. */
export function reconcile(now: Sides, before: Sides = UNKNOWN): Reconciled {
  const differences: Difference[] = [];

  function mergeFields(replayed: Container, recorded: Container, earlier: Sides, path: Path): unknown {
    const isList = Array.isArray(replayed) && Array.isArray(recorded);
    const keys: Iterable<Key> = isList
      ? (replayed.length > recorded.length ? replayed : recorded).keys()
      : new Set([...Object.keys(replayed), ...Object.keys(recorded)]);
    let merged = replayed;
    for (const key of keys) {
      const sides = { replayed: fieldOf(replayed, key), recorded: fieldOf(recorded, key) };
      const isUntouched =
        sides.replayed === fieldOf(earlier.replayed, key) && sides.recorded === fieldOf(earlier.recorded, key);
      if (isUntouched && sides.replayed !== ABSENT && sides.recorded !== ABSENT) continue;
      const earlierSides = { replayed: fieldOf(earlier.replayed, key), recorded: fieldOf(earlier.recorded, key) };
      const value = merge(sides, earlierSides, [...path, key]);
      if (value === sides.replayed) continue;
      // A copy of a class instance would lose its private fields.
      if (merged === replayed && (isList || isPlain(replayed)))
        merged = (isList ? replayed.slice() : { ...replayed }) as Container;
      if (value === ABSENT) Reflect.deleteProperty(merged, key);
      else Reflect.defineProperty(merged, key, { value, enumerable: true, writable: true, configurable: true });
    }
    if (isList && merged !== replayed) merged.length = recorded.length;
    return merged;
  }

  function merge({ replayed, recorded }: Sides, earlier: Sides, path: Path): unknown {
    if (Object.is(replayed, recorded) || path.length > DEEPEST) return replayed;
    if (recorded instanceof Unkept && replayed !== ABSENT) return replayed;
    if (recorded instanceof ActorLink && isObject(replayed) && isActorRef(replayed)) return recorded;
    if (haveSameFields(replayed, recorded))
      return mergeFields(replayed as Container, recorded as Container, earlier, path);
    if (isObject(replayed) && isObject(recorded) && deepEqual(keep(replayed), keep(recorded))) return replayed;
    differences.push({ path, a: recorded, b: replayed });
    return deepCopy(recorded);
  }

  return { value: merge(now, before, []), differences };
}
