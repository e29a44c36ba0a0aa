import { type Container, isObject, isPlain } from "./entries.ts";

/** Copies arrays, plain objects, Maps, Sets and Dates, and keeps their aliasing. Anything else is shared. */
export function deepCopy<T>(value: T, copies: Map<unknown, unknown> = new Map()): T {
  if (!isObject(value)) return value;
  if (copies.has(value)) return copies.get(value) as T;
  const begin = <C>(copy: C): C => {
    copies.set(value, copy);
    return copy;
  };
  if (Array.isArray(value)) {
    const copy = begin<unknown[]>([]);
    for (const item of value) copy.push(deepCopy(item, copies));
  } else if (value instanceof Map) {
    const copy = begin(new Map());
    for (const [key, item] of value) copy.set(deepCopy(key, copies), deepCopy(item, copies));
  } else if (value instanceof Set) {
    const copy = begin(new Set());
    for (const item of value) copy.add(deepCopy(item, copies));
  } else if (value instanceof Date) {
    begin(new Date(value.getTime()));
  } else if (isPlain(value)) {
    const copy = begin<Container>({ ...value });
    for (const key of Object.keys(copy)) copy[key] = deepCopy(copy[key], copies);
  } else {
    return value;
  }
  return copies.get(value) as T;
}
