import type { ReactElement } from "react";
import "./text.css";
import { abridged, type DiffRoom, shownText } from "../../shared/values/abridged-diff.ts";
import { type DiffPiece, wordDiff } from "../../shared/values/word-diff.ts";
import { numbered } from "./numbered.ts";

const ROOM: DiffRoom = { context: 200, change: 50_000, total: 200_000 };

/** For a place that scrolls. */
export function roomyDiff(a: string, b: string): DiffPiece[] {
  return abridged(wordDiff(a, b), ROOM);
}

/** Two texts as one: what only the first has is struck out, and what only the second has is underlined. */
export function DiffText({ pieces }: { pieces: DiffPiece[] }): ReactElement {
  return (
    <>
      {numbered(pieces).map(({ item: piece, key }) => {
        const text = shownText(piece);
        if (piece.omitted) {
          return (
            <span key={key} className="text-gap" data-side={piece.side}>
              {text}
            </span>
          );
        }
        if (piece.side === "a") return <del key={key}>{text}</del>;
        return piece.side === "b" ? <ins key={key}>{text}</ins> : text;
      })}
    </>
  );
}

/** Says what the two marks mean. */
export function DiffKey({ isOfTwoRuns }: { isOfTwoRuns?: boolean }): ReactElement {
  return (
    <span className="diff-key">
      <del>{isOfTwoRuns ? "only in A" : "removed"}</del> <ins>{isOfTwoRuns ? "only in B" : "added"}</ins>
    </span>
  );
}
