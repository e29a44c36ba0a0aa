declare module "util/util.js" {
  export const { callbackify, deprecate, inherits, promisify, types }: typeof import("node:util");
}

declare module "assert/build/internal/util/comparisons.js" {
  export function isDeepStrictEqual(a: unknown, b: unknown): boolean;
}

declare module "core-js/modules/*";
