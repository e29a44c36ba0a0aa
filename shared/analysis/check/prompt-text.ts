import { INERT_CLOSE, INERT_OPEN } from "../../values/inert-mark.ts";
import type { Pattern } from "../../values/pattern.ts";

const WORDS_AROUND = 5;
const LONGEST_EXCERPT = 160;
/** How much of a part is looked for, to find where it stands in a prompt that has changed. */
const ANCHOR = 8;
/** What a template makes of a value that isn't there. */
const HOLES = [/\bundefined\b/g, /\bNaN\b/g, /\[object Object\]/g];

/** Each word with the space after it. */
function wordsOf(text: string): string[] {
  return text.split(/(?<=\s)(?=\S)/);
}

/** What is left of a prompt without the texts that a replay can't know. */
export function knownParts(prompt: string): Pattern {
  const [first, ...rest] = prompt.split(INERT_OPEN);
  return [first, ...rest.map((part) => part.split(INERT_CLOSE)[1] ?? "")];
}

/** The prompt, with each word that is another in one of its variants marked as unknown. */
export function withoutVarying(prompt: string, variants: string[]): string {
  const unknown = INERT_OPEN + INERT_CLOSE;
  const words = wordsOf(prompt);
  const others = variants.map(wordsOf);
  if (others.some(({ length }) => length !== words.length)) return unknown;
  return words.map((word, index) => (others.every((other) => other[index] === word) ? word : unknown)).join("");
}

/** The parts as one text, with what the recorded prompt has between them. */
export function filledFrom(recorded: string, [first, ...rest]: Pattern): string {
  let text = first;
  for (const part of rest) {
    const before = text.slice(-ANCHOR);
    const from = recorded.indexOf(before, Math.max(0, text.length - LONGEST_EXCERPT));
    const to = part === "" ? recorded.length : recorded.indexOf(part.slice(0, ANCHOR), from + before.length);
    text += (from < 0 || to < 0 ? "…" : recorded.slice(from + before.length, to)) + part;
  }
  return text;
}

export function newWords(before: string, after: string): string[] {
  const known = new Set(wordsOf(before));
  return wordsOf(after).filter((word) => !known.has(word));
}

/** The word for a missing value that `after` has more often than `before`. */
export function newHole(before: string, after: string): string | undefined {
  const hole = HOLES.find((each) => (after.match(each)?.length ?? 0) > (before.match(each)?.length ?? 0));
  return hole && after.match(hole)?.[0];
}

/** The words from the first that differs to the last, with a few on each side. */
export function changedWords(before: string, after: string): { before: string; after: string } {
  const [old, today] = [wordsOf(before), wordsOf(after)];
  const shorter = Math.min(old.length, today.length);
  let same = 0;
  while (same < shorter && old[same] === today[same]) same++;
  let sameAtEnd = 0;
  while (same + sameAtEnd < shorter && old.at(-1 - sameAtEnd) === today.at(-1 - sameAtEnd)) sameAtEnd++;

  function excerptOf(words: string[]): string {
    const lead = words.slice(Math.max(0, same - WORDS_AROUND), same).join("");
    const shownLead = lead.slice(-LONGEST_EXCERPT / 2);
    const text = shownLead + words.slice(same, words.length - sameAtEnd + WORDS_AROUND).join("");
    const isCutBefore = same > WORDS_AROUND || shownLead !== lead;
    const isCutAfter = sameAtEnd > WORDS_AROUND || text.length > LONGEST_EXCERPT;
    const shown = text.slice(0, LONGEST_EXCERPT).replace(/\s+/g, " ").trim();
    return `${isCutBefore ? "…" : ""}${shown}${isCutAfter ? "…" : ""}`;
  }

  return { before: excerptOf(old), after: excerptOf(today) };
}
