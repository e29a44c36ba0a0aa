// A file is cut into items as bytes, which lie outside the heap. So its items can be counted and weighed before any is
// parsed, and no string ever holds the whole of it.

/** The bytes from `start` up to `end`. */
export interface ItemRange {
  start: number;
  end: number;
  /** The line that `start` is on, from 1. */
  line: number;
}

const [LF, CR, TAB, SPACE, QUOTE, BACKSLASH, COMMA] = Buffer.from('\n\r\t "\\,');
const [OPEN_LIST, CLOSE_LIST, OPEN_OBJECT, CLOSE_OBJECT] = Buffer.from("[]{}");

function isVisible(byte: number): boolean {
  return byte !== SPACE && byte !== LF && byte !== CR && byte !== TAB;
}

/** Gives `end` where there is only white space. */
function firstVisible(bytes: Uint8Array, start: number, end: number): number {
  let offset = start;
  while (offset < end && !isVisible(bytes[offset])) offset++;
  return offset;
}

function endsLine(bytes: Uint8Array, offset: number): boolean {
  return bytes[offset] === LF || (bytes[offset] === CR && bytes[offset + 1] !== LF);
}

export function isList(bytes: Uint8Array): boolean {
  return bytes.find(isVisible) === OPEN_LIST;
}

/** The lines that aren't blank. */
export function* splitLines(bytes: Uint8Array): Generator<ItemRange> {
  let start = 0;
  for (let line = 1; start < bytes.length; line++) {
    let end = start;
    while (end < bytes.length && !endsLine(bytes, end)) end++;
    if (firstVisible(bytes, start, end) < end) yield { start, end, line };
    start = end + 1;
  }
}

/** The offset of the next comma that is in no string, object or list, or else the file's length. */
function nextComma(bytes: Uint8Array, start: number): number {
  let depth = 0;
  let inString = false;
  for (let offset = start; offset < bytes.length; offset++) {
    const byte = bytes[offset];
    if (inString && byte === BACKSLASH) offset++;
    else if (byte === QUOTE) inString = !inString;
    else if (inString) continue;
    else if (byte === OPEN_LIST || byte === OPEN_OBJECT) depth++;
    else if (byte === CLOSE_LIST || byte === CLOSE_OBJECT) depth--;
    else if (byte === COMMA && depth === 0) return offset;
  }
  return bytes.length;
}

/**
 * Cuts what follows a list's opening bracket at the commas between its items. The last range runs to the end of the
 * file, closing bracket included. Nothing is checked here: a mistake shows when its range is parsed.
 */
export function* splitList(bytes: Uint8Array): Generator<ItemRange> {
  let start = bytes.indexOf(OPEN_LIST) + 1;
  let line = 1;
  let counted = 0;
  while (start <= bytes.length) {
    const end = nextComma(bytes, start);
    const visible = firstVisible(bytes, start, end);
    if (visible < end) start = visible;
    for (; counted < start; counted++) if (endsLine(bytes, counted)) line++;
    yield { start, end, line };
    start = end + 1;
  }
}

/** Cuts what lies between an object's braces at the commas between its fields. */
export function* splitFields(bytes: Buffer): Generator<Buffer> {
  for (let start = 0; start < bytes.length; ) {
    const end = nextComma(bytes, start);
    yield bytes.subarray(start, end);
    start = end + 1;
  }
}
