import { plural } from "../../values/preview.ts";
import type { EntryComparison } from "./entry-comparison.ts";
import { READ_CLOCK, READ_RANDOM } from "./excuses.ts";

const DIFFERED = "gave another state";
const SENT_NOTHING = "sent nothing";
const UNCODED = "had no code to replay";

/** How many rows today's code agrees with, and what is to be said of the others. */
export interface Tally {
  rows: number;
  agreeing: number;
  /** The states that today's code was held to, the starts included. */
  compared: number;
  /** The other rows, by what is to be said of them. */
  others: Map<string, number>;
}

export function emptyTally(): Tally {
  return { rows: 0, agreeing: 0, compared: 0, others: new Map() };
}

/** A row has no comparison where there is no code to replay. */
export function countRow(tally: Tally, comparison: EntryComparison | undefined): void {
  tally.rows++;
  if (comparison?.agrees) {
    tally.agreeing++;
    return;
  }
  const unexcused = comparison?.sendsNothing ? SENT_NOTHING : DIFFERED;
  const what = comparison ? (comparison.excuse?.brief ?? unexcused) : UNCODED;
  tally.others.set(what, (tally.others.get(what) ?? 0) + 1);
}

export function sumOf(tallies: Tally[]): Tally {
  const sum = emptyTally();
  for (const { rows, agreeing, compared, others } of tallies) {
    sum.rows += rows;
    sum.agreeing += agreeing;
    sum.compared += compared;
    for (const [what, times] of others) sum.others.set(what, (sum.others.get(what) ?? 0) + times);
  }
  return sum;
}

/** A row that read the clock or random numbers is still compared in its other fields. */
export function isAllExcused({ agreeing, others }: Tally): boolean {
  const compared = [DIFFERED, SENT_NOTHING, READ_CLOCK, READ_RANDOM];
  return agreeing === 0 && others.size > 0 && !compared.some((what) => others.has(what));
}

/** A sentence for each excuse. */
export function sayExcused({ others }: Tally): string[] {
  const excused = [...others].filter(([what]) => ![DIFFERED, SENT_NOTHING, UNCODED].includes(what));
  return excused.map(([what, times]) => `${plural(times, "row")} ${what}, and can't be compared whole.`);
}

export function sayTally({ rows, agreeing, others }: Tally): string {
  const count = (number: number): string => number.toLocaleString("en-US");
  if (rows === 0) return "No machine took an event, so only the starts were compared.";
  const rest = [...others].map(([what, times]) => `; ${count(times)} ${what}`).join("");
  return `Today's code agrees at ${count(agreeing)} of ${plural(rows, "row")}${rest}.`;
}
