import { EarlierParts } from "./earlier-parts.ts";
import { type Container, formatPath, isObject, isPlain, type Key, type Path } from "./entries.ts";
import { tagOf } from "./json.ts";
import { asInstance, keptOf, rekept, stub, tooLarge } from "./kept-forms.ts";
import { classNameOf, errorBaseOf, isActorRef, isHandle, kindOf } from "./kinds.ts";
import { isHeldReading, isReading, pairsOf, Reading, type ReadingKind, type ReadPart } from "./reading.ts";
import { KEPT_TAGS } from "./revive.ts";
import { ActorLink, Unkept } from "./unkept.ts";

/** Past these, a part becomes a stub. Sizes count values, and 16 characters as one. docs/recording.md repeats them. */
const KEPT_LIMITS = {
  depth: 100,
  whole: 1_500_000,
  /** One field of a context, an event or an input. */
  field: 1_000_000,
  /** An instance of a class with all that it holds, which for a client or a store may be most of the program. */
  instance: 10_000,
  typedArray: 100_000,
} as const;

/** The address of an actor ref, where it belongs to the run. */
export type AddressOf = (actor: object) => string | undefined;

const TOO_LARGE = Symbol("too large");

const { __lookupGetter__: getterOf } = Object.prototype as { __lookupGetter__(this: object, key: string): unknown };

const isTagLike = (key: string): boolean => key[0] === "$";

/** One walk over one value. An `earlier` is what an earlier walk read in the same place, and is used where it holds. */
export class Keeper {
  private readonly path: Path = [];
  private readonly ancestors: unknown[] = [];
  private room: number = KEPT_LIMITS.whole;
  private isInInstance = false;
  private oversized: Set<object> | undefined;

  constructor(
    private readonly addressOf: AddressOf | undefined,
    private readonly look: number,
    /** A key of the outermost object that is left out. */
    private readonly omitted?: string,
  ) {}

  whole(value: unknown, earlier?: ReadPart): ReadPart {
    return this.within(KEPT_LIMITS.whole, value, () => this.value(value, earlier));
  }

  /** Keeps the item in at most `size`, or else as a stub. */
  private within(size: number, item: unknown, convert: () => ReadPart): ReadPart {
    const { path, ancestors, isInInstance } = this;
    const pathLength = path.length;
    const depth = ancestors.length;
    const reserved = Math.max(0, this.room - size);
    this.room -= reserved;
    try {
      return convert();
    } catch (thrown) {
      path.length = pathLength;
      ancestors.length = depth;
      if (thrown !== TOO_LARGE) return new Reading(item, stub("unreadable value"));
      if (isObject(item)) this.oversized = (this.oversized ?? new Set()).add(item);
      return new Reading(item, tooLarge(item));
    } finally {
      this.room += reserved;
      this.isInInstance = isInInstance;
    }
  }

  private spend(size: number): void {
    if (size > this.room) throw TOO_LARGE;
    this.room -= size;
  }

  private value(item: unknown, earlier?: ReadPart): ReadPart {
    if (typeof item === "string") this.spend(item.length >> 4);
    if (!isObject(item)) return item;
    if (this.takeOver(item, earlier)) return earlier;
    return this.object(item, isReading(earlier) ? earlier : undefined);
  }

  private takeOver(item: unknown, earlier: ReadPart): earlier is Reading {
    if (!isHeldReading(earlier, item, this.look) || earlier.size > this.room) return false;
    this.room -= earlier.size;
    return true;
  }

  private child(item: unknown, key: Key, earlier?: ReadPart): ReadPart {
    const isField = this.path.length === 0;
    const isLimited = isObject(item) || (isField && typeof item === "string");
    if (!isLimited) return this.value(item);
    this.path.push(key);
    const part = isField ? this.field(item, earlier) : this.value(item, earlier);
    this.path.pop();
    return part;
  }

  private field(item: unknown, earlier: ReadPart): ReadPart {
    return this.within(KEPT_LIMITS.field, item, () => this.value(item, earlier));
  }

  private object(item: Container, earlier?: Reading): Reading {
    const { ancestors, room } = this;
    const depth = ancestors.indexOf(item);
    if (depth >= 0) {
      const target = formatPath(this.path.slice(0, depth), "$");
      return new Reading(item, stub(`cycle back to ${target}`, { $cycle: target }));
    }
    if (ancestors.length >= KEPT_LIMITS.depth || this.oversized?.has(item)) return new Reading(item, tooLarge(item));
    const isEvent = this.omitted !== undefined && ancestors.length === 0;
    ancestors.push(item);
    let reading: Reading;
    if (isEvent) reading = this.fields(item, undefined, this.omitted);
    else if (Array.isArray(item)) reading = this.list(item, earlier);
    else reading = isPlain(item) ? this.fields(item, earlier) : this.instance(item, earlier);
    ancestors.pop();
    reading.size = room - this.room;
    if (reading.kind !== "void") reading.madeBy = Object.getPrototypeOf(item)?.constructor;
    return reading;
  }

