import { contentOf, setContent, shallowCopy } from "./content.ts";
import { type Container, isObject } from "./entries.ts";
import { addToGroup, remembered } from "./groups.ts";
import { hidesState } from "./hidden-state.ts";

/** Copies the objects under `root` that pass `shouldCopy`, and keeps their aliasing. */
function copyWhere<Value>(root: Value, shouldCopy: (object: object) => boolean): Value {
  const copies = new Map<object, object>();
  const copyOf = (value: unknown): unknown =>
    isObject(value) && shouldCopy(value) ? remembered(copies, value, () => shallowCopy(value)) : value;
  const result = copyOf(root) as Value;
  // The map grows as it is read.
  for (const copy of copies.values()) {
    if (!ArrayBuffer.isView(copy)) setContent(copy, (contentOf(copy) as unknown[]).map(copyOf));
  }
  return result;
}

/** Keeps the aliasing of what it copies. A value that hides state is shared with the copy. */
export function deepCopy<Value>(value: Value): Value {
  return copyWhere(value, (object) => !hidesState(object));
}

/** Deeper than this, a value may be part of a cycle. */
export const DEEPEST_TREE = 64;

export class TooDeep {}

function copyTree(value: object, depth: number): unknown {
  if (depth > DEEPEST_TREE) throw new TooDeep();
  if (Array.isArray(value)) return value.map((item) => (isObject(item) ? copyTree(item, depth + 1) : item));
  if (value.constructor !== Object) return deepCopy(value);
  const copy: Container = { ...value };
  for (const key in copy) {
    const field = copy[key];
    if (isObject(field)) copy[key] = copyTree(field, depth + 1);
  }
  return copy;
}

/** A fast `deepCopy` for data such as a row's payload, in which aliasing and getters don't matter. */
export function copyData<Value>(value: Value): Value {
  try {
    return isObject(value) ? (copyTree(value, 0) as Value) : value;
  } catch (thrown) {
    if (thrown instanceof TooDeep) return deepCopy(value);
    throw thrown;
  }
}

/** Copies only these objects and those that lead to them, so that all the others keep their identity. */
export function copyAround<Value>(root: Value, objects: ReadonlySet<object>): Value {
  if (!isObject(root) || objects.size === 0) return root;
  const holders = new Map<object, object[]>([[root, []]]);
  for (const object of holders.keys()) {
    if (ArrayBuffer.isView(object) || hidesState(object)) continue;
    for (const value of contentOf(object) as unknown[]) if (isObject(value)) addToGroup(holders, value, object);
  }
  const leading = new Set(objects);
  for (const object of leading) {
    for (const holder of holders.get(object) ?? []) leading.add(holder);
  }
  return copyWhere(root, (object) => leading.has(object));
}
