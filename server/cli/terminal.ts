import { once } from "node:events";
import { escapedCharacter } from "../../shared/values/visible-text.ts";

const COLOURS = { bold: 1, dim: 2, red: 31, green: 32, yellow: 33, blue: 34, magenta: 35 };
export type Colour = keyof typeof COLOURS;

/** Text with an optional colour. Only `colouredAs` turns it into escape codes, so a run's text can never hold any. */
export type Piece = string | { text: string; colour: Colour | undefined };

const coloured = process.stdout.isTTY === true && !process.env.NO_COLOR && process.env.TERM !== "dumb";

export const paint = (colour: Colour | undefined, text: string): Piece => ({ text, colour });

/** Spells out the characters that would move the cursor, recolour the screen or reorder the text. */
function printable(text: string): string {
  return text.replace(/[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, escapedCharacter);
}

/** `JSON.stringify` leaves the upper control characters as they are. */
export function printableJson(json: string): string {
  return json.replace(/[\u007f-\u009f]/g, escapedCharacter);
}

const textOf = (piece: Piece): string => printable(typeof piece === "string" ? piece : piece.text);

function colouredAs(piece: Piece, text: string): string {
  const colour = typeof piece === "string" ? undefined : piece.colour;
  return coloured && colour ? `\u001b[${COLOURS[colour]}m${text}\u001b[0m` : text;
}

export function line(...pieces: Piece[]): string {
  return `${pieces.map((piece) => colouredAs(piece, textOf(piece))).join("")}\n`;
}

export const WIDEST_COLUMN = 60;

/** Aligns the columns. `widths` carries them from one page of a long table to the next. */
export function table(rows: Piece[][], widths: number[] = []): string {
  const texts = rows.map((row) => row.map(textOf));
  for (const row of texts) {
    row.forEach((text, column) => {
      widths[column] = Math.max(widths[column] ?? 0, Math.min(WIDEST_COLUMN, text.length));
    });
  }
  const lines = texts.map((row, index) => {
    const cells = row.map((text, column) => {
      const padding = " ".repeat(Math.max(0, widths[column] - text.length));
      return colouredAs(rows[index][column], text) + padding;
    });
    return `${cells.join("  ").trimEnd()}\n`;
  });
  return lines.join("");
}

/** Waits while the reader is behind, so that long output takes no memory. */
export async function write(text: string): Promise<void> {
  if (!process.stdout.write(text)) await once(process.stdout, "drain");
}

export function writeJson(value: unknown): Promise<void> {
  const indent = process.stdout.isTTY ? 2 : undefined;
  return write(`${printableJson(JSON.stringify(value, null, indent))}\n`);
}

export function warn(message: string): void {
  // A mistyped database URL is quoted back in a message, and must not bring its password along.
  const safe = message
    .trimEnd()
    .replace(/(:\/+[^\s:/]*:)\S+@/g, "$1…@")
    .replace(/(password=)\S+/gi, "$1…");
  process.stderr.write(`${safe.split("\n").map(printable).join("\n")}\n`);
}

/** Shown only to a person, and overwritten by the next. */
export function progress(message: string): void {
  if (process.stderr.isTTY) process.stderr.write(`\r\u001b[K${printable(message)}`);
}
