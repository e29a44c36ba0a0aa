import { type ReactElement, useMemo } from "react";
import { wordDiff } from "../../../shared/analysis/tasks/word-diff.ts";
import type { ClippedText } from "../../../shared/runs/transcript.ts";
import { plural } from "../../../shared/values/preview.ts";
import { numbered } from "../../controls/numbered.ts";

/** Unchanged text keeps this many characters on each side of a change. */
const CONTEXT = 200;

/** Spells out the characters that would be invisible, or reorder the text around them. */
export function visible(text: string): string {
  return text.replace(/\r\n/g, "\n").replace(/(?![\n\t])[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, (character) => {
    const code = character.charCodeAt(0);
    return code < 32 ? String.fromCharCode(0x2400 + code) : `\\u${code.toString(16).padStart(4, "0")}`;
  });
}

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

function shortened(text: string, isFirst: boolean, isLast: boolean): string {
  if (text.length < 3 * CONTEXT) return text;
  return `${isFirst ? "" : text.slice(0, CONTEXT)}\n⋯\n${isLast ? "" : text.slice(-CONTEXT)}`.replace(/^\n(?=⋯)/, "");
}

/** Two texts as one: what only `a` has is struck out, and what only `b` has is underlined. */
export function TextDiff({ a, b, label }: { a: ClippedText; b: ClippedText; label: string }): ReactElement {
  const pieces = useMemo(() => wordDiff(visible(a.text), visible(b.text)), [a.text, b.text]);
  const isClipped = a.omitted + b.omitted > 0;
  const note = isClipped ? "Only their starts are compared." : a.text === b.text && "The same, word for word.";
  return (
    <>
      {note && <p className="muted">{note}</p>}
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a box that scrolls must be reachable by keyboard. */}
      <section className="text-box" tabIndex={0} aria-label={label}>
        {numbered(pieces).map(({ item: { side, text }, key }, index) => {
          if (side === "a") return <del key={key}>{text}</del>;
          if (side === "b") return <ins key={key}>{text}</ins>;
          return pieces.length === 1 ? text : shortened(text, index === 0, index === pieces.length - 1);
        })}
      </section>
    </>
  );
}
