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

/**
 * `deepEqual` for two values that were equal a step earlier, as `earlierA` and `earlierB`. Lists and plain objects that
 * both have kept since are not looked at, so comparing a growing value at each step stays quick.
 */
export function stayEqual(a: unknown, b: unknown, earlierA: unknown, earlierB: unknown, depth = 0): boolean {
  if (!isBare(a) || !isBare(b)) return deepEqual(a, b);
  if (a === earlierA && b === earlierB) return true;
  if (depth > SUSPECT_DEPTH || !isBare(earlierA) || !isBare(earlierB)) return deepEqual(a, b);
  return partsStayEqual(a, b, earlierA, earlierB, depth + 1);
}

function partsStayEqual(a: Container, b: Container, earlierA: Container, earlierB: Container, depth: number): boolean {
  if (Array.isArray(a) || Array.isArray(b)) {
    if (!Array.isArray(a) || !Array.isArray(b) || a.length !== b.length) return false;
    for (let index = 0; index < a.length; index++) {
      if (!stayEqual(a[index], b[index], earlierA[index], earlierB[index], depth)) return false;
    }
    return true;
  }
  const keys = Object.keys(a);
  const stays = (key: string): boolean =>
    Object.hasOwn(b, key) && stayEqual(a[key], b[key], earlierA[key], earlierB[key], depth);
  return keys.length === Object.keys(b).length && keys.every(stays);
}

/** An instance of a class may have changed in place. This is asked of each item, and is quicker than `isPlain`. */
function isBare(value: unknown): value is Container {
  return isObject(value) && (value.constructor === Object || Array.isArray(value));
}

function isSpecial(value: Container): boolean {
  if (value.constructor === Object) return false;
  return isLeaf(value) || [Map, Set, Error].some((kind) => value instanceof kind);
}
