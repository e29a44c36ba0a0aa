import { type Container, entriesOf, isLeaf, isObject } from "./entries.ts";

/** From this depth on, pairs are remembered, so that a cycle ends. */
const SUSPECT_DEPTH = 4;

/** Equal by content, whatever the order of an object's keys. Functions are equal by their text. */
export function deepEqual(a: unknown, b: unknown, depth = 0, pairs?: Map<unknown, Set<unknown>>): boolean {
  if (a === b) return true;
  if (!isObject(a) || !isObject(b)) {
    return typeof a === "function" && typeof b === "function" ? String(a) === String(b) : Object.is(a, b);
  }
  const met = depth === SUSPECT_DEPTH ? new Map<unknown, Set<unknown>>() : pairs;
  if (met) {
    if (met.get(a)?.has(b)) return true;
    met.set(a, (met.get(a) ?? new Set()).add(b));
  }
  const equal = (left: unknown, right: unknown): boolean => left === right || deepEqual(left, right, depth + 1, met);
  if (Array.isArray(a) || Array.isArray(b)) {
    if (!Array.isArray(a) || !Array.isArray(b) || a.length !== b.length) return false;
    for (let index = a.length - 1; index >= 0; index--) if (!equal(a[index], b[index])) return false;
    return true;
  }
  if (isSpecial(a) || isSpecial(b)) {
    if (a.constructor?.name !== b.constructor?.name) return false;
    if (a instanceof Date) return Object.is(a.getTime(), (b as unknown as Date).getTime());
    return isLeaf(a) ? String(a) === String(b) : equal(entriesOf(a), entriesOf(b));
  }
  const keys = Object.keys(a);
  return keys.length === Object.keys(b).length && keys.every((key) => Object.hasOwn(b, key) && equal(a[key], b[key]));
}

function isSpecial(value: Container): boolean {
  if (value.constructor === Object) return false;
  return isLeaf(value) || [Map, Set, Error].some((kind) => value instanceof kind);
}
