// Cuts a JSON value down to a number of bytes, and marks each place where something is left out:
//
//   a text      { "$text": "its start", "$cut": { "cursor": "…", "left": 9000 } }
//   a list      [1, 2, { "$cut": { … } }]
//   an object   { "a": 1, "$cut": { … } }
//
// An object with a very long key, or with one that would pass for a mark, becomes { "$pairs": [[key, value]] }.
import { type Container, isObject } from "../../values/entries.ts";

/** Gives what a cut left out, as the same kind of value, and itself cut to fit. */
export type Rest = () => unknown;

/** What is still to be shown of a list, or of an object's values. */
interface Items {
  items: unknown[];
  keys?: string[];
  from: number;
}

/** Enough for a value of which only the mark is shown, with a cursor of up to 20 characters. */
const MARK_BYTES = 72;
const LONGEST_KEY = 200;
const DEEPEST = 40;
/** An object with no more keys than this shows them all, if it can. */
const FEW_KEYS = 24;
/** Of many items, it is better to show a few well. Each gets this much before the next gets any. */
const ITEM_BYTES = 2000;

/** Of its JSON, in UTF-8. */
function bytesOf(scalar: unknown): number {
  const json = JSON.stringify(scalar);
  return /^[ -~]*$/.test(json) ? json.length : new TextEncoder().encode(json).length;
}

function needsPairs(keys: string[]): boolean {
  return keys.some((key) => key.length > LONGEST_KEY || key === "$cut" || key === "$pairs");
}

/** The size of the value's JSON. Infinity where that is more than `most`, or the value can't be shown as it is. */
function sizeWithin(value: unknown, most: number, depth: number): number {
  const tooLarge = Number.POSITIVE_INFINITY;
  if (typeof value === "string" && value.length > most) return tooLarge;
  let size = isObject(value) ? 2 : bytesOf(value);
  if (isObject(value)) {
    const keys = Array.isArray(value) ? undefined : Object.keys(value);
    if (depth >= DEEPEST || (keys && needsPairs(keys))) return tooLarge;
    for (const key of keys ?? (value as unknown as unknown[]).keys()) {
      size += keys ? bytesOf(key) + 2 : 1;
      size += sizeWithin(value[key], most - size, depth + 1);
      if (size > most) break;
    }
  }
  return size > most ? tooLarge : size;
}

/** Divides the room, so that the small get all that they need and the large the same. */
function shares(sizes: number[], room: number): number[] {
  const smallestFirst = [...sizes.keys()].sort((a, b) => Math.min(sizes[a], room) - Math.min(sizes[b], room));
  const given: number[] = [];
  let left = room;
  for (const [served, index] of smallestFirst.entries()) {
    given[index] = Math.min(sizes[index], Math.floor(left / (sizes.length - served)));
    left -= given[index];
  }
  return given;
}

/** The JSON of the result has at most `bytes`, which must be a few thousand. `hold` keeps a rest, and gives its cursor. */
export function cutToFit(root: unknown, bytes: number, hold: (rest: Rest) => string): unknown {
  const mark = (left: number, rest: Rest): Container => ({ $cut: { cursor: hold(rest), left } });

  function cutText(text: string, room: number): unknown {
    const textRoom = room - MARK_BYTES;
    let start = text.slice(0, textRoom);
    while (start !== "" && bytesOf(start) > textRoom) {
      start = start.slice(0, Math.floor((start.length * textRoom) / bytesOf(start)));
    }
    // Half a character is no use.
    start = start.replace(/[\ud800-\udbff]$/, "");
    return { $text: start, ...mark(text.length - start.length, () => cut(text.slice(start.length), bytes, 0)) };
  }

  /** As many items from `from` on as there is room for. */
  function leading({ items, keys, from }: Items, room: number, depth: number): unknown[] {
    const least = keys && keys.length <= FEW_KEYS ? MARK_BYTES : ITEM_BYTES;
    const sizes: number[] = [];
    let forItems = room - MARK_BYTES;
    let promised = 0;
    for (let index = from; index < items.length && depth < DEEPEST; index++) {
      const roomWithIt = forItems - (keys ? bytesOf(keys[index]) + 2 : 1);
      const size = sizeWithin(items[index], room, depth + 1);
      const isSqueezedIn = index === from && roomWithIt < least;
      promised += Math.min(size, isSqueezedIn ? MARK_BYTES : least);
      if (promised > roomWithIt) break;
      forItems = roomWithIt;
      sizes.push(size);
    }
    return shares(sizes, forItems).map((share, index) => cut(items[from + index], share, depth + 1));
  }

  function cutItems(all: Items, room: number, depth: number): unknown {
    const { items, keys, from } = all;
    const shown = leading(all, room, depth);
    const next = from + shown.length;
    const rest = (): unknown => cutItems({ items, keys, from: next }, bytes, 0);
    const marks = next < items.length ? [mark(items.length - next, rest)] : [];
    if (!keys) return [...shown, ...marks];
    return { ...Object.fromEntries(shown.map((value, index) => [keys[from + index], value])), ...marks[0] };
  }

  function cutObject(object: Container, room: number, depth: number): unknown {
    const keys = Object.keys(object);
    if (!needsPairs(keys)) return cutItems({ items: Object.values(object), keys, from: 0 }, room, depth);
    const listRoom = room - '{"$pairs":}'.length;
    if (listRoom < MARK_BYTES) return mark(keys.length, () => cutObject(object, bytes, 0));
    return { $pairs: cutItems({ items: Object.entries(object), from: 0 }, listRoom, depth) };
  }

  function cut(value: unknown, room: number, depth: number): unknown {
    if (sizeWithin(value, room, depth) <= room) return value;
    if (typeof value === "string") return cutText(value, room);
    if (Array.isArray(value)) return cutItems({ items: value, from: 0 }, room, depth);
    return cutObject(value as Container, room, depth);
  }

  return cut(root, bytes, 0);
}
