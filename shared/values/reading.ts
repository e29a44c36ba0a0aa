// An app may change any object in place, so to know that a large value is as it was, all of it must be looked at.
// A reading makes that cheap. It has what one object held when it was kept, in a form that can be compared with the
// object without allocating, and while it holds, its kept form is used again.
import type { Container } from "./entries.ts";

/** How a reading is compared with its object. One that is `fixed` has nothing to compare, and one that is `void` never holds. */
export type ReadingKind = "fields" | "list" | "set" | "map" | "date" | "fixed" | "void";

/** A scalar as it is, or the reading of an object. */
export type ReadPart = unknown;

const NONE: never[] = [];

export function isReading(part: ReadPart): part is Reading {
  return typeof part === "object" && part !== null;
}

export function liveOf(part: ReadPart): unknown {
  return isReading(part) ? part.live : part;
}

export class Reading {
  /** What it counts against the limits, with all that it holds. */
  size = 0;
  keys: string[] | undefined;
  /** Its class. `constructor` is the cheapest way to see that it has been given another. */
  madeBy: unknown;
  /** The last look that found it to hold. */
  private heldAt = -1;

  constructor(
    readonly live: unknown,
    public kept: unknown,
    public kind: ReadingKind = "void",
    /** Its fields in the order of `keys`, its items, or a date's time. */
    readonly parts: ReadPart[] = NONE,
  ) {}

  /**
   * Whether the object, and all that it holds, would be kept as it was. `look` numbers a time during which the app
   * doesn't run, so that nothing is compared twice in it.
   */
  holds(look: number): boolean {
    if (this.heldAt === look) return true;
    try {
      const isSame = this.kind === "fields" ? this.hasSameFields(look) : this.hasSameContent(look);
      if (isSame && (this.live as object).constructor === this.madeBy) {
        this.heldAt = look;
        return true;
      }
    } catch {
      // It can't be read any more, as when a proxy is revoked.
    }
    this.kind = "void";
    return false;
  }

  private hasSameFields(look: number): boolean {
    const { parts } = this;
    const keys = this.keys as string[];
    const live = this.live as Container;
    let index = 0;
    for (const key in live) {
      // biome-ignore lint/suspicious/noPrototypeBuiltins: in a `for in`, V8 makes only this form of the test free.
      if (!Object.prototype.hasOwnProperty.call(live, key)) continue;
      if (index === keys.length || key !== keys[index]) return false;
      const value = live[key];
      const part = parts[index++];
      if (!Object.is(value, part) && !isHeldReading(part, value, look)) return false;
    }
    return index === keys.length;
  }

  private hasSameContent(look: number): boolean {
    const { kind, live, parts } = this;
    if (kind === "fixed" || kind === "void") return kind === "fixed";
    if (kind === "list") return areSame(live as unknown[], parts, look);
    if (kind === "date") return Object.is(Date.prototype.getTime.call(live), parts[0]);
    const items = kind === "set" ? Array.from(live as Set<unknown>) : pairsOf(live as Map<unknown, unknown>, parts);
    return areSame(items, parts, look);
  }
}

/** Whether the part is a reading of this very object, and holds. */
export function isHeldReading(part: ReadPart, live: unknown, look: number): part is Reading {
  return isReading(part) && Object.is(part.live, live) && part.holds(look);
}

function areSame(items: ArrayLike<unknown>, parts: ReadPart[], look: number): boolean {
  if (items.length !== parts.length) return false;
  for (let index = 0; index < parts.length; index++) {
    const part = parts[index];
    if (isReading(part) ? !isHeldReading(part, items[index], look) : !Object.is(part, items[index])) return false;
  }
  return true;
}

/** A Map's entries. It makes new pairs each time, so where an earlier part's pair is equal, that one is given. */
export function pairsOf(map: Map<unknown, unknown>, earlier: ReadPart[] = NONE): unknown[] {
  const pairs: unknown[] = [];
  for (const pair of map) {
    const old = liveOf(earlier[pairs.length]);
    const isEqual = Array.isArray(old) && old.length === 2 && old[0] === pair[0] && Object.is(old[1], pair[1]);
    pairs.push(isEqual ? old : pair);
  }
  return pairs;
}
