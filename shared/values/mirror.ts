import { DEEPEST_TREE, deepCopy, TooDeep } from "./copy.ts";
import { type Container, isObject } from "./entries.ts";
import { deepEqual } from "./equal.ts";
import { hidesState } from "./hidden-state.ts";

function mirrorList(list: unknown[], earlier: unknown, depth: number): unknown[] {
  const old = Array.isArray(earlier) ? earlier : undefined;
  let copy = old?.length === list.length ? undefined : (old?.slice(0, list.length) ?? []);
  for (let index = 0; index < list.length; index++) {
    const item = mirrorTree(list[index], old?.[index], depth);
    if (Object.is(item, old?.[index]) && index < (old?.length ?? 0)) continue;
    copy ??= (old as unknown[]).slice();
    copy[index] = item;
  }
  return copy ?? (old as unknown[]);
}

/** The keys' order counts, as code that changes an object in place may go by it. */
function holdsSame(fields: Container, old: Container): boolean {
  const oldKeys = Object.keys(old);
  let count = 0;
  for (const key in fields) {
    if (key !== oldKeys[count++] || !Object.is(fields[key], old[key])) return false;
  }
  return count === oldKeys.length;
}

function mirrorFields(fields: Container, earlier: unknown, depth: number): Container {
  const old = isObject(earlier) && earlier.constructor === Object ? earlier : undefined;
  // Most objects hold only plain values, and are as they were.
  if (old && holdsSame(fields, old)) return old;
  const copy = { ...fields };
  for (const key in copy) copy[key] = mirrorTree(copy[key], old?.[key], depth);
  return old && holdsSame(copy, old) ? old : copy;
}

function mirrorWhole(value: unknown, earlier: unknown): unknown {
  return deepEqual(value, earlier) ? earlier : deepCopy(value);
}

function mirrorTree(value: unknown, earlier: unknown, depth: number): unknown {
  if (!isObject(value)) return value;
  if (depth > DEEPEST_TREE) throw new TooDeep();
  if (value.constructor === Object) return mirrorFields(value, earlier, depth + 1);
  if (hidesState(value)) return value;
  return Array.isArray(value) ? mirrorList(value, earlier, depth + 1) : mirrorWhole(value, earlier);
}

/**
 * A copy of a value that goes on changing in place. `earlier` is an earlier such copy, and each of its parts that is
 * still true is used again. So identity tells what has changed.
 */
export function mirrorOf<Value>(value: Value, earlier?: Value): Value {
  try {
    return mirrorTree(value, earlier, 0) as Value;
  } catch (thrown) {
    if (thrown instanceof TooDeep) return mirrorWhole(value, earlier) as Value;
    throw thrown;
  }
}
