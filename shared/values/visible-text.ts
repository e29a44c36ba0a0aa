// A user's string, made fit to read: as text, with no JSON escapes, and with nothing in it hidden.

/** What would be invisible, or reorder the text around it. Joiners are left to the scripts and emoji that need them. */
const UNSEEN = /(?![\n\t\u200c\u200d])[\p{Cc}\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufeff]/gu;
const SPACE_MARKS: Record<string, string> = { " ": "␣", "\t": "⇥", "\n": "↵\n" };
const CONTROL_PICTURES = 0x2400;

/** As JSON and JavaScript would write it, such as `\u202e`. */
export function escapedCharacter(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
}

function spell(character: string): string {
  const code = character.charCodeAt(0);
  return code < 32 ? String.fromCharCode(CONTROL_PICTURES + code) : escapedCharacter(character);
}

export function visible(text: string): string {
  return text.replaceAll("\r\n", "\n").replace(UNSEEN, spell);
}

function markSpace(space: string): string {
  return space.replace(/[\s\p{Cf}]/gu, (character) => SPACE_MARKS[character] ?? spell(character));
}

/** For a text that has no quotes around it. The space at its start and its end is marked. */
export function withMarkedEdges(text: string): string {
  const start = text.length - text.trimStart().length;
  const end = Math.max(start, text.trimEnd().length);
  const marked = markSpace(text.slice(0, start)) + visible(text.slice(start, end)) + markSpace(text.slice(end));
  return marked.endsWith("\n") ? marked.slice(0, -1) : marked;
}

/** For what only one of two texts has, which may be no more than space. */
export function withMarkedSpace(text: string): string {
  if (/^[\s\p{Cf}]*$/u.test(text)) return markSpace(text);
  return visible(text.replace(/(?! )\s/g, markSpace));
}

export function oneLine(text: string): string {
  return visible(text).replaceAll("\n", "↵").replaceAll("\t", "⇥");
}

/** Curly quotes are for a text that has straight ones of its own. */
export function quoted(text: string): string {
  return text.includes('"') ? `“${text}”` : `"${text}"`;
}
