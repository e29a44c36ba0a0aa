import { defineGlobals } from "../globals.ts";
import type { PureModules } from "./pure-modules.ts";

const ITERATOR_PROTOTYPE = Object.getPrototypeOf(Object.getPrototypeOf([].values()));

/** What Bun and browsers have of the language, and Node 20 doesn't. modules/language.ts adds them. */
const NEWER_BUILTINS: [owner: object, names: string[]][] = [
  [globalThis, ["Iterator"]],
  [ITERATOR_PROTOTYPE, ["map", "filter", "flatMap", "take", "drop"]],
  [ITERATOR_PROTOTYPE, ["every", "some", "find", "forEach", "reduce", "toArray"]],
  [Array, ["fromAsync"]],
  [Error, ["isError"]],
  [Map, ["groupBy"]],
  [Map.prototype, ["getOrInsert", "getOrInsertComputed"]],
  [Object, ["groupBy"]],
  [Promise, ["try", "withResolvers"]],
  [RegExp, ["escape"]],
  [Set.prototype, ["union", "intersection", "difference", "symmetricDifference"]],
  [Set.prototype, ["isSubsetOf", "isSupersetOf", "isDisjointFrom"]],
  [Uint8Array, ["fromBase64", "fromHex"]],
  [Uint8Array.prototype, ["toBase64", "toHex"]],
];

/** core-js looks at `process` and `Bun` and draws a random number as it loads, which must not count as the user's doing. */
function loadUnobserved(modules: PureModules): void {
  const { process, Bun } = globalThis as Record<string, unknown>;
  const { random } = Math;
  defineGlobals({ process: undefined, Bun: undefined });
  Math.random = () => 0;
  try {
    modules.load("language");
  } finally {
    defineGlobals({ process, Bun });
    Math.random = random;
  }
}

/** Adds those that this engine lacks. They are all loaded when the first is read. */
export function defineNewerBuiltins(modules: PureModules): void {
  const all = NEWER_BUILTINS.flatMap(([owner, names]) => names.map((name) => ({ owner, name })));
  const lacking = all.filter(({ owner, name }) => !(name in owner));

  function load(): void {
    for (const { owner, name } of lacking) {
      if (Object.getOwnPropertyDescriptor(owner, name)?.get) Reflect.deleteProperty(owner, name);
    }
    loadUnobserved(modules);
  }

  for (const { owner, name } of lacking) {
    Object.defineProperty(owner, name, {
      configurable: true,
      get(): unknown {
        load();
        return Reflect.get(owner, name);
      },
      set(value: unknown): void {
        Object.defineProperty(this, name, { value, writable: true, configurable: true });
      },
    });
  }
}
