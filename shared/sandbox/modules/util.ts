import * as comparisons from "assert/build/internal/util/comparisons.js";
import * as util from "util/util.js";
import { findPath } from "../../values/find-path.ts";
import { INEXACT } from "./inexact.ts";

export { format, formatWithOptions, inspect, stripVTControlCharacters } from "node-inspect-extracted";
export { callbackify, deprecate, inherits, types } from "util/util.js";

const PROMISIFIED = Symbol.for("nodejs.util.promisify.custom");

export const { TextDecoder, TextEncoder } = globalThis;

/** The package looks for a function's own promised form under a symbol that isn't Node's. */
export function promisify(original: (() => void) & { [PROMISIFIED]?: unknown }): unknown {
  return original[PROMISIFIED] ?? util.promisify(original);
}
promisify.custom = PROMISIFIED;

/** The package is from a Node that didn't yet look at a URL's address or an error's cause. */
export function isDeepStrictEqual(a: unknown, b: unknown): boolean | typeof INEXACT {
  if (!comparisons.isDeepStrictEqual(a, b)) return false;
  const hidesSomething = (value: unknown): boolean => value instanceof URL || value instanceof Error;
  return a !== b && findPath(a, hidesSomething) ? INEXACT : true;
}
