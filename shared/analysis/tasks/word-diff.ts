import { diffLines, diffWordsWithSpace } from "diff";

/** A piece of two texts: in both, only in the first, or only in the second. */
export interface DiffPiece {
  text: string;
  side: "both" | "a" | "b";
}

/** The work grows with the square of the number of changes. */
const MOST_CHANGES = 1000;

/** Word by word. Texts that differ too much for that are compared line by line, or else shown whole. */
export function wordDiff(a: string, b: string): DiffPiece[] {
  const limit = { maxEditLength: MOST_CHANGES };
  const changes = diffWordsWithSpace(a, b, limit) ?? diffLines(a, b, limit);
  if (!changes) {
    return [
      { text: a, side: "a" },
      { text: b, side: "b" },
    ];
  }
  return changes.map(({ value, added, removed }) => {
    if (removed) return { text: value, side: "a" };
    return { text: value, side: added ? "b" : "both" };
  });
}
