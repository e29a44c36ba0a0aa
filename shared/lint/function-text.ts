import { endOf, partsOf, tokensOf } from "./tokens.ts";

/** The properties that a function takes from its first argument. */
export interface Reads {
  keys: Set<string>;
  /** The argument is also used in a way that the text doesn't settle, such as being passed on. */
  more: boolean;
}

const isName = (token = ""): boolean => /^[\p{ID_Start}$_]/u.test(token);
const keyOf = (token: string): string | null => (isName(token) ? token : (token.match(/^["'](.*).$/)?.[1] ?? null));

/** Takes an arrow, a function or a method. */
function split(code: string): { parameter: string[]; body: string[] } {
  const tokens = tokensOf(code);
  const start = tokens.findIndex((token) => token === "(" || token === "=>");
  if (tokens[start] === "=>") return { parameter: [tokens[start - 1]], body: tokens.slice(start) };
  return { parameter: partsOf(tokens, start)[0] ?? [], body: tokens.slice(endOf(tokens, start + 1) + 1) };
}

/** Where `name` is used as a variable, leaving out inner arrows that have a parameter of that name. */
function usesOf(name: string, body: string[]): number[] {
  const uses: number[] = [];
  for (let index = 0; index < body.length; index++) {
    const [before, token, after] = [body[index - 1], body[index], body[index + 1]];
    const arrow = token === "(" ? endOf(body, index + 1) + 1 : index + 1;
    const isKey = after === ":" && (before === "{" || before === ",");
    if (body[arrow] === "=>" && body.slice(index, arrow).includes(name)) index = endOf(body, arrow, ",", ";");
    else if (token === name && before !== "." && before !== "?." && !isKey) uses.push(index);
  }
  return uses;
}

/** Follows a name or an object pattern that is bound to the argument through `body`. */
function follow(binding: string[], body: string[], reads: Reads): void {
  if (binding[0] === "{") {
    for (const part of partsOf(binding, 0)) {
      const key = keyOf(part[0]);
      const local = part[1] === ":" ? part[2] : part[0];
      if (part[0] === "...") follow(part.slice(1), body, reads);
      else if (key === null) reads.more = true;
      else if (!isName(local) || usesOf(local, body).length > 0) reads.keys.add(key);
    }
  } else if (isName(binding[0])) {
    for (const index of usesOf(binding[0], body)) followUse(index, body, reads);
  } else if (binding.length > 0) reads.more = true;
}

function followUse(index: number, body: string[], reads: Reads): void {
  const [, access, property = "", closing] = body.slice(index, index + 4);
  const dotted = (access === "." || access === "?.") && isName(property);
  const quoted = access === "[" && closing === "]" && !isName(property);
  const key = dotted || quoted ? keyOf(property) : null;
  if (key !== null) reads.keys.add(key);
  else if (body[index - 1] === "=" && body[index - 2] === "}") {
    const pattern = body.findLastIndex((token, at) => token === "{" && endOf(body, at + 1) === index - 2);
    follow(body.slice(pattern, index - 1), body.slice(index + 1), reads);
  } else reads.more = true;
}

export function readsOf(code: string): Reads {
  const { parameter, body } = split(code);
  const reads = { keys: new Set<string>(), more: body.includes("arguments") || code.includes("[native code]") };
  follow(parameter, body, reads);
  return reads;
}

/** The keys of the object that a function returns, where all of its body is one object literal. Otherwise null. */
export function returnedKeys(code: string): string[] | null {
  const { body } = split(code);
  const lead = ["=> ( {", "{ return {", "=> { return {"].find((lead) => `${body.join(" ")} `.startsWith(`${lead} `));
  if (lead === undefined) return null;
  const opening = lead.split(" ").length - 1;
  if (body.slice(endOf(body, opening + 1) + 1).some((token) => !");}".includes(token))) return null;
  const keys = partsOf(body, opening).map(([first]) => keyOf(first));
  return keys.every((key) => key !== null) ? keys : null;
}
