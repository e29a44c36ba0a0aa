import { messageOf } from "../../values/error.ts";
import type { CompiledGuard } from "./workflow.ts";

const TYPE = String.raw`[\w$.]+(?:<[^<>()]*>)?(?:\[\])*`;
/** A string, which stays, or a `!` or `as Type`, which only the type checker reads. */
const ASSERTION = new RegExp(
  String.raw`("(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|\x60(?:\\.|[^\x60\\])*\x60)|(?<=[\w$)\]])!(?!=)|\s+as\s+${TYPE}(?:\s*\|(?!\|)\s*${TYPE})*`,
  "g",
);

const FUNCTION_START = /^(?:async\s*)?(?:function\b|(?:\([^()]*\)|[\w$]+)\s*(?::[^=?]*)?=>)/;

function syntaxErrorIn(code: string): string | undefined {
  try {
    new Function(`"use strict"; return ${code}`);
  } catch (error) {
    return messageOf(error);
  }
}

/** Throws unless the expression parses between the brackets, and never blames one of those. */
function checkBetween(open: string, expression: string, close: string): void {
  const message = syntaxErrorIn(`${open}${expression}\n${close}`);
  if (message === undefined) return;
  // A complaint that changes with what follows the expression is about what follows it.
  const isAboutEnd = (syntaxErrorIn(`${open}${expression}\n;`) ?? message) !== message;
  throw new SyntaxError(isAboutEnd ? "it ends too soon" : message);
}

function compile(expression: string): CompiledGuard {
  // Text such as `a) || (b` parses in round brackets. Only one whole expression parses in square ones too.
  checkBetween("[", expression, "]");
  checkBetween("(", expression, ")");
  // A line comment would swallow the closing bracket.
  const end = expression.includes("//") ? "\n" : "";
  return new Function(`"use strict"; return ({ context, event }) => (${expression}${end})`)();
}

/** Throws a SyntaxError for what is not one expression. */
export function compileGuard(text: string): CompiledGuard {
  const expression = text.trim().replace(/;+$/, "");
  // A function is an expression too, but one that would always pass.
  if (FUNCTION_START.test(expression)) throw new SyntaxError("it is a function");
  try {
    return compile(expression);
  } catch {
    return compile(expression.replace(ASSERTION, "$1"));
  }
}
