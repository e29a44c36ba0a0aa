import type { Container, Path } from "./entries.ts";

/**
 * One change to a JSON value: a key removed, a value set, some of an object's keys moved to a position, or a part of a
 * list or a text replaced.
 */
export type PatchStep =
  | [path: Path]
  | [path: Path, value: unknown]
  | [path: Path, position: number, keys: string[]]
  | [path: Path, start: number, count: number, inserted: unknown[] | string];

export type Patch = PatchStep[];

function spliced(old: unknown, start: number, count: number, inserted: unknown[] | string): unknown {
  if (typeof old === "string") return old.slice(0, start) + inserted + old.slice(start + count);
  const list = old as unknown[];
  return list.slice(0, start).concat(inserted, list.slice(start + count));
}

function reordered(old: Container, position: number, keys: string[]): Container {
  const moved = new Set(keys);
  const others = Object.keys(old).filter((key) => !moved.has(key));
  const order = spliced(others, position, 0, keys) as string[];
  return Object.fromEntries(order.map((key) => [key, old[key]]));
}

/** The value after the patch. It shares its unchanged parts with `value`, which stays as it is. */
export function applyPatch(value: unknown, patch: Patch): unknown {
  const copies = new Set<unknown>();

  function apply(old: unknown, step: PatchStep, depth: number): unknown {
    const [path] = step;
    if (depth === path.length) {
      if (step.length === 4) return spliced(old, step[1], step[2], step[3]);
      return step.length === 3 ? reordered(old as Container, step[1], step[2]) : step[1];
    }
    const copy = (copies.has(old) ? old : Array.isArray(old) ? old.slice() : { ...(old as Container) }) as Container;
    copies.add(copy);
    const key = path[depth];
    if (step.length === 1 && depth === path.length - 1) {
      delete copy[key];
      return copy;
    }
    const child = apply(copy[key], step, depth + 1);
    // Assigning to "__proto__" would set the prototype.
    if (key !== "__proto__") copy[key] = child;
    else Object.defineProperty(copy, key, { value: child, enumerable: true, writable: true, configurable: true });
    return copy;
  }

  return patch.reduce((current, step) => apply(current, step, 0), value);
}
