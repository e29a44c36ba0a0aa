import { type ChartState, stateName } from "../chart/chart.ts";

/** A piece of a sentence: words, a name from the user's code, or a link to a state or a row. */
export type Span = string | { code: string } | { state: string; text: string } | { seq: number; text: string };
export type Sentence = Span[];

export function say(words: TemplateStringsArray, ...parts: (Span | Sentence | number)[]): Sentence {
  const spans = words.flatMap((word, index): Span[] => {
    const part = parts[index] ?? [];
    return [word, ...(typeof part === "number" ? [String(part)] : [part].flat())];
  });
  return spans.filter((span) => span !== "");
}

export const code = (text: string): Span => ({ code: text });

export const stateLink = (state: ChartState): Span => ({ state: state.id, text: stateName(state) });

export const rowLink = (seq: number): Span => ({ seq, text: seq < 0 ? "the start" : `row ${seq}` });

/** "a, b and c". Past `most`, the rest are counted. */
export function listOf(items: (Span | Sentence)[], word = "and", most = 5): Sentence {
  const shown = items.length > most + 1 ? [...items.slice(0, most), `${items.length - most} more`] : items;
  return shown.flatMap((item, index) => {
    const before = index === 0 ? [] : [index === shown.length - 1 ? ` ${word} ` : ", "];
    return [...before, ...[item].flat()];
  });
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
