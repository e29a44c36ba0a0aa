import { diffArrays } from "diff";
import { sharedEnd, sharedStart } from "./text-cuts.ts";

/** A piece of two texts: in both, only in the first, or only in the second. `rest` is all that was cut off. */
export interface DiffPiece {
  text: string;
  side: "both" | "a" | "b" | "rest";
  /** Set on a piece without text: how many characters it stands for. */
  omitted?: number;
}

const WORDS = /[\p{L}\p{N}\p{M}_]+|[^\S\n]+|./gsu;
const LINES = /[^\n]*\n|[^\n]+/g;

// The work grows with the square of the edits, and with the edits times the tokens. These bound both.
const MOST_EDITS = 1000;
const MOST_COMPARISONS = 10_000_000;
const MOST_CHARACTERS = 1_000_000;

/** Texts that share less than this part of the shorter have been rewritten, and share a word or two only by chance. */
const LEAST_SHARED = 0.3;
const THREE_WORDS = /\S\s+\S+\s+\S/;

function diffBy(token: RegExp, a: string, b: string, among: number): DiffPiece[] | undefined {
  const left = a.match(token) ?? [];
  const right = b.match(token) ?? [];
  const affordable = MOST_COMPARISONS / among / (left.length + right.length);
  const maxEditLength = Math.floor(Math.min(MOST_EDITS / Math.sqrt(among), affordable));
  return diffArrays(left, right, { maxEditLength })?.map(({ value, added, removed }) => {
    const text = value.join("");
    if (removed) return { text, side: "a" };
    return { text, side: added ? "b" : "both" };
  });
}

/** What replaces what, without the space that both have at an edge. */
function replacement(a: string, b: string): DiffPiece[] {
  const before = a.startsWith(" ") && b.startsWith(" ") ? 1 : 0;
  const after = a.slice(before).endsWith(" ") && b.slice(before).endsWith(" ") ? 1 : 0;
  return [
    { text: " ".repeat(before), side: "both" },
    { text: a.slice(before, a.length - after), side: "a" },
    { text: b.slice(before, b.length - after), side: "b" },
    { text: " ".repeat(after), side: "both" },
  ];
}

/** Changes become one unless the text between them `separates` them, so that a rewritten phrase reads as a phrase. */
function asPhrases(pieces: DiffPiece[], separates: (shared: string) => boolean): DiffPiece[] {
  const result: DiffPiece[] = [];
  let onlyInA = "";
  let onlyInB = "";
  for (const { side, text } of pieces) {
    if (side === "both" && separates(text)) {
      result.push(...replacement(onlyInA, onlyInB), { text, side });
      onlyInA = "";
      onlyInB = "";
      continue;
    }
    if (side !== "b") onlyInA += text;
    if (side !== "a") onlyInB += text;
  }
  return [...result, ...replacement(onlyInA, onlyInB)];
}

/** With no empty piece, and no two in a row of one side. */
function tidied(pieces: DiffPiece[]): DiffPiece[] {
  const result: DiffPiece[] = [];
  for (const piece of pieces) {
    const last = result.at(-1);
    if (last?.side === piece.side) last.text += piece.text;
    else if (piece.text !== "") result.push(piece);
  }
  return result;
}

function diffMiddles(a: string, b: string, among: number): DiffPiece[] {
  const whole: DiffPiece[] = [
    { text: a, side: "a" },
    { text: b, side: "b" },
  ];
  if (!a || !b || a.length + b.length > MOST_CHARACTERS / among) return whole;
  const pieces = asPhrases(diffBy(WORDS, a, b, among) ?? diffBy(LINES, a, b, among) ?? whole, (text) => text !== " ");
  const shared = pieces.reduce((sum, { side, text }) => sum + (side === "both" ? text.length : 0), 0);
  return shared < LEAST_SHARED * Math.min(a.length, b.length)
    ? asPhrases(tidied(pieces), (text) => THREE_WORDS.test(text))
    : pieces;
}

/**
 * Word by word. Where that would take long, line by line, or else all from the first difference to the last.
 * `among` is how many pairs of texts are compared at once, as they share one allowance of work.
 */
export function wordDiff(a: string, b: string, among = 1): DiffPiece[] {
  if (a === b) return [{ text: a, side: "both" }];
  const start = sharedStart(a, b);
  const end = sharedEnd(a.slice(start), b.slice(start));
  return tidied([
    { text: a.slice(0, start), side: "both" },
    ...diffMiddles(a.slice(start, a.length - end), b.slice(start, b.length - end), among),
    { text: a.slice(a.length - end), side: "both" },
  ]);
}
