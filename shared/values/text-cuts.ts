// Where a text can be cut without breaking a character.

/** The nearest index, at or before this one, that is not inside a character. */
export function characterStart(text: string, index: number): number {
  return index > 0 && (text.codePointAt(index - 1) ?? 0) > 0xffff ? index - 1 : index;
}

export function startOf(text: string, length: number): string {
  return text.slice(0, characterStart(text, length));
}

/** At most that much of a text's end. It starts with a word, if one starts near there. */
export function endOf(text: string, length: number): string {
  if (text.length <= length) return text;
  const end = text.slice(characterStart(text, text.length - length));
  return end.replace(/^[\p{L}\p{N}\p{M}_]{0,20} /u, "");
}

const WORD_CHARACTER = /[\p{L}\p{N}\p{M}_]/u;
const LONGEST_WORD = 20;

/** How much two texts share at their start, in whole words. */
export function sharedStart(a: string, b: string): number {
  const most = Math.min(a.length, b.length);
  let same = 0;
  while (same < most && a.charCodeAt(same) === b.charCodeAt(same)) same++;
  const isInWord = WORD_CHARACTER.test(a.charAt(same) + b.charAt(same));
  const least = isInWord ? Math.max(0, same - LONGEST_WORD) : same;
  while (same > least && WORD_CHARACTER.test(a[same - 1])) same--;
  return Math.min(characterStart(a, same), characterStart(b, same));
}

/** How much two texts share at their end, in whole words. */
export function sharedEnd(a: string, b: string): number {
  const most = Math.min(a.length, b.length);
  let same = 0;
  while (same < most && a.charCodeAt(a.length - 1 - same) === b.charCodeAt(b.length - 1 - same)) same++;
  const isInWord = WORD_CHARACTER.test(a.charAt(a.length - 1 - same) + b.charAt(b.length - 1 - same));
  const least = isInWord ? Math.max(0, same - LONGEST_WORD) : same;
  while (same > least && WORD_CHARACTER.test(a[a.length - same])) same--;
  const splitsCharacter = [a, b].some((text) => characterStart(text, text.length - same) < text.length - same);
  return splitsCharacter ? same - 1 : same;
}
