// A fold never changes an object that it has handed out, so what two contexts share needs no second look. That keeps
// a list that grows with every row cheap. Only a class instance may change in place.

import { type Container, isObject, isPlain } from "../../values/entries.ts";
import { KeptSeries, keep } from "../../values/kept.ts";
import { isActorRef } from "../../values/kinds.ts";

/** Deeper parts are kept afresh, which also ends a cycle. */
const DEEPEST = 8;

/** A value, and its tagged copy. */
interface KeptPair {
  live: unknown;
  kept: unknown;
}

/** An object that is kept as its fields. One with a single field could be mistaken for a tag. */
function isFields(value: unknown): value is Container {
  if (!isPlain(value) || isActorRef(value)) return false;
  const keys = Object.keys(value);
  if (keys.length === 1 && keys[0].startsWith("$")) return false;
  return keys.every((key) => "value" in (Object.getOwnPropertyDescriptor(value, key) as PropertyDescriptor));
}

/** Keeps one fold's contexts in turn. */
export class FoldedContexts {
  private last: KeptPair | undefined;
  /** Takes over once an instance is met. */
  private closeLook: KeptSeries | undefined;

  /** Those that `isFields` has passed, or would. */
  private readonly knownFields = new WeakSet<object>();

  keep(live: unknown): unknown {
    if (this.closeLook) return this.closeLook.keep(live);
    const kept = this.last ? this.keepAfter(this.last.live, this.last.kept, live, 0) : this.keepAfresh(live);
    this.last = { live, kept };
    return kept;
  }

  private keepAfresh(live: unknown): unknown {
    const kept = keep(live);
    if (typeof live === "object" && JSON.stringify(kept).includes('"$instance"')) this.closeLook ??= new KeptSeries();
    return kept;
  }

  private keepAfter(old: unknown, kept: unknown, live: unknown, depth: number): unknown {
    if (Object.is(old, live)) return kept;
    if (depth >= DEEPEST) return this.keepAfresh(live);
    if (Array.isArray(old) && Array.isArray(live) && Array.isArray(kept)) return this.keepList(old, kept, live, depth);
    if (!this.isFields(old) || !this.isFields(live) || !this.isFields(kept)) return this.keepAfresh(live);
    const fields = this.keepFields(old, kept, live, depth);
    this.knownFields.add(fields);
    return fields;
  }

  private isFields(value: unknown): value is Container {
    if (!isObject(value) || !(this.knownFields.has(value) || isFields(value))) return false;
    this.knownFields.add(value);
    return true;
  }

  private keepFields(old: Container, kept: Container, live: Container, depth: number): Container {
    const fields = { ...live };
    for (const key of Object.keys(fields)) {
      const value = fields[key];
      const isKnown = Object.hasOwn(old, key);
      const keptValue = isKnown ? this.keepAfter(old[key], kept[key], value, depth + 1) : this.keepAfresh(value);
      if (keptValue !== value) fields[key] = keptValue;
    }
    return fields;
  }

  private keepList(old: unknown[], kept: unknown[], live: unknown[], depth: number): unknown[] {
    const shorter = Math.min(old.length, live.length);
    let head = 0;
    while (head < shorter && Object.is(old[head], live[head])) head++;
    let tail = 0;
    while (head + tail < shorter && Object.is(old[old.length - 1 - tail], live[live.length - 1 - tail])) tail++;
    const middle = Array.from(live.slice(head, live.length - tail), (item, offset) =>
      old.length === live.length
        ? this.keepAfter(old[head + offset], kept[head + offset], item, depth + 1)
        : this.keepAfresh(item),
    );
    // Each slice is a copy, which a list that only grows is spared.
    const start = head === kept.length ? kept : kept.slice(0, head);
    return start.concat(middle, kept.slice(old.length - tail));
  }
}
