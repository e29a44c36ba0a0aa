import { type Container, isPlain, type Path } from "./entries.ts";

/** A view of a value that refuses changes, and tells of each property read through it. */
export function readOnly<T>(value: T, path: Path, onRead?: (path: Path, value: unknown) => void): T {
  if (!Array.isArray(value) && !isPlain(value)) return value;
  const real = value as Container;
  const refuse = (): never => {
    throw new TypeError(`${path[0]} can't be changed here. To compare, write ===`);
  };
  // The target is a blank, as a proxy must give a frozen target's own values.
  return new Proxy(Array.isArray(value) ? [] : {}, {
    get(_, key) {
      const found = Reflect.get(real, key);
      if (typeof key === "symbol" || typeof found === "function") return found;
      const inner = [...path, Array.isArray(real) && /^\d+$/.test(key) ? Number(key) : key];
      onRead?.(inner, found);
      return readOnly(found, inner, onRead);
    },
    has: (_, key) => key in real,
    ownKeys: () => Reflect.ownKeys(real),
    getOwnPropertyDescriptor(blank, key) {
      const own = Reflect.getOwnPropertyDescriptor(real, key);
      return Reflect.getOwnPropertyDescriptor(blank, key) ?? (own && { ...own, configurable: true });
    },
    set: refuse,
    deleteProperty: refuse,
  }) as T;
}
