import { previewsOf } from "./changes.ts";
import { differences } from "./differences.ts";
import { entriesOf, formatPath, isPlain } from "./entries.ts";
import { preview } from "./preview.ts";
import { startOf } from "./text-cuts.ts";
import { oneLine } from "./visible-text.ts";

const BETWEEN_FIELDS = " · ";
const LEAST_FIELD_WIDTH = 40;
const DIFFERING_FIELDS = 4;
const DIFFERING_WIDTH = 32;

/** Without quotes, such a text would pass for another kind of value, or hide a part of itself. */
const MISTAKABLE = /^$|^[\s"“[{]|\s$|^(true|false|null|undefined|absent|NaN|-?Infinity|-?\d+n)$|^\w+( \{|\()/;

function bare(value: unknown, width: number): string {
  if (typeof value !== "string") return preview(value, width);
  const shown = value.length > width ? `${startOf(value, width)}…` : value;
  return MISTAKABLE.test(shown) || !Number.isNaN(Number(shown)) ? preview(value, width) : oneLine(shown);
}

/** A payload as a line to read, of about `width` characters: `approved: false · feedback: Add a test.` */
export function fieldsLine(value: unknown, width: number): string {
  const entries = isPlain(value) ? entriesOf(value) : [];
  if (entries.length === 0) return bare(value, width);
  const fieldWidth = Math.max(LEAST_FIELD_WIDTH, Math.floor(width / entries.length));
  let line = "";
  for (const [key, child] of entries) {
    if (line.length > width) return `${line}${BETWEEN_FIELDS}…`;
    line += `${line && BETWEEN_FIELDS}${bare(key, LEAST_FIELD_WIDTH)}: ${bare(child, fieldWidth)}`;
  }
  return line;
}

/** A line for each of two payloads, of only what tells them apart. */
export function differingLines(a: unknown, b: unknown): { a: string; b: string } {
  const fields = differences(a, b, DIFFERING_FIELDS + 1).map((difference, index) => {
    if (index === DIFFERING_FIELDS) return ["…", "…"];
    const name = formatPath(difference.path);
    return previewsOf(difference, DIFFERING_WIDTH).map((text) => (name ? `${name}: ${text}` : text));
  });
  const lineOf = (side: 0 | 1): string => fields.map((texts) => texts[side]).join(BETWEEN_FIELDS);
  return { a: lineOf(0), b: lineOf(1) };
}
