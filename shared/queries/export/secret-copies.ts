// What counts as a copy of a secret.
import { oneLine } from "../../values/visible-text.ts";
import type { TextRange } from "./phrases.ts";
import { isWordLike } from "./secret-names.ts";

/** A secret that is shorter than this, or is a plain word, could be a part of another word by chance. */
const SHORTEST_UNMISTAKABLE = 8;
const WORD_CHARACTER = /[\p{L}\p{N}]/u;
const JOINED_WORD_CHARACTER = /[\p{L}\p{N}_-]/u;

/** Whether the stretch is a copy of its secret, as `draft` in `drafting` or `draft-2` is not. */
export function standsAlone(text: string, { start, end }: TextRange): boolean {
  const secret = text.slice(start, end);
  const isWord = isWordLike(secret);
  if (!isWord && secret.length >= SHORTEST_UNMISTAKABLE) return true;
  const joins = isWord ? JOINED_WORD_CHARACTER : WORD_CHARACTER;
  // In JSON, a line may end in `\n` just before the secret.
  const before = text[start - 2] === "\\" ? "" : text.charAt(start - 1);
  return !joins.test(before) && !joins.test(text.charAt(end));
}

/** The text as it is, in a preview, a JSON string and a URL, and what it would mean if found in the last two. */
export function spellingsOf(text: string): string[] {
  const spellers = [
    () => text,
    () => JSON.stringify(text).slice(1, -1),
    () => oneLine(text),
    () => encodeURIComponent(text),
    () => JSON.parse(`"${text}"`),
    () => decodeURIComponent(text),
  ];
  return spellers.flatMap((spell) => {
    try {
      return spell();
    } catch {
      return [];
    }
  });
}

function isByte(value: unknown): boolean {
  return typeof value === "number" && Number.isInteger(value) && value >= 0 && value < 256;
}

/** Undefined unless the value is bytes, or a list of their numbers, as JSON has a buffer. */
export function textOfBytes(value: object): string | undefined {
  const bytes = Array.isArray(value) && value.length > 0 && value.every(isByte) ? Uint8Array.from(value) : value;
  return ArrayBuffer.isView(bytes) ? new TextDecoder().decode(bytes as Uint8Array) : undefined;
}
