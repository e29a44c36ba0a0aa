import { plural } from "./preview.ts";
import { endOf, startOf } from "./text-cuts.ts";
import { visible, withMarkedSpace } from "./visible-text.ts";
import type { DiffPiece } from "./word-diff.ts";

/** In characters: of unchanged text on each side of a change, of one change, and of all. */
export interface DiffRoom {
  context: number;
  change: number;
  total: number;
}

/** Leaving out fewer characters than this would save nothing. */
const LEAST_OMITTED = 40;

function withoutMiddle(piece: DiffPiece, before: number, after: number): DiffPiece[] {
  const { side, text } = piece;
  if (text.length < before + after + LEAST_OMITTED) return [piece];
  const start = startOf(text, before);
  const end = endOf(text, after);
  const omitted = text.length - start.length - end.length;
  const parts = [
    { side, text: start },
    { side, text: "", omitted },
    { side, text: end },
  ];
  return parts.filter((part) => part.text !== "" || part.omitted);
}

/** The changes with a little of what is around them. The first change is always there. */
export function abridged(pieces: DiffPiece[], { context, change, total }: DiffRoom): DiffPiece[] {
  if (pieces.length === 1 && pieces[0].side === "both") return withoutMiddle(pieces[0], change, 0);
  const shown: DiffPiece[] = [];
  let room = total;
  for (const [index, piece] of pieces.entries()) {
    const isLast = index === pieces.length - 1;
    if (room < 0 && piece.side === "both" && !isLast) {
      const omitted = pieces.slice(index).reduce((sum, { text }) => sum + text.length, 0);
      return [...shown, { side: "rest", text: "", omitted }];
    }
    const parts =
      piece.side === "both"
        ? withoutMiddle(piece, index === 0 ? 0 : context, isLast ? 0 : context)
        : withoutMiddle(piece, change - context, context);
    shown.push(...parts);
    for (const { text } of parts) room -= text.length;
  }
  return shown;
}

/** A piece as it is shown, so that even a change of space can be seen. */
export function shownText({ side, text, omitted }: DiffPiece): string {
  if (omitted) return side === "rest" ? " ⋯ more differs ⋯" : ` ⋯ ${plural(omitted, "character")} ⋯ `;
  return side === "both" ? visible(text) : withMarkedSpace(text);
}
