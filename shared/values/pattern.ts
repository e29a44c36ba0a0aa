/** The known pieces of a string. Anything may stand between two of them. */
export type Pattern = string[];

export const ANY_TEXT: Pattern = ["", ""];

export function fits(pattern: Pattern, text: string): boolean {
  if (pattern.length === 1) return pattern[0] === text;
  if (!text.startsWith(pattern[0])) return false;
  let from = pattern[0].length;
  for (const piece of pattern.slice(1, -1)) {
    const at = text.indexOf(piece, from);
    if (at < 0) return false;
    from = at + piece.length;
  }
  return text.slice(from).endsWith(pattern[pattern.length - 1]);
}
