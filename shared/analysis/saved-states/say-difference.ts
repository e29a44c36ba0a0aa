import type { SavedState } from "../../runs/saved-states.ts";
import { type Difference, differences } from "../../values/differences.ts";
import { formatPath } from "../../values/entries.ts";
import { deepEqual } from "../../values/equal.ts";
import { revive } from "../../values/kept.ts";
import { type Mask, maskDifferences } from "../../values/mask.ts";
import { preview } from "../../values/preview.ts";

/** One part of a state, as the file has it and as today's code does. */
export interface PartDifference {
  /** Such as `value`, `status` or `context.items[0]`. */
  path: string;
  expected: string;
  today: string;
}

const MOST_PATHS = 20;
const MOST_SAID = 3;
const WIDTH = 60;
/** How much of what two long texts share is shown before their first difference. */
const LEAD = 20;

export function sayRow(seq: number): string {
  return seq < 0 ? "At the start" : `At row ${seq}`;
}

function previews(a: unknown, b: unknown): Omit<PartDifference, "path"> {
  let shared = 0;
  if (typeof a === "string" && typeof b === "string") while (shared < a.length && a[shared] === b[shared]) shared++;
  const shown = (value: unknown): unknown => (shared > WIDTH - LEAD ? `…${String(value).slice(shared - LEAD)}` : value);
  return { expected: preview(shown(a), WIDTH), today: preview(shown(b), WIDTH) };
}

export function failureDifference(path: string, expected?: string, today?: string): PartDifference {
  const quoted = (failure: string | undefined): string => (failure === undefined ? "none" : JSON.stringify(failure));
  return { path, expected: quoted(expected), today: quoted(today) };
}

export function partDifferences(expected: SavedState, today: SavedState, mask: Mask): PartDifference[] {
  // A machine that failed did not get to its next value and context, so those say nothing more.
  if (expected.failure !== today.failure) return [failureDifference("failure", expected.failure, today.failure)];
  const whole = (["value", "status"] as const)
    .filter((path) => !deepEqual(expected[path], today[path]))
    .map((path) => ({ path, expected: JSON.stringify(expected[path]), today: JSON.stringify(today[path]) }));
  const inner = (["context", "output"] as const).flatMap((part) => {
    const between = (a: unknown, b: unknown): Difference[] =>
      maskDifferences(differences(a, b, MOST_PATHS), { a, b }, mask);
    const asValues = between(revive(expected[part]), revive(today[part]));
    // Some differences, such as a class's name, show only in the tags.
    const found = asValues.length > 0 ? asValues : between(expected[part], today[part]);
    return found.map(({ path, a, b }) => ({ path: formatPath(path, part), ...previews(a, b) }));
  });
  return [...whole, ...inner];
}

export function sayParts(parts: PartDifference[]): string {
  const said = parts
    .slice(0, MOST_SAID)
    .map(({ path, expected, today }) => `${path}: expected ${expected}, today ${today}`);
  return [...said, ...(parts.length > MOST_SAID ? ["and more"] : [])].join("; ");
}
