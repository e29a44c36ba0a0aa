import { ABSENT, type Container, entriesOf, isLeaf, isObject, isPlain, type Key, type Path } from "./entries.ts";
import { deepEqual } from "./equal.ts";

/** A side that lacks the path holds `ABSENT`. */
export interface Difference {
  path: Path;
  a: unknown;
  b: unknown;
}

/** Bytes differ as a whole. One at a time, they could spell out a secret that no mask would know. */
function isBytes(value: Container): boolean {
  return value instanceof Uint8Array || (value.type === "Buffer" && Array.isArray(value.data));
}

function alike(a: unknown, b: unknown): boolean {
  if (!isObject(a) || !isObject(b) || isLeaf(a) || isBytes(a)) return false;
  return isPlain(a) ? isPlain(b) : (a as object).constructor?.name === b.constructor?.name;
}

/** The deepest paths at which two values differ, up to `most`. */
export function differences(left: unknown, right: unknown, most = Number.POSITIVE_INFINITY): Difference[] {
  const found: Difference[] = [];
  const ancestors: unknown[] = [];

  function compare(a: unknown, b: unknown, parent: Path, key?: Key): void {
    if (a === b || found.length >= most) return;
    const path = key === undefined ? parent : [...parent, key];
    if (!alike(a, b)) {
      if (!deepEqual(a, b)) found.push({ path, a, b });
      return;
    }
    if (ancestors.includes(a)) return;
    ancestors.push(a);
    if (Array.isArray(a) && Array.isArray(b)) {
      for (let index = 0; index < Math.max(a.length, b.length); index++) {
        compare(index < a.length ? a[index] : ABSENT, index < b.length ? b[index] : ABSENT, path, index);
      }
    } else {
      const rest = new Map(entriesOf(b));
      for (const [name, child] of entriesOf(a)) {
        compare(child, rest.has(name) ? rest.get(name) : ABSENT, path, name);
        rest.delete(name);
      }
      for (const [name, child] of rest) compare(ABSENT, child, path, name);
    }
    ancestors.pop();
  }

  compare(left, right, []);
  return found;
}
