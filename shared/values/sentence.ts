/** A piece of a sentence. The page draws each kind in its own way, and `textOf` prints it. */
export type Span =
  | string
  /** A name or a value from the user's code. */
  | { code: string }
  /** Something to type in a terminal. */
  | { command: string }
  /** A link to a state of the chart, by its id. Without `machine`, it is of the one on screen. */
  | { state: string; text: string; machine?: string }
  /** A link to a row. */
  | { seq: number; text: string }
  /** A link to a task, by its id and, after a loop's first round, its iteration. */
  | { task: string; text: string };

export type Sentence = Span[];

// `trace` builds several sentences for each row, and `flatMap` here would take most of its time.
function append(sentence: Sentence, part: Span | Sentence): void {
  if (Array.isArray(part)) {
    for (const span of part) append(sentence, span);
  } else if (part !== "") {
    sentence.push(part);
  }
}

/** A template tag that keeps its values as pieces. */
export function say(words: TemplateStringsArray, ...parts: (Span | Sentence | number)[]): Sentence {
  const sentence: Sentence = [];
  words.forEach((word, index) => {
    const part = parts[index] ?? "";
    append(sentence, word);
    append(sentence, typeof part === "number" ? String(part) : part);
  });
  return sentence;
}

export function code(text: string): Span {
  return { code: text };
}

export function command(text: string): Span {
  return { command: text };
}

export function rowLink(seq: number): Span {
  return { seq, text: rowOrStart(seq) };
}

export function rowOrStart(seq: number): string {
  return seq < 0 ? "the start" : `row ${seq}`;
}

export function taskLink(id: string, iteration = 0): Span {
  return { task: iteration > 0 ? `${id}::${iteration}` : id, text: id };
}

/** "a, b and c", or "a, b, c" where `word` is null. Past `most`, the rest are counted. */
export function listOf(items: (Span | Sentence)[], word: string | null = "and", most = 5): Sentence {
  const isLong = items.length > most + 1;
  const shown = isLong ? [...items.slice(0, most), `${items.length - most} more`] : items;
  const lastWord = isLong ? (word ?? "and") : word;
  const beforeLast = lastWord === null ? ", " : ` ${lastWord} `;
  const sentence: Sentence = [];
  shown.forEach((item, index) => {
    if (index > 0) sentence.push(index === shown.length - 1 ? beforeLast : ", ");
    append(sentence, item);
  });
  return sentence;
}

function withFirstLetter([first, ...rest]: Sentence, change: (letter: string) => string): Sentence {
  if (typeof first !== "string") return first ? [first, ...rest] : [];
  return [first.replace(/^./, change), ...rest];
}

export function capitalised(clause: Sentence): Sentence {
  return withFirstLetter(clause, (letter) => letter.toUpperCase());
}

export function withoutFullStop(sentence: Sentence): Sentence {
  const last = sentence.at(-1);
  return typeof last === "string" ? [...sentence.slice(0, -1), last.replace(/\.$/, "")] : sentence;
}

/** The sentence as a part of another one, about another run, to which its links would lead astray. */
export function asClause(sentence: Sentence): Sentence {
  const unlinked = sentence.map((span): Span => {
    if (typeof span === "string" || !("text" in span)) return span;
    return "seq" in span ? span.text : code(span.text);
  });
  return withFirstLetter(unlinked, (letter) => letter.toLowerCase());
}

function textOfSpan(span: Span): string {
  if (typeof span === "string") return span;
  if ("code" in span) return span.code;
  if ("command" in span) return `\`${span.command}\``;
  return span.text;
}

export function textOf(sentence: Sentence): string {
  return sentence.map(textOfSpan).join("");
}
