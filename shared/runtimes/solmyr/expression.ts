import type { Guard } from "./workflow.ts";

const TYPE = String.raw`[\w$.]+(?:<[^<>()]*>)?(?:\[\])*`;
/** A string, which stays, or a `!` or `as Type`, which only the type checker reads. */
const ASSERTION = new RegExp(
  String.raw`("(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|\x60(?:\\.|[^\x60\\])*\x60)|(?<=[\w$)\]])!(?!=)|\s+as\s+${TYPE}(?:\s*\|(?!\|)\s*${TYPE})*`,
  "g",
);

function compile(expression: string): Guard {
  // Text such as `a) || (b` would close our own bracket, but it can't close two kinds of them.
  new Function(`"use strict"; return [${expression}\n]`);
  const end = expression.includes("//") ? "\n" : "";
  return new Function(`"use strict"; return ({ context, event }) => (${expression}${end})`)();
}

/** Throws a SyntaxError for what is not one expression. */
export function compileGuard(text: string): Guard {
  const expression = text.trim().replace(/;+$/, "");
  // A function is an expression too, but one that would always pass.
  if (/^(?:async\s*)?(?:function\b|(?:\([^()]*\)|[\w$]+)\s*(?::[^=?]*)?=>)/.test(expression)) {
    throw new SyntaxError("it is a function");
  }
  try {
    return compile(expression);
  } catch {
    return compile(expression.replace(ASSERTION, "$1"));
  }
}
