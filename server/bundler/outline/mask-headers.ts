// Header values are credentials. They are found in the text, not in a syntax tree, because an excerpt also shows code
// that the bundler dropped and JSON that doesn't parse.

export const HEADERS = /headers$/i;

const MASK = "•••";
/** A shorter value is masked where it is defined, but not searched for elsewhere. */
const SHORTEST_SECRET = 8;
const LOOK_AHEAD = 80;
/** A comment, a string in any of three quotes (perhaps left open), a spread, a word, or one other character. */
const TOKEN =
  /\/\/.*|\/\*[\s\S]*?\*\/|"(?:\\.|[^"\\\n]+)*"?|'(?:\\.|[^'\\\n]+)*'?|`(?:\\[\s\S]|[^`\\]+)*`?|\.\.\.|\.?[\w$]+|\S/g;
/** What lies between a key or a variable's name and its value: closing quotes, perhaps a type, and `:` or `=`. */
const AFTER_NAME = String.raw`["'\]]*\s*(?::[^=\n{}"'\x60[]*=(?!>)|[:=](?![=>]))\s*`;

interface SecretRange {
  from: number;
  to: number;
}

/** The literals in the expression at `from`, keys aside, and the names that it uses. */
function scan(text: string, from: number): { ranges: SecretRange[]; names: string[] } {
  const ranges: SecretRange[] = [];
  const names: string[] = [];
  const tokens = new RegExp(TOKEN);
  tokens.lastIndex = from;
  let depth = 0;
  let previous = "";
  for (let match = tokens.exec(text); match; match = tokens.exec(text)) {
    const [token] = match;
    const to = tokens.lastIndex;
    if (/^\/[/*]/.test(token)) continue;
    if ("{[(".includes(token)) depth++;
    if ("}])".includes(token) && --depth < 0) break;
    if (depth === 0 && ",;".includes(token)) break;
    const following = text.slice(to, to + LOOK_AHEAD);
    const isKey = depth > 0 && "{,".includes(previous) && /^\s*:/.test(following);
    previous = token;
    if (isKey) continue;
    if (/^["'`]/.test(token)) {
      const isClosed = token.length > 1 && token.endsWith(token[0]);
      ranges.push({ from: match.index + 1, to: isClosed ? to - 1 : to });
      for (const [, interpolated] of token.matchAll(/\$\{\s*([\w$]+)/g)) names.push(interpolated);
    } else if (/^\d/.test(token)) {
      ranges.push({ from: match.index, to });
    } else if (/^[\w$]/.test(token)) {
      names.push(token);
    }
    // Without a semicolon, the expression ends with its line, unless an operator joins the next one to it.
    const endsAtLineBreak = !"+?:|".includes(token) && /^[ \t]*[\r\n]\s*[^\s+?:|]/.test(following);
    if (depth === 0 && endsAtLineBreak) break;
  }
  return { ranges, names };
}

/** A pattern for the start of a variable's declaration, where its value is a literal or comes from `process`. */
function declarationOf(name: string): string {
  return String.raw`\b(?:const|let|var)\s+${name.replaceAll("$", "\\$")}${AFTER_NAME}(?=["'\x60{]|process\b)`;
}

/** For each text, the literals that go into headers, directly or through variables. */
function secretRanges(texts: string[]): SecretRange[][] {
  const ranges = texts.map((): SecretRange[] => []);
  // It grows as variables are found.
  const patterns = new Set([`(?:[Hh]eaders|HEADERS)${AFTER_NAME}`]);
  for (const pattern of patterns) {
    for (const [file, text] of texts.entries()) {
      for (const match of text.matchAll(new RegExp(pattern, "g"))) {
        const found = scan(text, match.index + match[0].length);
        ranges[file].push(...found.ranges);
        for (const name of found.names) patterns.add(declarationOf(name));
      }
    }
  }
  return ranges;
}

function blank(text: string): string {
  return text.replace(/.+/g, MASK);
}

function blankRanges(text: string, ranges: SecretRange[]): string {
  let result = "";
  let copiedTo = 0;
  for (const { from, to } of ranges.toSorted((a, b) => a.from - b.from)) {
    if (from < copiedTo) continue;
    result += text.slice(copiedTo, from) + blank(text.slice(from, to));
    copiedTo = to;
  }
  return result + text.slice(copiedTo);
}

/** Masks the texts without moving a line. `hide` masks any other string that may repeat one of the values. */
export function maskHeaders(texts: string[]): { texts: string[]; hide(text: string): string } {
  const ranges = secretRanges(texts);
  const values = texts.flatMap((text, file) => ranges[file].map(({ from, to }) => text.slice(from, to)));
  // The credential of `Bearer abc` may also stand alone.
  const lastWords = values.map((value) => value.slice(value.lastIndexOf(" ") + 1));
  const secrets = [...new Set([...values, ...lastWords])].filter((secret) => secret.length >= SHORTEST_SECRET);
  const hide = (text: string): string => secrets.reduce((rest, secret) => rest.replaceAll(secret, blank), text);
  return { texts: texts.map((text, file) => hide(blankRanges(text, ranges[file]))), hide };
}
