// Finds secrets in free text, by what stands before them or by their own shape. Text may be long and is not ours, so
// no pattern here reads an unbounded stretch again from each of its characters.
import type { TextRange } from "./phrases.ts";
import { isSecret, isSecretName, isWordLike } from "./secret-names.ts";

/** In each, the first group is the secret. */
const SHAPES = [
  // A URL's password, and a token in place of its user.
  /:\/\/[^\s/:"'<>]{0,256}:([^\s/"<>]{1,1024})@/dg,
  /:\/\/[\w.-]{0,256}:(?!\d+[/?#])([^\s"<>@]{1,1024})@/dg,
  /:\/\/([\w-]{20,256})@/dg,
  // A signed URL, a webhook's address, and a URL that is escaped inside another.
  /[?&](?:sig|signature|X-Amz-Signature|X-Goog-Signature)=([^\s"'\\&]+)/dgi,
  /(?:hooks\.slack\.com\/services|discord\.com\/api\/webhooks)\/([\w/-]+)/dg,
  /%2F%2F[\w.-]{0,256}%3A(?!\d+%2F)([\w.%-]{1,1024}?)%40/dgi,
  /%(?:3F|26)[\w-]{0,32}(?:token|api_?key|secret|password)%3D((?:[\w.-]|%(?!26)){1,4096})/dgi,
  /\bcurl [^\n]{0,512}?(?<= )(?:-u|--user) \\{0,7}["']?[^\s:]{0,256}:([^\s"'\\]+)/dg,
  /<(?:\w{1,16}:)?(?:password|secret|token|apiKey)>([^<\s]{1,4096})<\//dgi,
  /\b(?:Bearer|Basic) ((?=[\w+/.~-]{0,64}[\d=A-Z])(?![A-Z][a-z]+\b)[\w+/.~-]{8,}=*)/dg,
  /-----BEGIN [A-Z ]{0,24}PRIVATE KEY(?: BLOCK)?-----\s*([^-]+(?:-[^-]+){0,16})/dg,
  // As PHP and Ruby print a pair, and as a terminal colours one.
  /(?:password|secret|token|api_?key)\\{0,7}["']? ?=> ?\\{0,7}["']([^"'\\\n]{1,1024})/dgi,
  /(?:password|secret|token|api_?key)(?:\p{Cc}\[[\d;]{0,16}m){1,4} ?[:=] ?(?:\p{Cc}\[[\d;]{0,16}m){0,4}["']?([^\s"'\p{Cc}]{1,1024})/dgiu,
  // A JSON Web Token, and the keys of some well-known services.
  /(?<![\w-])(eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]*)/dg,
  /(?<![\w-])((?:sk-|[sr]k_live_|gh[opsur]_|github_pat_|glpat-|xox[abps]-|AIza)(?=[\w-]{0,64}[\dA-Z])[\w-]{20,})/dg,
  /(?<![\w-])((?:npm|hf|whsec|sk_test)_(?=[a-z]{0,64}[\dA-Z])[A-Za-z\d]{24,})/dg,
  /\b(AKIA[A-Z\d]{16})\b/dg,
  // `JSON.parse` quotes a piece of a long text, which is too little of a secret to be known as its copy.
  /Unexpected token '.', (\.\.\.".{1,24}"(?:\.\.\.)?|".{1,24}"\.\.\.) is not valid JSON/dgs,
];

/** A name and what leads to its value. The groups are the name in each form, and `:` or `=`. */
const NAME = new RegExp(
  [
    // --name value
    /(?<![\w.-])(--[\w-]{1,64}) (?!-)/.source,
    // "name": "name", "value": value
    /\b(?:[Nn]ame|[Kk]ey)\\{0,7}": ?\\{0,7}"([\w.-]{1,64})\\{0,7}",\s{0,64}\\{0,7}"[Vv]alue\\{0,7}": ?/.source,
    // name=value, name: value and "name": value
    /(?<![\w.-])([\w.-]{1,64})(?:\\{0,7}["'])?[ \t]{0,16}([:=])(?![=>])[ \t]*/.source,
    // ["name", value]
    /[[(]\s{0,64}\\{0,7}["']([\w.-]{1,64})\\{0,7}["'],\s*/.source,
  ].join("|"),
  "g",
);

/** Every match of `SHAPES` or `NAME` has one of these. Looking for a single character is far faster than a pattern. */
const TELLTALES = [...":=[(-_ABJ%</"];

/** JSON that is inside a JSON string has backslashes before its quotes. */
const QUOTE = /\\*["']/y;
/** A comma ends it only where a space or another name follows. */
const BARE_VALUE = /[^\s"'\\&,;)\]}]+(?:,(?![\w.-]{1,64}[:=])[^\s"'\\&,;)\]}]+){0,64}/y;
/** In `apiKey: string = "…"`, what comes before the value. */
const TYPE_ANNOTATION = /[A-Za-z]{1,32} = (?=\\{0,7}["'])/y;
/** YAML's `|` or `>`, and the first line of its text. */
const BLOCK_VALUE = /[|>][+-]?\r?\n +[^\r\n]+/y;
const REST_OF_LINE = /[^\r\n"'\\]+/y;
const MORE_WORDS = /[ ,]+\p{L}/uy;
const NO_VALUE = /^(true|false|null|undefined|\[\s*\]|\{\s*\})$/;
/** The headers whose values have spaces in them. */
const WHOLE_LINE_NAME = /(authorization|cookie)$/i;

function matchAt(pattern: RegExp, text: string, index: number): string | undefined {
  pattern.lastIndex = index;
  return pattern.exec(text)?.[0];
}

/** Where the string that starts at `start` is closed by `quote`. Text that was cut short closes it at its end. */
function endOfString(text: string, start: number, quote: string): number {
  const mark = quote.slice(-1);
  for (let at = text.indexOf(mark, start); at >= 0; at = text.indexOf(mark, at + 1)) {
    let backslashes = 0;
    while (text[at - 1 - backslashes] === "\\") backslashes++;
    // Each level of nesting doubles the backslashes of the string's own content.
    if (backslashes % (2 * quote.length) === quote.length - 1) return at + 1 - quote.length;
  }
  return text.length;
}

/** Just after the bracket that closes the one at `start`. */
function endOfBrackets(text: string, start: number): number {
  const token = /[[\]{}]|\\{0,7}["']/g;
  token.lastIndex = start;
  let depth = 0;
  for (let match = token.exec(text); match; match = token.exec(text)) {
    const [found] = match;
    if (found === "[" || found === "{") depth++;
    else if (found === "]" || found === "}") depth--;
    else token.lastIndex = endOfString(text, token.lastIndex, found) + found.length;
    if (depth === 0) return token.lastIndex;
  }
  return text.length;
}

/** In "Unexpected token: end", "password: expected a string" or "password:reset", the colon assigns nothing. */
function isProse(text: string, name: string, { start, end }: TextRange): boolean {
  if (name.toLowerCase() === "key") return true;
  if (!isWordLike(text.slice(start, end).replace(/\.$/, ""))) return false;
  return /^tokens?$/i.test(name) || text[start - 1] === ":" || matchAt(MORE_WORDS, text, end) !== undefined;
}

function valueFrom(text: string, start: number, name: string, separator: string | undefined): TextRange | undefined {
  const annotation = separator === ":" && matchAt(TYPE_ANNOTATION, text, start);
  if (annotation) return valueFrom(text, start + annotation.length, name, "=");
  const block = matchAt(BLOCK_VALUE, text, start);
  if (block) return { start: start + block.length - block.replace(/^\S+\s+/, "").length, end: start + block.length };
  const quote = matchAt(QUOTE, text, start);
  if (quote) return { start: start + quote.length, end: endOfString(text, start + quote.length, quote) };
  if (text[start] === "[" || text[start] === "{") return { start, end: endOfBrackets(text, start) };
  const isHeader = separator === ":" && WHOLE_LINE_NAME.test(name);
  const bare = matchAt(isHeader ? REST_OF_LINE : BARE_VALUE, text, start) ?? "";
  const value = { start, end: start + bare.length };
  return separator === ":" && isProse(text, name, value) ? undefined : value;
}

/** A list or an object in the text, where it is JSON, and otherwise the text itself. */
export function parsedOrText(text: string): unknown {
  try {
    return /^[[{]/.test(text) ? JSON.parse(text) : text;
  } catch {
    return text;
  }
}

function namedSecrets(text: string): TextRange[] {
  const found: TextRange[] = [];
  NAME.lastIndex = 0;
  for (let match = NAME.exec(text); match; match = NAME.exec(text)) {
    const [, flag, labelled, assigned, separator, paired] = match;
    const name = flag ?? labelled ?? assigned ?? paired;
    const stretch = isSecretName(name) && valueFrom(text, NAME.lastIndex, name, separator);
    if (!stretch) continue;
    const value = text.slice(stretch.start, stretch.end);
    if (!NO_VALUE.test(value) && isSecret(name, parsedOrText(value))) found.push(stretch);
    NAME.lastIndex = stretch.end;
  }
  return found;
}

/** The stretches of the text that look secret. They are in no order, and may overlap. */
export function secretsInText(text: string): TextRange[] {
  if (!TELLTALES.some((character) => text.includes(character))) return [];
  const found = namedSecrets(text);
  for (const shape of SHAPES) {
    for (let match = shape.exec(text); match; match = shape.exec(text)) {
      const [start, end] = (match.indices as [number, number][])[1];
      found.push({ start, end });
    }
  }
  return found;
}
