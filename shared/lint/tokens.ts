// Enough of JavaScript's grammar to tell a function's names from its strings, comments and regular expressions.

const BLANK = /(?:\s+|\/\/.*|\/\*[\s\S]*?\*\/)*/y;
const TOKEN =
  /[\p{ID_Continue}$]+|"(?:\\[\s\S]|[^"\\])*"|'(?:\\[\s\S]|[^'\\])*'|\.\.\.|=>|[=!]==?|\?\.|\+\+|--|[\s\S]/uy;
const PATTERN = /\/(?:\\.|\[(?:\\.|[^\]\\\n])*\]|[^/\\[\n])+\/\w*/y;
/** From a backtick, or the brace that ends a substitution, to the next substitution or the template's end. */
const TEMPLATE_TEXT = /[`}](?:\\[\s\S]|\$(?!\{)|[^`\\$])*(?:`|\$\{)/y;
/** After these, a slash starts a regular expression and not a division. */
const BEFORE_OPERAND = /^(?:[-+*%&|^~<>=!?:;,([{]|=>|[=!]==?|return|typeof|case|in|of|else)$/;

const OPENING = new Set(["(", "[", "{"]);
const CLOSING = new Set([")", "]", "}"]);

/** Strings keep their quotes. A template's text becomes a backtick, and its substitutions are put in parentheses. */
export function tokensOf(code: string): string[] {
  const tokens: string[] = [];
  const braces: ("block" | "substitution")[] = [];
  let at = 0;
  const read = (pattern: RegExp): string => {
    pattern.lastIndex = at;
    const text = pattern.exec(code)?.[0] ?? "";
    at += text.length;
    return text;
  };
  for (read(BLANK); at < code.length; read(BLANK)) {
    const first = code[at];
    const resumes = first === "}" && braces.pop() === "substitution";
    const text = first === "`" || resumes ? read(TEMPLATE_TEXT) : "";
    if (text) {
      tokens.push(resumes ? ")" : "`");
      if (text.endsWith("`")) continue;
      tokens.push("(");
      braces.push("substitution");
    } else {
      if (first === "{") braces.push("block");
      tokens.push((first === "/" && BEFORE_OPERAND.test(tokens.at(-1) ?? "(") && read(PATTERN)) || read(TOKEN));
    }
  }
  return tokens;
}

/** The index of the first token from `start` on that is one of `stops` outside any inner bracket, or that closes. */
export function endOf(tokens: string[], start: number, ...stops: string[]): number {
  let depth = 0;
  for (let index = start; index < tokens.length; index++) {
    const token = tokens[index];
    if (depth === 0 && (CLOSING.has(token) || stops.includes(token))) return index;
    if (OPENING.has(token)) depth++;
    if (CLOSING.has(token)) depth--;
  }
  return tokens.length;
}

/** The comma-separated parts inside the bracket at `opening`. */
export function partsOf(tokens: string[], opening: number): string[][] {
  const parts: string[][] = [];
  for (let start = opening + 1, more = true; more; ) {
    const end = endOf(tokens, start, ",");
    if (end > start) parts.push(tokens.slice(start, end));
    more = tokens[end] === ",";
    start = end + 1;
  }
  return parts;
}
