import { LRUCache } from "lru-cache";
import { FoldbackError } from "../../values/error.ts";
import { LIMITS } from "../../values/limits.ts";
import { cutToFit, type Rest } from "./cut-to-fit.ts";

const MOST_HELD = 100;
const MOST_HELD_CHARACTERS = 200_000_000;

/** Gives answers a page at a time. An answer that was cut is held as it was, so that its pages belong together. */
export class AnswerPages {
  private readonly held = new LRUCache<string, Rest[]>({ max: MOST_HELD, maxSize: MOST_HELD_CHARACTERS });

  /** As much of a JSON text as fits on one page. */
  first(json: string): string {
    // Not a count, as an agent may bring a cursor from before the server was started again.
    const answer = Math.random().toString(36).slice(2, 8);
    const rests: Rest[] = [];
    const hold = (rest: Rest): string => `${answer}.${rests.push(rest) - 1}`;
    const page = JSON.stringify(cutToFit(JSON.parse(json), LIMITS.agentAnswerBytes, hold));
    if (rests.length > 0) this.held.set(answer, rests, { size: Math.min(json.length, MOST_HELD_CHARACTERS) });
    return page;
  }

  /** What was left out at a mark. */
  more(cursor: string): string {
    const [, answer = "", number] = cursor.match(/^(\w+)\.(\d+)$/) ?? [];
    const rest = this.held.get(answer)?.[Number(number)];
    if (rest) return JSON.stringify(rest());
    const message =
      "No held answer has that cursor. Copy it from a $cut, or ask the first question again for a new one.";
    throw new FoldbackError("NOT_FOUND", message);
  }
}
