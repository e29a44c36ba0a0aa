import { shownText } from "../../shared/values/abridged-diff.ts";
import { type Change, MOST_LISTED_CHANGES } from "../../shared/values/changes.ts";
import type { DiffPiece } from "../../shared/values/word-diff.ts";
import { line, type Piece, paint, table, WIDEST_COLUMN } from "./terminal.ts";

const MARKS = { a: ["[-", "-]"], b: ["{+", "+}"] };
const COLOURS = { a: "blue", b: "magenta", rest: "dim", both: undefined } as const;

/** The text with its line breaks. Where it is of both sides, A's words are in `[- -]` and B's in `{+ +}`. */
function wordLines({ of, pieces }: NonNullable<Change["words"]>): string {
  const lines: Piece[][] = [[]];
  const isChange = ({ side }: DiffPiece): boolean => of === "both" && (side === "a" || side === "b");
  for (const [index, piece] of pieces.entries()) {
    const [open, close] = isChange(piece) ? MARKS[piece.side as "a" | "b"] : ["", ""];
    const before = pieces[index - 1]?.side === piece.side ? "" : open;
    const after = pieces[index + 1]?.side === piece.side ? "" : close;
    const [first, ...more] = `${before}${shownText(piece)}${after}`.replaceAll("\t", "⇥").split("\n");
    const colour = piece.omitted ? "dim" : COLOURS[piece.side];
    lines[lines.length - 1].push(paint(colour, first));
    for (const text of more) lines.push([paint(colour, text)]);
  }
  return lines.map((parts) => line(paint("dim", "  │ "), ...parts)).join("");
}

function fitsTable({ a, b, words }: Change): boolean {
  return !words || (Math.max(a.length, b.length) <= WIDEST_COLUMN && !`${a}${b}`.includes("↵") && a !== b);
}

function proseText({ path, a, b, words }: Change): string {
  if (!words) return "";
  const sides = { both: "[-only in A-] {+only in B+}", a: `in A, where B's is ${b}`, b: `in B, where A's is ${a}` };
  return line(path || "all of it", "  ", paint("dim", sides[words.of])) + wordLines(words);
}

/** A table of the values that fit one, and then each longer text, word by word. `names` head A's and B's columns. */
export function changesText(title: string, names: Piece[], changes: Change[]): string {
  if (changes.length === 0) return "";
  const rows = changes.filter(fitsTable).map(({ path, a, b }) => [path, a, b]);
  const heading = [paint("bold", title), ...(rows.length > 0 ? names : [])];
  const prose = changes.filter((change) => !fitsTable(change)).map(proseText);
  const cut =
    changes.length < MOST_LISTED_CHANGES ? "" : line(paint("dim", `… only the first ${changes.length} paths`));
  return line() + table([heading, ...rows]) + prose.join("") + cut;
}
