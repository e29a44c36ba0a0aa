import { type Container, entriesOf, formatPath, isObject, type Path } from "./entries.ts";
import { inertName } from "./inert-mark.ts";

// What JSON can't hold becomes an object with one key that starts with `$`. docs/json.md lists the tags.

/** For anything but an object. */
export function scalarToJson(item: unknown, reversible: boolean): unknown {
  switch (typeof item) {
    case "number":
      return Number.isFinite(item) ? item : { $number: String(item) };
    case "undefined":
      return reversible ? { $undefined: true } : null;
    case "bigint":
      return { $bigint: String(item) };
    case "symbol":
      return { $symbol: item.description ?? "" };
    case "function":
      return { $function: inertName(item) ?? item.name };
    default:
      return item;
  }
}

/**
 * Any value as one that `JSON.stringify` prints whole. As in JSON, a Date is its ISO text and an undefined property
 * is left out, unless `reversible` is set: then `fromJson` gives the value back.
 */
export function toJson(value: unknown, reversible = false): unknown {
  const path: Path = [];
  const ancestors: unknown[] = [];

  function convert(item: unknown): unknown {
    if (!isObject(item)) return scalarToJson(item, reversible);
    if (item instanceof Date) return reversible ? { $date: item.toJSON() } : item.toJSON();
    if (item instanceof RegExp) return { $regexp: [item.source, item.flags] };
    const depth = ancestors.indexOf(item);
    if (depth >= 0) return { $cycle: formatPath(path.slice(0, depth), "$") };
    ancestors.push(item);
    const converted = convertContainer(item);
    ancestors.pop();
    return converted;
  }

  function child(item: unknown, key: string | number): unknown {
    if (!isObject(item)) return convert(item);
    path.push(key);
    const converted = convert(item);
    path.pop();
    return converted;
  }

  function convertContainer(item: Container): unknown {
    if (Array.isArray(item) || ArrayBuffer.isView(item)) return Array.from(item as unknown[], child);
    if (item instanceof Set) return { $set: Array.from(item, child) };
    if (item instanceof Map) return { $map: Array.from(item, child) };
    if (typeof item.toJSON === "function" && !(item instanceof Error)) return child(item.toJSON(), "toJSON");
    const entries = entriesOf(item).filter(([, field]) => reversible || field !== undefined);
    const fields = Object.fromEntries(entries.map(([key, field]) => [key, child(field, key)]));
    if (item instanceof Error) return { $error: fields };
    return reversible && tagOf(fields, JSON_TAGS) ? { $object: Object.entries(fields) } : fields;
  }

  return convert(value);
}

/** For each tag, what makes a value of its content. `inner` does the same for a part of that content. */
export type Tags = Record<string, (content: never, inner: (part: unknown) => unknown) => unknown>;

export function tagOf(value: Container, tags: Tags): string | undefined {
  const keys = Object.keys(value);
  return keys.length === 1 && Object.hasOwn(tags, keys[0]) ? keys[0] : undefined;
}

export const JSON_TAGS: Tags = {
  $undefined: () => undefined,
  $number: (text: string) => Number(text),
  $bigint: (text: string) => BigInt(text),
  $date: (text: string | null) => new Date(text ?? Number.NaN),
  $regexp: ([source, flags]: string[]) => new RegExp(source, flags),
  $set: (items: unknown[], inner) => new Set(items.map(inner)),
  $map: (pairs: unknown[], inner) => new Map(pairs.map(inner) as [unknown, unknown][]),
  $error: (fields: Container, inner) => Object.assign(new Error(), inner(fields)),
  $object: (pairs: unknown[], inner) => Object.fromEntries(pairs.map(inner) as [string, unknown][]),
};

/** Reverses one level of tagged JSON, and leaves its parts to `inner`. */
export function untag(value: unknown, tags: Tags, inner: (part: unknown) => unknown): unknown {
  if (!isObject(value)) return value;
  if (Array.isArray(value)) return value.map(inner);
  const tag = tagOf(value, tags);
  if (tag) return tags[tag](value[tag] as never, inner);
  return Object.fromEntries(Object.entries(value).map(([key, field]) => [key, inner(field)]));
}

/** Reverses `toJson(value, true)`. Functions, symbols and cycles stay as their tags. */
export function fromJson(value: unknown): unknown {
  return untag(value, JSON_TAGS, fromJson);
}
