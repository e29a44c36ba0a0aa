import { addToGroup, remembered } from "../../values/groups.ts";

/** A part of a text, from `start` up to `end`. */
export interface TextRange {
  start: number;
  end: number;
}

/** A shorter phrase would be found in too many places. */
const SHORTEST = 4;
/** No preview is longer. */
const LONGEST_CUT = 2000;

/** Finds any of many phrases in a text. One regular expression can't hold thousands of them, or a very long one. */
export class Phrases {
  private readonly all = new Set<string>();
  private readonly byStart = new Map<string, string[]>();
  private readonly lengthsByStart = new Map<string, Set<number>>();

  /** A phrase of fewer than four characters is left out. */
  add(phrase: string): void {
    if (phrase.length < SHORTEST) return;
    if (this.all.has(phrase)) return;
    this.all.add(phrase);
    addToGroup(this.byStart, phrase.slice(0, SHORTEST), phrase);
    remembered(this.lengthsByStart, phrase.slice(0, SHORTEST), () => new Set()).add(phrase.length);
  }

  [Symbol.iterator](): Iterator<string> {
    return this.all.values();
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

  /** Every start of a phrase that ends at `…`, as where a preview has cut it. */
  findCutIn(text: string): TextRange[] {
    const found: TextRange[] = [];
    let from = 0;
    for (let end = text.indexOf("…"); end >= 0; end = text.indexOf("…", from)) {
      for (let start = Math.max(from, end - LONGEST_CUT); start + SHORTEST <= end; start++) {
        const phrases = this.byStart.get(text.slice(start, start + SHORTEST));
        if (phrases?.some((phrase) => phrase.startsWith(text.slice(start, end)))) found.push({ start, end });
      }
      from = end + 1;
    }
    return found;
  }
}
