import type { Making } from "../sandbox/lifted-machines.ts";
import { code, listOf, type Sentence, say } from "../values/sentence.ts";

const MOST_LISTED = 5;

/** What a person should know about a chart that was drawn without running the code around its machine. */
export function sayMaking({ maker, unknowns, isPartial, leftOut }: Making): Sentence {
  const where = maker === null ? say`as the program runs` : say`in ${code(maker)}`;
  if (unknowns.length === 0 && !isPartial) return say`This machine is made ${where}, from nothing that is unknown.`;
  const names = unknowns.length > 0 ? listOf(unknowns.map(code), "and", MOST_LISTED) : "values";
  const made = say`This machine is made ${where} from ${names}, which only the running program knows.`;
  if (!isPartial) return say`${made} Its states and transitions don't depend on that.`;
  const missing = leftOut.length > 0 ? say` Not known: ${listOf(leftOut, "and", MOST_LISTED)}.` : "";
  return say`${made} The chart may lack what depends on that, so the lint gives no warnings.${missing}`;
}
