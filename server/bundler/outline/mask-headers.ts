// Header values are credentials. They are found in the text, not in a syntax tree, because an excerpt also shows code
// that the bundler dropped and JSON that doesn't parse.

export const HEADERS = /headers$/i;

const MASK = "•••";
/** A shorter value is masked where it is defined, but not hunted elsewhere. */
const SHORTEST_SECRET = 8;
const TOKEN =
  /\/\/.*|\/\*[\s\S]*?\*\/|"(?:\\.|[^"\\\n]+)*"?|'(?:\\.|[^'\\\n]+)*'?|`(?:\\[\s\S]|[^`\\]+)*`?|\.\.\.|\.?[\w$]+|\S/g;
const AFTER_NAME = String.raw`["'\]]*\s*(?::[^=\n{}"'\x60[]*=(?!>)|[:=](?![=>]))\s*`;

interface Span {
  from: number;
  to: number;
}

/** The literals in the expression at `from`, keys aside, and the names that it uses. */
function scan(text: string, from: number): { spans: Span[]; names: string[] } {
  const spans: Span[] = [];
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
    const isKey = depth > 0 && "{,".includes(previous) && /^\s*:/.test(text.slice(to, to + 80));
    if (!isKey && /^["'`]/.test(token)) {
      spans.push({ from: match.index + 1, to: token.length > 1 && token.endsWith(token[0]) ? to - 1 : to });
      names.push(...Array.from(token.matchAll(/\$\{\s*([\w$]+)/g), ([, name]) => name));
    } else if (!isKey && /^\d/.test(token)) spans.push({ from: match.index, to });
    else if (!isKey && /^[\w$]/.test(token)) names.push(token);
    previous = token;
    if (depth === 0 && !"+?:|".includes(token) && /^[ \t]*[\r\n]\s*[^\s+?:|]/.test(text.slice(to, to + 80))) break;
  }
  return { spans, names };
}

/** The texts with every line in its place, and `hide` for any other string that may repeat one of the values. */
export function maskHeaders(texts: string[]): { texts: string[]; hide(text: string): string } {
  const spans = texts.map((): Span[] => []);
  const starts = new Set([`(?:[Hh]eaders|HEADERS)${AFTER_NAME}`]);
  for (const start of starts) {
    for (const [file, text] of texts.entries()) {
      for (const match of text.matchAll(new RegExp(start, "g"))) {
        const found = scan(text, match.index + match[0].length);
        spans[file].push(...found.spans);
        for (const name of found.names) {
          starts.add(
            String.raw`\b(?:const|let|var)\s+${name.replaceAll("$", "\\$")}${AFTER_NAME}(?=["'\x60{]|process\b)`,
          );
        }
      }
    }
  }
  const values = spans.flatMap((list, file) => list.map(({ from, to }) => texts[file].slice(from, to)));
  // The credential of `Bearer abc` may also stand alone.
  const words = values.map((value) => value.slice(value.lastIndexOf(" ") + 1));
  const secrets = [...new Set([...values, ...words])].filter((secret) => secret.length >= SHORTEST_SECRET);
  const blank = (text: string): string => text.replace(/.+/g, MASK);
  const hide = (text: string): string => secrets.reduce((rest, secret) => rest.replaceAll(secret, blank), text);
  const masked = texts.map((text, file) => {
    let result = "";
    let done = 0;
    for (const { from, to } of spans[file].sort((a, b) => a.from - b.from)) {
      if (from < done) continue;
      result += text.slice(done, from) + blank(text.slice(from, to));
      done = to;
    }
    return hide(result + text.slice(done));
  });
  return { texts: masked, hide };
}
