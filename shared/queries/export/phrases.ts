import { remembered } from "../../values/groups.ts";

/** A part of a text, from `start` up to `end`. */
export interface TextRange {
  start: number;
  end: number;
}

/** A shorter phrase would be found in too many places. */
const SHORTEST = 4;

/** Finds any of many phrases in a text. One regular expression can't hold thousands of them, or a very long one. */
export class Phrases {
  private readonly all = new Set<string>();
  private readonly lengthsByStart = new Map<string, Set<number>>();

  /** A phrase of fewer than four characters is left out. */
  add(phrase: string): void {
    if (phrase.length < SHORTEST) return;
    this.all.add(phrase);
    remembered(this.lengthsByStart, phrase.slice(0, SHORTEST), () => new Set()).add(phrase.length);
  }

  has(phrase: string): boolean {
    return this.all.has(phrase);
  }

  /** Every occurrence, also those that overlap. */
  findIn(text: string): TextRange[] {
    const found: TextRange[] = [];
    if (this.all.size === 0) return found;
    for (let start = 0; start + SHORTEST <= text.length; start++) {
      const lengths = this.lengthsByStart.get(text.slice(start, start + SHORTEST));
      if (!lengths) continue;
      for (const length of lengths) {
        const end = start + length;
        if (end <= text.length && this.all.has(text.slice(start, end))) found.push({ start, end });
      }
    }
    return found;
  }
}
