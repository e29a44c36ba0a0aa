import { deepCopy } from "../../values/copy.ts";
import { findPath } from "../../values/find-path.ts";
import { inertName } from "../../values/inert-mark.ts";
import { defineGlobals, defineLazyGlobal } from "../globals.ts";
import type { InertListener } from "../inert.ts";
import type { PureModules } from "./pure-modules.ts";
import { takingInert } from "./taking-inert.ts";

/** These would throw at an inert value, or at the mark that one leaves in a text. */
const STRICT_GLOBALS = ["URL", "Headers", "Request", "Response", "Blob", "atob", "btoa"];
const STRICT_BUFFER_FUNCTIONS = ["from", "concat", "byteLength"];

/** Adds `Buffer` to the worker's own web APIs, and lets them all take inert values. */
export function definePureGlobals(modules: PureModules, isFolding: () => boolean): void {
  const listener: InertListener = { isFolding, called() {}, read() {}, asComponent: () => undefined };

  defineLazyGlobal("Buffer", () => {
    const { Buffer } = modules.load<{ Buffer: Record<string, object> }>("buffer");
    for (const name of STRICT_BUFFER_FUNCTIONS) Buffer[name] = takingInert(`Buffer.${name}`, Buffer[name], listener);
    return Buffer;
  });

  for (const name of STRICT_GLOBALS) {
    // Node loads some of these only when they are read.
    const get = Object.getOwnPropertyDescriptor(globalThis, name)?.get;
    const value = get ? undefined : Reflect.get(globalThis, name);
    defineLazyGlobal(name, () => takingInert(name, value ?? get?.call(globalThis), listener));
  }

  const realClone = structuredClone;
  defineGlobals({
    structuredClone(value: unknown, options?: StructuredSerializeOptions): unknown {
      try {
        return realClone(value, options);
      } catch (error) {
        // An inert value is a function, which can't be cloned. What it stands in for could be.
        if (findPath(value, (part) => typeof part === "function" && inertName(part) !== undefined)) {
          return deepCopy(value);
        }
        throw error;
      }
    },
  });
}
