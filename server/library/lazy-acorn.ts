import { createRequire } from "node:module";
import type * as acorn from "acorn";

// What the library gets for `acorn` in Node. Loading the parser would add half to the library's import time, and the
// lint seldom needs it.

export const parseExpressionAt: typeof acorn.parseExpressionAt = (...args) =>
  createRequire(import.meta.url)("acorn").parseExpressionAt(...args);
