import { type Container, isObject, type Path } from "./entries.ts";
import type { Patch } from "./patch.ts";

/** A shorter text is replaced whole. */
const LONG_TEXT = 64;
/** How many items in a row may have been added to the middle of a list, or removed from it, and still be noticed. */
const LOOKAHEAD = 64;
/** After this many changed items in a row, a list is taken to have changed all over. */
const MOST_MISSES = 8;

/** Whether two JSON values would be written alike, so the order of keys counts. */
export function sameJson(a: unknown, b: unknown): boolean {
  if (a === b) return true;
  if (!isObject(a) || !isObject(b)) return false;
  if (Array.isArray(a) || Array.isArray(b)) {
    if (!Array.isArray(a) || !Array.isArray(b) || a.length !== b.length) return false;
    for (let index = 0; index < a.length; index++) if (!sameJson(a[index], b[index])) return false;
    return true;
  }
  const keys = Object.keys(b);
  let index = 0;
  for (const key in a) if (key !== keys[index++] || !sameJson(a[key], b[key])) return false;
  return index === keys.length;
}

/** How many items at the start of two lists are the very same. Its loop stays tight, as it sees only lists. */
function sharedHead(old: unknown[], next: unknown[]): number {
  const shorter = Math.min(old.length, next.length);
  let head = 0;
  while (head < shorter && old[head] === next[head]) head++;
  return head;
}

/** How many items or characters the two have in common at the start, and then at the end. */
function commonEnds(old: ArrayLike<unknown>, next: ArrayLike<unknown>): { head: number; tail: number } {
  const shorter = Math.min(old.length, next.length);
  let head = Array.isArray(old) && Array.isArray(next) ? sharedHead(old, next) : 0;
  while (head < shorter && sameJson(old[head], next[head])) head++;
  let tail = 0;
  while (head + tail < shorter && sameJson(old[old.length - 1 - tail], next[next.length - 1 - tail])) tail++;
  return { head, tail };
}

function diffText(old: string, next: string, path: Path, patch: Patch): void {
  const { head, tail } = next.slice(0, old.length) === old ? { head: old.length, tail: 0 } : commonEnds(old, next);
  if (head + tail < LONG_TEXT) patch.push([path, next]);
  else patch.push([path, head, old.length - head - tail, next.slice(head, next.length - tail)]);
}

/** How far on from `start` the list goes on as `other` does from `at`. 0 if it doesn't. */
function distanceTo(list: unknown[], start: number, end: number, other: unknown[], at: number): number {
  for (let index = start + 1; index < Math.min(end, start + LOOKAHEAD + 1); index++) {
    if (!sameJson(list[index], other[at])) continue;
    const isLast = index + 1 === end || at + 1 === other.length;
    if (isLast || sameJson(list[index + 1], other[at + 1])) return index - start;
  }
  return 0;
}

function diffList(old: unknown[], next: unknown[], path: Path, patch: Patch): void {
  const { head, tail } = commonEnds(old, next);
  const oldEnd = old.length - tail;
  const nextEnd = next.length - tail;
  let from = head;
  let to = head;
  let misses = 0;
  while (from < oldEnd && to < nextEnd) {
    if (sameJson(old[from], next[to])) {
      from++;
      to++;
      misses = 0;
      continue;
    }
    if (misses >= MOST_MISSES && !isObject(next[to])) break;
    const removed = misses < MOST_MISSES ? distanceTo(old, from, oldEnd, next, to) : 0;
    const added = misses < MOST_MISSES ? distanceTo(next, to, nextEnd, old, from) : 0;
    if (removed > 0 && (added === 0 || removed <= added)) {
      patch.push([path, to, removed, []]);
      from += removed;
    } else if (added > 0) {
      patch.push([path, to, 0, next.slice(to, to + added)]);
      to += added;
    } else {
      diff(old[from++], next[to], path.concat(to++), patch);
      misses++;
    }
  }
  if (from < oldEnd || to < nextEnd) patch.push([path, to, oldEnd - from, next.slice(to, nextEnd)]);
}

/** Moves as few keys as will do, given that new ones were added last. */
function diffOrder(order: string[], wanted: string[], path: Path, patch: Patch): void {
  const start = wanted.findIndex((key, index) => key !== order[index]);
  if (start < 0) return;
  let end = wanted.length;
  for (let index = order.length - 1; index >= start; index--) if (order[index] === wanted[end - 1]) end--;
  patch.push([path, start, wanted.slice(start, end)]);
}

/** Removes the others. */
function remainingKeys(oldKeys: string[], next: Container, path: Path, patch: Patch): string[] {
  const remaining: string[] = [];
  for (const key of oldKeys) {
    if (Object.hasOwn(next, key)) remaining.push(key);
    else patch.push([path.concat(key)]);
  }
  return remaining;
}

function diffObject(old: Container, next: Container, path: Path, patch: Patch): void {
  const oldKeys = Object.keys(old);
  const keys = Object.keys(next);
  const hasSameKeys = sameJson(oldKeys, keys);
  const order = hasSameKeys ? keys : remainingKeys(oldKeys, next, path, patch);
  for (let index = 0; index < keys.length; index++) {
    const key = keys[index];
    if (!hasSameKeys && !Object.hasOwn(old, key)) {
      order.push(key);
      patch.push([path.concat(key), next[key]]);
    } else if (old[key] !== next[key]) {
      diff(old[key], next[key], path.concat(key), patch);
    }
  }
  if (!hasSameKeys) diffOrder(order, keys, path, patch);
}

function diff(old: unknown, next: unknown, path: Path, patch: Patch): void {
  if (old === next) return;
  if (typeof old === "string" && typeof next === "string") diffText(old, next, path, patch);
  else if (!isObject(old) || !isObject(next) || Array.isArray(old) !== Array.isArray(next)) patch.push([path, next]);
  else if (Array.isArray(old)) diffList(old, next as unknown as unknown[], path, patch);
  else diffObject(old, next, path, patch);
}

/** The patch that makes `next` of `old`, both JSON. Its size follows what changed. It is empty where nothing did. */
export function patchBetween(old: unknown, next: unknown): Patch {
  const patch: Patch = [];
  diff(old, next, [], patch);
  return patch;
}
