import { type ReactElement, useMemo } from "react";
import type { ClippedText } from "../../../shared/runs/transcript.ts";
import { plural } from "../../../shared/values/preview.ts";
import { visible } from "../../../shared/values/visible-text.ts";
import { DiffText, roomyDiff } from "../../controls/diff-text.tsx";

export function Omitted({ count }: { count: number }): ReactElement | null {
  if (count === 0) return null;
  return (
    <span className="text-omitted muted">
      … and {plural(count, "more character")}, which <code>foldback tasks</code> prints
    </span>
  );
}

/** A prompt or an answer, as plain text. */
export function TextBox({ text, omitted, label }: ClippedText & { label: string }): ReactElement {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a box that scrolls must be reachable by keyboard.
    <section className="text-box" tabIndex={0} aria-label={label}>
      {visible(text)}
      <Omitted count={omitted} />
    </section>
  );
}

/** Two prompts or two answers, word by word. */
export function TextDiff({ a, b, label }: { a: ClippedText; b: ClippedText; label: string }): ReactElement {
  const pieces = useMemo(() => roomyDiff(a.text, b.text), [a.text, b.text]);
  const isClipped = a.omitted + b.omitted > 0;
  const note = isClipped ? "Only their starts are compared." : a.text === b.text && "The same, word for word.";
  return (
    <>
      {note && <p className="muted">{note}</p>}
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a box that scrolls must be reachable by keyboard. */}
      <section className="text-box" tabIndex={0} aria-label={label}>
        <DiffText pieces={pieces} />
      </section>
    </>
  );
}
