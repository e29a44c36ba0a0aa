import type { ReactElement } from "react";
import type { Change } from "../../../shared/values/changes.ts";
import { DiffText } from "../../controls/diff-text.tsx";

/** What changed within a text. One that only one side has is shown as it is. */
export function ChangedWords({ words: { of, pieces } }: { words: NonNullable<Change["words"]> }): ReactElement {
  const shown = of === "both" ? pieces : pieces.map((piece) => ({ ...piece, side: "both" as const }));
  return (
    <p className="prose">
      <DiffText pieces={shown} />
    </p>
  );
}

/** What stands for one side of a change on its line. Its words, if it has any, are under that line. */
export function sideText(change: Change, side: "a" | "b"): string {
  return change.words?.of === side || change.words?.of === "both" ? "text below" : change[side];
}
