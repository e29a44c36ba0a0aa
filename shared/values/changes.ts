import { abridged, type DiffRoom } from "./abridged-diff.ts";
import { type Difference, differences } from "./differences.ts";
import { ABSENT, formatPath, isLeaf, isObject, type Path } from "./entries.ts";
import { maskDifferences, unmasked } from "./mask.ts";
import { preview } from "./preview.ts";
import { endOf, sharedStart } from "./text-cuts.ts";
import { type DiffPiece, wordDiff } from "./word-diff.ts";

/** A difference as text. */
export interface Change {
  path: string;
  /** On one line. Two long texts start near their first difference. */
  a: string;
  b: string;
  /** Set where only `b` has the path. */
  added?: true;
  /** The steps of `path`, by which the whole values can be asked for. */
  keys?: Path;
  /** Set where a side holds prose. `of` says which sides the pieces are of. */
  words?: { of: "both" | "a" | "b"; pieces: DiffPiece[] };
}

/** A list of changes that is this long may have been cut. */
export const MOST_LISTED_CHANGES = 500;

const PREVIEW_WIDTH = 80;
const LONGEST_NAME = 30;
const ROOM: DiffRoom = { context: 60, change: 360, total: 1200 };

/** Both values on a line of about `width` each, such that two texts that differ never look the same. */
export function previewsOf({ a, b }: Difference, width = PREVIEW_WIDTH): [string, string] {
  const areLongTexts = typeof a === "string" && typeof b === "string" && Math.max(a.length, b.length) > width;
  const same = areLongTexts && a !== b ? sharedStart(a, b) : 0;
  if (!areLongTexts || same <= width / 4) return [preview(a, width), preview(b, width)];
  const lead = endOf(a.slice(0, same), Math.floor(width / 4));
  const fromThere = (text: string): string => preview(`…${lead}${text.slice(same, same + width)}`, width);
  return [fromThere(a), fromThere(b)];
}

export function changeOf(difference: Difference): Change {
  const [a, b] = previewsOf(difference);
  return { path: formatPath(difference.path), a, b, ...(difference.a === ABSENT && { added: true }) };
}

function isProse(value: unknown): value is string {
  return typeof value === "string" && (value.length > LONGEST_NAME || /\s/.test(value));
}

function wordsOf({ a, b }: Difference, among: number): Change["words"] {
  const between = (left: string, right: string): DiffPiece[] => abridged(wordDiff(left, right, among), ROOM);
  const [left, right] = [a, b].map((value) => (isObject(value) && isLeaf(value) ? String(value) : undefined));
  // A long address, say, that differs past the end of its preview.
  if (left && right && left !== right && preview(a) === preview(b)) return { of: "both", pieces: between(left, right) };
  if (a === b || !(isProse(a) || isProse(b))) return undefined;
  if (a && b && typeof a === "string" && typeof b === "string") return { of: "both", pieces: between(a, b) };
  const only = (isProse(a) ? a : b) as string;
  if (only.length <= LONGEST_NAME && !only.includes("\n")) return undefined;
  return isProse(a) ? { of: "a", pieces: between(only, "") } : { of: "b", pieces: between("", only) };
}

/** With what changed within each text. */
export function changesInFull(found: Difference[]): Change[] {
  const texts = found.filter(({ a, b }) => isProse(a) || isProse(b)).length;
  return found.map((difference) => {
    const words = wordsOf(difference, Math.max(1, texts));
    return { ...changeOf(difference), keys: difference.path, ...(words && { words }) };
  });
}

export function changesOf(a: unknown, b: unknown, mask = unmasked): Change[] {
  return changesInFull(maskDifferences(differences(a, b, MOST_LISTED_CHANGES), { a, b }, mask));
}
