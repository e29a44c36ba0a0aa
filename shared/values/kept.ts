import { type Container, formatPath, isObject, isPlain, type Key, type Path } from "./entries.ts";
import { scalarToJson, tagOf } from "./json.ts";
import { classNameOf, errorBaseOf, isActorRef, isHandle, kindOf } from "./kinds.ts";
import { KEPT_TAGS } from "./revive.ts";
import { ActorLink, Unkept } from "./unkept.ts";

export { revive } from "./revive.ts";
export { ActorLink, isLookalike, Unkept } from "./unkept.ts";

/** Past these, a part becomes a stub. Sizes count values, and 16 characters as one. docs/recording.md repeats them. */
export const KEPT_LIMITS = {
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

function stub(label: string, json?: unknown): unknown {
  return { $unkept: json === undefined ? [label] : [label, json] };
}

function tooLarge(item: unknown): unknown {
  if (typeof item === "string") return stub(`text of ${item.length} characters`);
  const length = Array.isArray(item) || ArrayBuffer.isView(item) ? `(${(item as unknown[]).length})` : "";
  return stub(classNameOf(item as object) + length);
}

/** One walk over one value. */
class Keeper {
  private readonly path: Path = [];
  private readonly ancestors: unknown[] = [];
  private room: number = KEPT_LIMITS.whole;
  private isInInstance = false;
  private oversized: Set<object> | undefined;

  constructor(
    private readonly addressOf: AddressOf | undefined,
    /** A key of the outermost object that is left out. */
    private readonly omitted?: string,
  ) {}

  /** Keeps the item in at most `size`, or else as a stub. */
  within(size: number, item: unknown, convert: () => unknown): unknown {
    const { path, ancestors, isInInstance } = this;
    const [pathLength, depth] = [path.length, ancestors.length];
    const reserved = Math.max(0, this.room - size);
    this.room -= reserved;
    try {
      return convert();
    } catch (thrown) {
      path.length = pathLength;
      ancestors.length = depth;
      if (thrown !== TOO_LARGE) return stub("unreadable value");
      if (isObject(item)) this.oversized = (this.oversized ?? new Set()).add(item);
      return tooLarge(item);
    } finally {
      this.room += reserved;
      this.isInInstance = isInInstance;
    }
  }

  private spend(size: number): void {
    if (size > this.room) throw TOO_LARGE;
    this.room -= size;
  }

  value(item: unknown): unknown {
    switch (typeof item) {
      case "string":
        this.spend(item.length >> 4);
        return item;
      case "number":
        return Object.is(item, -0) ? { $number: "-0" } : scalarToJson(item, true);
      case "function":
        return stub(`ƒ ${item.name}()`, scalarToJson(item, true));
      case "symbol":
        return stub(String(item), scalarToJson(item, true));
      case "object":
        return item === null ? null : this.object(item as Container);
      default:
        return scalarToJson(item, true);
    }
  }

  private child(item: unknown, key: Key): unknown {
    const isField = this.path.length === 0;
    if (!isField && typeof item !== "object") return this.value(item);
    this.path.push(key);
    const kept = isField ? this.within(KEPT_LIMITS.field, item, () => this.value(item)) : this.value(item);
    this.path.pop();
    return kept;
  }

  private object(item: Container): unknown {
    const { ancestors } = this;
    const depth = ancestors.indexOf(item);
    if (depth >= 0) {
      const target = formatPath(this.path.slice(0, depth), "$");
      return stub(`cycle back to ${target}`, { $cycle: target });
    }
    if (ancestors.length >= KEPT_LIMITS.depth || this.oversized?.has(item)) return tooLarge(item);
    const isEvent = this.omitted !== undefined && ancestors.length === 0;
    ancestors.push(item);
    let kept: unknown;
    if (isEvent) kept = this.fields(item, this.omitted);
    else if (Array.isArray(item)) kept = this.list(item);
    else kept = isPlain(item) ? this.fields(item) : this.instance(item);
    ancestors.pop();
    return kept;
  }

  private list(items: ArrayLike<unknown>): unknown[] {
    this.spend(items.length);
    const kept: unknown[] = [];
    for (let index = 0; index < items.length; index++) kept.push(this.child(items[index], index));
    return kept;
  }

  private fields(item: Container, omitted?: string): unknown {
    const keys = Object.keys(item);
    this.spend(keys.length);
    let kept: Container = {};
    for (const key of keys) {
      if (key === omitted) continue;
      const field = getterOf.call(item, key) ? stub("getter") : this.child(item[key], key);
      if (key === "__proto__") kept = { ...kept, [key]: field };
      else kept[key] = field;
    }
    return keys.length <= 2 && tagOf(kept, KEPT_TAGS) ? { $object: Object.entries(kept) } : kept;
  }

  private instance(item: Container): unknown {
    if (item instanceof Unkept) return stub(item.label, item.json);
    if (item instanceof ActorLink) return { $actor: [item.address, item.id] };
    if (isActorRef(item)) return { $actor: [this.addressOf?.(item) ?? null, String(item.id)] };
    const className = classNameOf(item);
    const builtin = this.builtin(item);
    if (builtin) return builtin.name === className ? builtin.kept : { $instance: [className, builtin.kept] };
    if (isHandle(item)) return stub(className);
    const convert = (): unknown => {
      this.isInInstance = true;
      return { $instance: [className, this.fields(item)] };
    };
    return this.isInInstance ? convert() : this.within(KEPT_LIMITS.instance, item, convert);
  }

  /** The item as the class of the language that it is, or extends. */
  private builtin(item: object): { name: string; kept: unknown } | undefined {
    const name = kindOf(item);
    if (name === "Date") return { name, kept: { $date: Date.prototype.toJSON.call(item) } };
    if (name === "RegExp") return { name, kept: { $regexp: [(item as RegExp).source, (item as RegExp).flags] } };
    if (name === "URL") return { name, kept: { $url: this.value((item as URL).href) } };
    if (name === "Set" || name === "Map") {
      const items = this.list(Array.from(item as Set<unknown>));
      return { name, kept: name === "Set" ? { $set: items } : { $map: items } };
    }
    if (ArrayBuffer.isView(item) && name !== "DataView") {
      const items = item as Uint8Array;
      if (items.length > KEPT_LIMITS.typedArray) return { name: classNameOf(item), kept: tooLarge(item) };
      return { name, kept: { $typed: [name, this.list(items)] } };
    }
    const base = errorBaseOf(item);
    return base === undefined ? undefined : { name: base, kept: this.error(item as Error & Container, base) };
  }

  private error(error: Error & Container, base: string): unknown {
    const hidden: Container = {};
    for (const key of ["cause", "errors"]) {
      const property = Object.getOwnPropertyDescriptor(error, key);
      if (property && !property.enumerable) hidden[key] = this.child(property.value, key);
    }
    const [name, message] = [String(error.name), this.child(error.message, "message")];
    return { $exception: { base, name, message, fields: this.fields(error), hidden } };
  }
}

function keepWith(keeper: Keeper, value: unknown): unknown {
  return keeper.within(KEPT_LIMITS.whole, value, () => keeper.value(value));
}

/**
 * A copy of any value as tagged JSON, which `revive` reverses. It never throws, and calls no getter and no `toJSON` of
 * the app's. A revived value is kept as it was before.
 */
export function keep(value: unknown, addressOf?: AddressOf): unknown {
  return keepWith(new Keeper(addressOf), value);
}

/** Keeps an event's own fields, other than its type. */
export function keepPayload(event: unknown, addressOf?: AddressOf): unknown {
  return keepWith(new Keeper(addressOf, "type"), isObject(event) ? event : {});
}
