import { isUtf8 } from "node:buffer";
import { messageOf } from "../../../../shared/values/error.ts";
import { jsonMistakeIn } from "../../../../shared/values/json-text.ts";
import { LIMITS } from "../../../../shared/values/limits.ts";
import { checkLimits } from "../../run-limits.ts";
import { importError } from "./import-error.ts";
import { ImportItem } from "./import-item.ts";
import { type ItemRange, isList, splitLines, splitList } from "./split-items.ts";

const BYTE_ORDER_MARK = Buffer.from("\ufeff");
const CONFLICT_MARK = /^(<{7}|={7}|>{7}|\|{7})/;
/** Room for what a row holds besides its payload. */
const ROW_KEY_BYTES = 2 ** 16;

/** The first item may be a header or an input, and so no row. The store holds the run to the exact limits. */
function checkSize(name: string, ranges: Iterable<ItemRange>): void {
  let rows = -1;
  let largest = 0;
  for (const { start, end } of ranges) {
    rows++;
    if (rows > 0) largest = Math.max(largest, end - start);
  }
  checkLimits(name, { rows });
  if (largest > LIMITS.payloadBytes + ROW_KEY_BYTES) checkLimits(name, { largest });
}

function* readLines(bytes: Buffer, name: string): Generator<ImportItem> {
  for (const { start, end, line } of splitLines(bytes)) {
    const text = bytes.toString("utf8", start, end);
    if (text.trim() === "") continue;
    const where = `${name}, line ${line}`;
    if (CONFLICT_MARK.test(text)) throw importError(where, "a merge conflict is marked here. Resolve it first");
    let value: unknown;
    try {
      value = JSON.parse(text);
    } catch (error) {
      const mistake = jsonMistakeIn(text) ?? { column: 1, cause: messageOf(error) };
      const cause = mistake.column > text.length ? "the line ends too early" : mistake.cause;
      throw importError(where, `it is not JSON (${cause}). Give one whole object on each line, or one list`);
    }
    yield new ImportItem(where, value, line);
  }
}

/** Parses a range as a list of its own. Zeros stand in for the items before and after it, so that commas count. */
function parseRange(bytes: Buffer, name: string, { start, end, line }: ItemRange, isFirst: boolean): unknown {
  const before = isFirst ? "[" : "[0,";
  const after = end < bytes.length ? ",0]" : "";
  const text = before + bytes.toString("utf8", start, end) + after;
  try {
    return JSON.parse(text)[isFirst ? 0 : 1];
  } catch (error) {
    const mistake = jsonMistakeIn(text.trimEnd()) ?? { line: 1, cause: messageOf(error) };
    throw importError(`${name}, line ${line + mistake.line - 1}`, `it is not one JSON list (${mistake.cause})`);
  }
}

function* readList(bytes: Buffer, name: string): Generator<ImportItem> {
  let count = 0;
  for (const range of splitList(bytes)) {
    const value = parseRange(bytes, name, range, count === 0);
    const isEmptyList = value === undefined;
    if (!isEmptyList) yield new ImportItem(`${name}, item ${++count}`, value, range.line);
  }
}

/** The items of a JSON list, or the lines of JSON Lines. A file past a limit is refused before any is parsed. */
export function readItems(file: Buffer, name: string, { linesOnly = false } = {}): Generator<ImportItem> {
  if (!isUtf8(file) || file.includes(0)) throw importError(name, "it is not UTF-8 text. Save it as UTF-8");
  const hasMark = file.subarray(0, BYTE_ORDER_MARK.length).equals(BYTE_ORDER_MARK);
  const bytes = hasMark ? file.subarray(BYTE_ORDER_MARK.length) : file;
  const [split, read] = !linesOnly && isList(bytes) ? [splitList, readList] : [splitLines, readLines];
  checkSize(name, split(bytes));
  return read(bytes, name);
}
