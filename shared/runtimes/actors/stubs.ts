import { entriesOf, isObject, isPlain, type Path } from "../../values/entries.ts";
import { ActorLink, isLookalike, Unkept } from "../../values/kept.ts";

// A recording has stubs for what it couldn't keep. Its copy of a class instance, which has no methods, counts as one here.

/** Whether replaying from the start could give a better value than the record's. */
export function holdsStub(value: unknown, seen = new Set<unknown>()): boolean {
  if (!isObject(value) || value instanceof ActorLink || seen.has(value)) return false;
  if (value instanceof Unkept || isLookalike(value)) return true;
  seen.add(value);
  return entriesOf(value).some(([, child]) => holdsStub(child, seen));
}

/** A copy in which each stub tells when it is asked for something that only the real value has. */
export function watchStubs(root: unknown, name: string, onMiss: (path: Path, stub: object) => void): unknown {
  const copies = new Map<unknown, unknown>();

  function watched(stub: object, path: Path): object {
    const miss = (): undefined => void onMiss(path, stub);
    const has = (key: string | symbol): boolean => !(stub instanceof Unkept) && key in stub;
    // The target is a function, as the real value may have been one.
    return new Proxy(() => {}, {
      get: (_, key) => (has(key) ? copy(Reflect.get(stub, key), [...path, String(key)]) : miss()),
      has: (_, key) => has(key) || Boolean(miss()),
      apply: miss,
      getPrototypeOf: () => miss() ?? null,
    });
  }

  function copy(value: unknown, path: Path): unknown {
    if (!isObject(value)) return value;
    if (value instanceof Unkept || value instanceof ActorLink || isLookalike(value)) return watched(value, path);
    if (copies.has(value)) return copies.get(value);
    copies.set(value, value);
    const copyEntry = ([key, child]: [unknown, unknown]): [string, unknown] => [
      key as string,
      copy(child, [...path, key as string]),
    ];
    if (Array.isArray(value)) return value.map((item, index) => copy(item, [...path, index]));
    if (value instanceof Map) return new Map([...value].map(copyEntry));
    if (value instanceof Set) return new Set([...value].map((item, index) => copy(item, [...path, index])));
    return isPlain(value) ? Object.fromEntries(Object.entries(value).map(copyEntry)) : value;
  }

  return copy(root, [name]);
}
