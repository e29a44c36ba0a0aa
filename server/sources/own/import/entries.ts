import { type Container, isPlain } from "../../../../shared/values/entries.ts";
import { FoldbackError, messageOf } from "../../../../shared/values/error.ts";
import { firstIndex } from "../../../../shared/values/sorted.ts";

/** One JSON object of a file, and the way to blame it. */
export class Entry {
  readonly fields: Container;

  constructor(
    private readonly where: string,
    value: unknown,
  ) {
    this.fields = isPlain(value) ? value : this.refuse('it must be a JSON object, such as {"type":"START"}');
  }

  refuse(problem: string): never {
    throw importError(this.where, problem);
  }

  /** Blames this entry for whatever `read` refuses. */
  blame<T>(read: () => T): T {
    try {
      return read();
    } catch (error) {
      return this.refuse(messageOf(error).replace(/\.$/, ""));
    }
  }

  /** Null where the field is absent. */
  text(name: string): string | null {
    const value = this.fields[name] ?? null;
    return value === null || typeof value === "string" ? value : this.refuse(`"${name}" must be a string`);
  }
}

export function importError(where: string, problem: string): FoldbackError {
  return new FoldbackError("IMPORT_INVALID", `${where}: ${problem}. Nothing was imported.`);
}

function decode(bytes: Uint8Array, name: string): string {
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    throw importError(name, "it is not UTF-8 text. Save it as UTF-8");
  }
}

function syntaxError(text: string): string {
  try {
    JSON.parse(text);
    return "";
  } catch (error) {
    return messageOf(error);
  }
}

/** V8 gives no position for an unexpected token, so that line is the first after which the text already has one. */
function lineOfError(text: string, message: string): number {
  const position = /at position (\d+)/.exec(message)?.[1];
  if (position !== undefined) return text.slice(0, Number(position)).split("\n").length;
  const lines = text.trimEnd().split("\n");
  const hasIt = (index: number): boolean =>
    syntaxError(lines.slice(0, index + 1).join("\n")).startsWith("Unexpected token");
  return Math.min(firstIndex(lines.length, hasIt) + 1, lines.length);
}

function parseList(text: string, name: string): unknown[] {
  try {
    return JSON.parse(text);
  } catch (error) {
    const message = messageOf(error);
    const where = `${name}, line ${lineOfError(text, message)}`;
    throw importError(where, `it is not one JSON list (${message.replace(/\s+/g, " ")})`);
  }
}

/** The items of a JSON list, or the lines of JSON Lines that aren't blank. */
export function* entriesIn(bytes: Uint8Array, name: string): Generator<Entry> {
  const text = decode(bytes, name);
  if (text.includes("\0")) throw importError(name, "it is not UTF-8 text. Save it as UTF-8");
  if (text.trimStart().startsWith("[")) {
    for (const [index, item] of parseList(text, name).entries()) yield new Entry(`${name}, item ${index + 1}`, item);
    return;
  }
  for (const [index, line] of text.split(/\r\n?|\n/).entries()) {
    if (line.trim() === "") continue;
    const where = `${name}, line ${index + 1}`;
    let value: unknown;
    try {
      value = JSON.parse(line);
    } catch (error) {
      throw importError(where, `it is not JSON (${messageOf(error)}). Give one whole object on each line, or one list`);
    }
    yield new Entry(where, value);
  }
}
