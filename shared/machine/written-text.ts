// A running function has the text that the bundler printed, which is not quite what its author wrote.
import type { AnyStateMachine } from "xstate";
import { withoutBrowserPrefix } from "../values/browser-globals.ts";

/** By the `StateMachine` class, of which each bundle has its own. */
const namesByBundle = new WeakMap<object, Map<string, string>>();

const QUOTED = /"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|`(?:\\.|[^`\\])*`/;
/** A bundler prints a space after the sign of a division. */
const PATTERN = /\/(?! )(?:\\.|\[(?:\\.|[^\]\\])*\]|[^/\\[\n])+\//;
/** How a bundler spells `undefined`, and a round number such as 10000. */
const SHORTENED = /\bvoid 0\b|(?<=[\s([-])\d+e-?\d{1,2}\b/;
const LITERAL_OR_SHORTENED = new RegExp(`${QUOTED.source}|${PATTERN.source}|(${SHORTENED.source})`, "gs");

/** `renamed` has each of the user's names that the bundler changed, with what the user wrote. */
export function introduceNames(StateMachine: object, renamed: [bundled: string, written: string][]): void {
  namesByBundle.set(StateMachine, new Map(renamed));
}

function spelledOut(token: string, shortened: string | undefined): string {
  if (shortened === undefined) return token;
  return shortened === "void 0" ? "undefined" : String(Number(shortened));
}

/** The text of one of the machine's functions, with its author's names and numbers. It has no types. */
export function writtenText(machine: AnyStateMachine, callback: unknown): string {
  const names = namesByBundle.get(machine.constructor);
  return withoutBrowserPrefix(String(callback))
    .replace(LITERAL_OR_SHORTENED, spelledOut)
    .replace(/[\w$]+/g, (word) => names?.get(word) ?? word);
}
