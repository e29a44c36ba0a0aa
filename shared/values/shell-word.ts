function octalEscapes(text: string): string {
  const bytes = new TextEncoder().encode(text);
  return Array.from(bytes, (byte) => `\\${byte.toString(8).padStart(3, "0")}`).join("");
}

/** The text as one word for a POSIX shell. */
export function shellWord(text: string): string {
  if (/^[\w@%+=:,./-]+$/.test(text)) return text;
  if (!/\p{Cc}/u.test(text)) return `'${text.replaceAll("'", `'\\''`)}'`;
  // Control characters are spelled out, so that the command can be shown and pasted as it is.
  return `$'${text.replace(/[\p{Cc}'\\]/gu, octalEscapes)}'`;
}

/** A command line with the characters that `shellWord` spelled out as they were. */
export function withoutShellQuoting(line: string): string {
  const decoded = (escapes: string): string => {
    const bytes = escapes.split("\\").slice(1);
    return new TextDecoder().decode(Uint8Array.from(bytes, (byte) => Number.parseInt(byte, 8)));
  };
  return line.replaceAll(`'\\''`, "'").replace(/(\\[0-7]{3})+/g, decoded);
}