  private list(
    items: ArrayLike<unknown>,
    earlier?: Reading,
    owner: object = items,
    kind: ReadingKind = "list",
  ): Reading {
    const { length } = items;
    this.spend(length);
    const before = earlier && new EarlierParts(earlier);
    const reading = new Reading(owner, new Array(length), kind, new Array(length));
    for (let index = 0; index < length; index++) {
      if (before) index = this.takeOverItems(items, index, before, reading);
      if (index === length) break;
      const part = this.child(items[index], index, before?.find(items[index]));
      reading.parts[index] = part;
      (reading.kept as unknown[])[index] = keptOf(part);
    }
    return reading;
  }

  /** Takes over the items from `start` for as long as they go on as before, and gives the index at which that ends. */
  private takeOverItems(items: ArrayLike<unknown>, start: number, before: EarlierParts, reading: Reading): number {
    const { parts } = reading;
    const kept = reading.kept as unknown[];
    const earlier = before.reading.parts;
    const shift = before.next - start;
    const end = Math.min(parts.length, earlier.length - shift);
    let index = start;
    for (; index < end; index++) {
      const part = earlier[index + shift];
      if (!this.takeOver(items[index], part)) break;
      parts[index] = part;
      kept[index] = part.kept;
    }
    before.next = index + shift;
    return index;
  }

  private fields(item: Container, earlier?: Reading, omitted?: string): Reading {
    const keys = Object.keys(item);
    this.spend(keys.length);
    const before = earlier && new EarlierParts(earlier);
    const parts = new Array<ReadPart>(keys.length);
    let kept: Container = {};
    let hasGetter = false;
    for (let index = 0; index < keys.length; index++) {
      const key = keys[index];
      if (key === omitted) continue;
      const isGetter = getterOf.call(item, key) !== undefined;
      hasGetter ||= isGetter;
      const part = isGetter ? new Reading(item, stub("getter")) : this.child(item[key], key, before?.find(key));
      parts[index] = part;
      if (key === "__proto__") kept = { ...kept, [key]: keptOf(part) };
      else kept[key] = keptOf(part);
    }
    if (keys.length <= 2 && keys.some(isTagLike) && tagOf(kept, KEPT_TAGS)) kept = { $object: Object.entries(kept) };
    // To compare an object with a getter would be to call that.
    const reading = new Reading(item, kept, hasGetter ? "void" : "fields", parts);
    reading.keys = keys;
    return reading;
  }

  private instance(item: Container, earlier?: Reading): Reading {
    if (item instanceof Unkept) return new Reading(item, stub(item.label, item.json));
    if (item instanceof ActorLink) return new Reading(item, { $actor: [item.address, item.id] });
    if (isActorRef(item))
      return new Reading(item, { $actor: [this.addressOf?.(item) ?? null, String(item.id)] }, "fixed");
    const className = classNameOf(item);
    const builtin = this.builtin(item, earlier);
    if (builtin) return builtin.name === className ? builtin.reading : asInstance(builtin.reading, className);
    if (isHandle(item)) return new Reading(item, stub(className));
    const convert = (): Reading => {
      this.isInInstance = true;
      return asInstance(this.fields(item, earlier), className);
    };
    return this.isInInstance ? convert() : (this.within(KEPT_LIMITS.instance, item, convert) as Reading);
  }

  /** The item as the class of the language that it is, or extends. */
  private builtin(item: object, earlier?: Reading): { name: string; reading: Reading } | undefined {
    const name = kindOf(item);
    const keptAs = (kept: unknown) => ({ name, reading: new Reading(item, kept) });
    if (name === "Date") {
      const { toJSON, getTime } = Date.prototype;
      return { name, reading: new Reading(item, { $date: toJSON.call(item) }, "date", [getTime.call(item)]) };
    }
    if (name === "RegExp") return keptAs({ $regexp: [(item as RegExp).source, (item as RegExp).flags] });
    if (name === "URL") return keptAs({ $url: this.value((item as URL).href) });
    if (name === "Set") {
      const reading = this.list(Array.from(item as Set<unknown>), earlier, item, "set");
      return { name, reading: rekept(reading, { $set: reading.kept }) };
    }
    if (name === "Map") {
      const reading = this.list(pairsOf(item as Map<unknown, unknown>, earlier?.parts), earlier, item, "map");
      return { name, reading: rekept(reading, { $map: reading.kept }) };
    }
    if (ArrayBuffer.isView(item) && name !== "DataView") {
      const items = item as Uint8Array;
      if (items.length > KEPT_LIMITS.typedArray) return { ...keptAs(tooLarge(item)), name: classNameOf(item) };
      const reading = this.list(items);
      return { name, reading: rekept(reading, { $typed: [name, reading.kept] }) };
    }
    const base = errorBaseOf(item);
    return base === undefined ? undefined : { ...keptAs(this.error(item as Error & Container, base)), name: base };
  }

  private error(error: Error & Container, base: string): unknown {
    const hidden: Container = {};
    for (const key of ["cause", "errors"]) {
      const property = Object.getOwnPropertyDescriptor(error, key);
      if (property && !property.enumerable) hidden[key] = keptOf(this.child(property.value, key));
    }
    const [name, message] = [String(error.name), keptOf(this.child(error.message, "message"))];
    return { $exception: { base, name, message, fields: this.fields(error).kept, hidden } };
  }
}
