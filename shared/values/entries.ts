import { ActorLink, Unkept } from "./unkept.ts";

/** A step into a value: a property name, or an index into an array, a Set or a Map. */
export type Key = string | number;
export type Path = Key[];

export type Container = Record<string, unknown>;

export function isObject(value: unknown): value is Container {
  return typeof value === "object" && value !== null;
}

/** An object that is no more than its properties. */
export function isPlain(value: unknown): value is Container {
  if (!isObject(value)) return false;
  const prototype = Object.getPrototypeOf(value);
  return prototype === null || Object.getPrototypeOf(prototype) === null;
}

/** An object that is shown and compared as one thing, with nothing inside it. */
export function isLeaf(value: object): boolean {
  if (value.constructor === Object) return false;
  return [Date, RegExp, URL, Unkept, ActorLink].some((kind) => value instanceof kind);
}

/** A Map whose keys are all strings reads like an object; any other is a list of `[key, value]` pairs. */
function hasTextKeys(map: Map<unknown, unknown>): map is Map<string, unknown> {
  for (const key of map.keys()) if (typeof key !== "string") return false;
  return true;
}

/** What a person sees inside a value, in order. */
export function entriesOf(value: unknown): [Key, unknown][] {
  if (!isObject(value) || isLeaf(value)) return [];
  if (value instanceof Map && hasTextKeys(value)) return [...value];
  if (Array.isArray(value) || value instanceof Set || value instanceof Map || ArrayBuffer.isView(value)) {
    return Array.from(value as Iterable<unknown>, (item, index) => [index, item]);
  }
  if (value instanceof Error) {
    const cause = Object.hasOwn(value, "cause") && { cause: value.cause };
    return Object.entries({ ...value, name: value.name, message: value.message, ...cause });
  }
  return Object.entries(value);
}

/** Marks a path that leads nowhere, as opposed to one that leads to `undefined`. */
export const ABSENT = Symbol("absent");

export function childOf(value: unknown, key: Key): unknown {
  if (Array.isArray(value) || isPlain(value)) return Object.hasOwn(value, key) ? (value as Container)[key] : ABSENT;
  const entry = entriesOf(value).find(([candidate]) => candidate === key);
  return entry ? entry[1] : ABSENT;
}

export function valueAt(root: unknown, path: Path): unknown {
  return path.reduce(childOf, root);
}

/** As it would be written in code: `notes[1].text`, or `hits["a b"]`. */
export function formatPath(path: Path, root = ""): string {
  return path.reduce<string>((text, key) => {
    if (typeof key === "number") return `${text}[${key}]`;
    if (!/^[\p{L}_$][\p{L}\p{N}_$]*$/u.test(key)) return `${text}[${JSON.stringify(key)}]`;
    return text ? `${text}.${key}` : key;
  }, root);
}
