import { findNodeAtLocation, type Node, parseTree, printParseErrorCode, visit } from "jsonc-parser";
import type { Path } from "./entries.ts";
import { FoldbackError } from "./error.ts";
import type { ErrorCode } from "./error-code.ts";

// JSON that a person wrote. `JSON.parse` alone won't do: its errors quote the text, which may hold a credential, they
// don't always say where, and it lets the second of two equal keys replace the first.

/** A value with its `offset` and `length` in the text. An object's `children` are properties: a key, then a value. */
export type JsonNode = Node;

/** Both count from 1. */
export interface LineAndColumn {
  line: number;
  column: number;
}

export interface JsonMistake extends LineAndColumn {
  code: "JSON_INVALID" | "LIMIT_EXCEEDED";
  /** Such as "a colon is needed here". It never quotes the text. */
  cause: string;
}

const STRICT = { disallowComments: true };
const MOST_LEVELS = 500;
/** A string up to its first character that JSON doesn't allow. */
const SOUND_STRING_START = /^"(?:[ !#-[\]-\uffff]+|\\["\\/bfnrt]|\\u[\da-fA-F]{4})*/;

export function lineAndColumnAt(text: string, offset: number): LineAndColumn {
  const lines = text.slice(0, offset).split(/\r\n?|\n/);
  return { line: lines.length, column: lines[lines.length - 1].length + 1 };
}

/** The values of a text that has no mistake, with their offsets. */
export function jsonTreeOf(text: string): JsonNode | undefined {
  return parseTree(text, [], STRICT);
}

/** What the text at a mistake shows its author to have meant, where it shows anything. */
function likelyCause(text: string, offset: number): string | undefined {
  const rest = text.slice(offset);
  if (rest === "") return text.trim() === "" ? "the file is empty" : "the file ends too early";
  if (/^\/[/*]/.test(rest)) return "JSON has no comments";
  if (/^['“”‘’]/.test(rest)) return 'JSON takes only straight double quotes (")';
  if (rest.startsWith("```")) return "the Markdown fence around the JSON must go";
  if (/^(NaN|-?Infinity|undefined)\b/.test(rest)) return "JSON has no NaN, Infinity or undefined, so use null";
  if (text.includes("\0")) return "the file is not saved as UTF-8";
  return undefined;
}

/** Ends the parser's visit, which would otherwise go on past a mistake. */
class Stop {
  constructor(
    readonly offset: number,
    readonly cause: string,
    readonly code: JsonMistake["code"] = "JSON_INVALID",
  ) {}
}

function stopAtMistake(text: string, uniqueKeys: boolean): void {
  /** The objects and lists that have begun and not ended. A list has no keys. */
  const open: { closing: "}" | "]"; keys?: Set<string> }[] = [];
  let last: "value" | "key" | "{" | "[" | "," | ":" = ":";
  let lastSeparator = 0;

  function begin(opening: "{" | "[", offset: number): void {
    if (open.length > MOST_LEVELS) throw new Stop(offset, `JSON may nest ${MOST_LEVELS} levels deep`, "LIMIT_EXCEEDED");
    open.push(opening === "{" ? { closing: "}", keys: new Set() } : { closing: "]" });
    last = opening;
  }

  function end(): void {
    open.pop();
    last = "value";
  }

  function expectation(): string {
    const inner = open.at(-1);
    if (last === "key") return "a colon is needed here";
    if (last === "value")
      return inner ? `a comma or ${inner.closing} is needed here` : "there is more after the end of the value";
    return inner?.keys && last !== ":" ? "a key in double quotes is needed here" : "a value is needed here";
  }

  visit(
    text,
    {
      onObjectBegin: (offset) => begin("{", offset),
      onArrayBegin: (offset) => begin("[", offset),
      onObjectEnd: end,
      onArrayEnd: end,
      onLiteralValue() {
        last = "value";
      },
      onSeparator(separator, offset) {
        last = separator as "," | ":";
        lastSeparator = offset;
      },
      onObjectProperty(key, offset) {
        const keys = open.at(-1)?.keys;
        if (keys?.has(key)) throw new Stop(offset, "this key comes twice in one object, so one would be lost");
        if (uniqueKeys) keys?.add(key);
        last = "key";
      },
      onError(error, offset, length) {
        if (/Unicode|Character|EndOfString/.test(printParseErrorCode(error))) {
          const sound = SOUND_STRING_START.exec(text.slice(offset, offset + length))?.[0] ?? "";
          throw new Stop(offset + sound.length, "a string has an unknown escape, or a raw line break or tab");
        }
        if (last === "," && text[offset] === open.at(-1)?.closing) {
          throw new Stop(lastSeparator, "JSON allows no comma after the last item");
        }
        throw new Stop(offset, expectation());
      },
    },
    STRICT,
  );
}

/** The first thing that `JSON.parse` would refuse. With `uniqueKeys`, a key that comes twice is a mistake too. */
export function jsonMistakeIn(text: string, { uniqueKeys = false } = {}): JsonMistake | undefined {
  try {
    stopAtMistake(text, uniqueKeys);
    return undefined;
  } catch (thrown) {
    if (!(thrown instanceof Stop)) throw thrown;
    const { code, offset, cause } = thrown;
    return { code, cause: likelyCause(text, offset) ?? cause, ...lineAndColumnAt(text, offset) };
  }
}

function errorAtLine({ line, column }: LineAndColumn, code: ErrorCode, message: string): FoldbackError {
  return new FoldbackError(code, `Line ${line}, column ${column}: ${message}`, { line, column });
}

/** A file's value, and the way to blame a part of it. The constructor throws for a mistake in the text. */
export class JsonText {
  readonly value: unknown;

  constructor(private readonly text: string) {
    const mistake = jsonMistakeIn(text, { uniqueKeys: true });
    if (mistake) {
      const advice = mistake.code === "JSON_INVALID" ? " Mend the JSON and save it again." : "";
      throw errorAtLine(mistake, mistake.code, `${mistake.cause}.${advice}`);
    }
    this.value = JSON.parse(text);
  }

  /** An error about the value at `path`, or the nearest one around it. */
  errorAt(path: Path, code: ErrorCode, message: string): FoldbackError {
    let node = jsonTreeOf(this.text) as JsonNode;
    for (const key of path) {
      const child = findNodeAtLocation(node, [key]);
      if (!child) break;
      node = child;
    }
    return errorAtLine(lineAndColumnAt(this.text, node.offset), code, message);
  }
}
