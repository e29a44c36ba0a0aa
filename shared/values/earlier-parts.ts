import { isObject } from "./entries.ts";
import { liveOf, type Reading, type ReadPart } from "./reading.ts";

/** How far to either side a part that has moved is looked for. */
const NEARBY = 8;
/** After this many that weren't nearby, an index of all the parts is worth making. */
const MOST_MISSES = 8;

/** Finds what an object held before: a field by its key, and an item of a list by the item itself. */
export class EarlierParts {
  /** The position of the part that is expected next. */
  next = 0;
  private misses = 0;
  private positions: Map<unknown, number> | undefined;

  constructor(readonly reading: Reading) {}

  /** To be asked for each key or item in turn. For a new one, it gives the part whose place that has taken. */
  find(name: unknown): ReadPart {
    if (!Object.is(this.nameAt(this.next), name)) this.next = this.search(name) ?? this.next;
    const { parts } = this.reading;
    return this.next < parts.length ? parts[this.next++] : undefined;
  }

  private nameAt(index: number): unknown {
    const { keys, parts } = this.reading;
    if (index >= parts.length) return undefined;
    return keys ? keys[index] : liveOf(parts[index]);
  }

  private search(name: unknown): number | undefined {
    const { keys, parts } = this.reading;
    if (!keys && !isObject(name)) return undefined;
    if (this.misses < MOST_MISSES) {
      const end = Math.min(parts.length, this.next + NEARBY);
      for (let index = Math.max(0, this.next - NEARBY); index < end; index++) {
        if (this.nameAt(index) === name) return index;
      }
      this.misses++;
      return undefined;
    }
    this.positions ??= new Map(parts.map((_, index) => [this.nameAt(index), index]));
    return this.positions.get(name);
  }
}
