import type { Path } from "./entries.ts";
import { FoldbackError } from "./error.ts";
import type { ErrorCode } from "./error-code.ts";

const SPACE = /[ \t\r\n]*/y;
const WORD = /-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?|true|false|null/y;
const IN_STRING = /[ !#-[\]-\uffff]+|\\["\\/bfnrt]|\\u[\da-fA-F]{4}/y;
const MOST_LEVELS = 500;

/**
 * JSON that a person wrote. `JSON.parse` alone won't do: its errors quote the text, which may hold a credential, they
 * don't always say where, and it lets the second of two equal keys replace the first.
 */
export class JsonText {
  readonly value: unknown;
  private at = 0;
  private wanted: Path = [];
  private found = 0;

  constructor(private readonly text: string) {
    this.scan(0, false);
    this.take(SPACE);
    if (this.at < text.length) this.fail("there is more after the end of the value");
    this.value = JSON.parse(text);
  }

  /** An error about the value at `path`, or the nearest one around it. */
  errorAt(path: Path, code: ErrorCode, message: string): FoldbackError {
    Object.assign(this, { at: 0, found: 0, wanted: path });
    this.scan(0, true);
    return this.error(this.found, code, message);
  }

  private error(offset: number, code: ErrorCode, message: string): FoldbackError {
    const lines = this.text.slice(0, offset).split(/\r\n?|\n/);
    const [line, column] = [lines.length, lines[lines.length - 1].length + 1];
    return new FoldbackError(code, `Line ${line}, column ${column}: ${message}`, { line, column });
  }

  private fail(what: string, offset = this.at): never {
    const rest = this.text.slice(offset);
    let cause = what;
    if (rest === "") cause = this.text.trim() === "" ? "the file is empty" : "the file ends too early";
    else if (/^\/[/*]/.test(rest)) cause = "JSON has no comments";
    else if (/^['“”‘’]/.test(rest)) cause = 'JSON takes only straight double quotes (")';
    else if (rest.startsWith("```")) cause = "the Markdown fence around the JSON must go";
    else if (/^(NaN|-?Infinity|undefined)\b/.test(rest)) cause = "JSON has no NaN, Infinity or undefined, so use null";
    else if (this.text.includes("\0")) cause = "the file is not saved as UTF-8";
    throw this.error(offset, "JSON_INVALID", `${cause}. Mend the JSON and save it again.`);
  }

  private take(token: RegExp): boolean {
    token.lastIndex = this.at;
    if (!token.test(this.text)) return false;
    this.at = token.lastIndex;
    return true;
  }

  private skip(mark: string): boolean {
    this.take(SPACE);
    if (this.text[this.at] !== mark) return false;
    this.at++;
    return true;
  }

  /** The opening quote has been read. */
  private string(): string {
    const start = this.at - 1;
    while (this.take(IN_STRING));
    if (this.text[this.at] !== '"') this.fail("a string has an unknown escape, or a raw line break or tab");
    return this.text.slice(start, ++this.at);
  }

  private key(seen: Set<string>): string {
    if (!this.skip('"')) this.fail("a key in double quotes is needed here");
    const start = this.at - 1;
    const key: string = JSON.parse(this.string());
    if (seen.has(key)) this.fail("this key comes twice in one object, so one would be lost", start);
    seen.add(key);
    if (!this.skip(":")) this.fail("a colon is needed here");
    return key;
  }

  private scan(depth: number, onPath: boolean): void {
    this.take(SPACE);
    if (onPath) this.found = this.at;
    if (depth > MOST_LEVELS) throw this.error(this.at, "LIMIT_EXCEEDED", `JSON may nest ${MOST_LEVELS} levels deep.`);
    const closing = (this.skip("{") && "}") || (this.skip("[") && "]");
    if (!closing) {
      if (this.skip('"')) this.string();
      else if (!this.take(WORD)) this.fail("a value is needed here");
      return;
    }
    const seen = new Set<string>();
    for (let index = 0; !this.skip(closing); index++) {
      const comma = this.at;
      if (index > 0 && !this.skip(",")) this.fail(`a comma or ${closing} is needed here`);
      if (this.skip(closing)) this.fail("JSON allows no comma after the last item", comma);
      const key = closing === "}" ? this.key(seen) : index;
      this.scan(depth + 1, onPath && key === this.wanted[depth]);
    }
  }
}
