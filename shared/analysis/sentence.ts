import { type ChartState, stateName } from "../chart/chart.ts";

/** A piece of a sentence: words, a name from the user's code, or a link to a state or a row. */
export type Span = string | { code: string } | { state: string; text: string } | { seq: number; text: string };
export type Sentence = Span[];

// `trace` builds several sentences for each row, and `flatMap` here would take most of its time.
function append(sentence: Sentence, part: Span | Sentence): void {
  if (Array.isArray(part)) for (const span of part) append(sentence, span);
  else if (part !== "") sentence.push(part);
}

export function say(words: TemplateStringsArray, ...parts: (Span | Sentence | number)[]): Sentence {
  const sentence: Sentence = [];
  words.forEach((word, index) => {
    const part = parts[index] ?? "";
    append(sentence, word);
    append(sentence, typeof part === "number" ? String(part) : part);
  });
  return sentence;
}

export const code = (text: string): Span => ({ code: text });

export const stateLink = (state: ChartState): Span => ({ state: state.id, text: stateName(state) });

export const rowLink = (seq: number): Span => ({ seq, text: seq < 0 ? "the start" : `row ${seq}` });

/** "a, b and c". Past `most`, the rest are counted. */
export function listOf(items: (Span | Sentence)[], word = "and", most = 5): Sentence {
  const shown = items.length > most + 1 ? [...items.slice(0, most), `${items.length - most} more`] : items;
  const sentence: Sentence = [];
  shown.forEach((item, index) => {
    if (index > 0) sentence.push(index === shown.length - 1 ? ` ${word} ` : ", ");
    append(sentence, item);
  });
  return sentence;
}

export function textOf(sentence: Sentence): string {
  return sentence.map((span) => (typeof span === "string" ? span : "code" in span ? span.code : span.text)).join("");
}

const UNITS: [string, number][] = [
  ["d", 86_400_000],
  ["h", 3_600_000],
  ["min", 60_000],
  ["s", 1000],
];

export function duration(ms: number): string {
  const [unit, size] = UNITS.find(([, each]) => ms >= each) ?? ["ms", 1];
  return `${Math.round(ms / size)} ${unit}`;
}
