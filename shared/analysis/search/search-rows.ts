import { FATE_NUMBERS, type Fate } from "../../replay/fate.ts";
import { type NewRow, rowGroup, rowName } from "../../runs/row.ts";
import { isObject, isPlain } from "../../values/entries.ts";
import { toJson } from "../../values/json.ts";
import { literally } from "../../values/literally.ts";

export interface RowFilter {
  text: string;
  /** Empty for all. */
  fates: Fate[];
  /** One table or signal, as `rowGroup` names it. */
  group: string | null;
  /** In a recording, the address of an actor that took the row or sent it. */
  actor?: string;
}

/** What a search needs of the machine that is on screen. */
export interface SearchedMachine {
  /** By row, an index into `FATES`. */
  fates: ArrayLike<number>;
  events: readonly { type: string }[];
  /** The seq of each event's row. */
  seqs: readonly number[];
}

function mentions(value: unknown, pattern: RegExp): boolean {
  if (!isObject(value)) return pattern.test(String(value));
  if (Array.isArray(value)) return value.some((item) => mentions(item, pattern));
  // A Map, a Date and the like are searched in the form that an export stores them in.
  if (!isPlain(value)) return mentions(toJson(value), pattern);
  for (const key in value) {
    if (pattern.test(key) || mentions(value[key], pattern)) return true;
  }
  return false;
}

function rowMentions(row: NewRow, pattern: RegExp): boolean {
  const qualifier = row.kind === "output" ? row.table : (row.correlationId ?? row.actor ?? "");
  return pattern.test(rowName(row)) || pattern.test(qualifier) || mentions(row.payload, pattern);
}

function seqsWithEvent({ events, seqs }: SearchedMachine, pattern: RegExp): Set<number> {
  return new Set(seqs.filter((_, index) => pattern.test(events[index].type)));
}

/** The indexes of the rows that pass. Text is looked for in names, event types, and payloads' keys and values. */
export function searchRows(
  rows: readonly (NewRow & { seq: number; sender?: string })[],
  machine: SearchedMachine | undefined,
  filter: RowFilter,
): Int32Array {
  const text = filter.text.trim();
  const pattern = text === "" ? undefined : new RegExp(literally(text), "i");
  const fates = new Set(filter.fates.map((fate) => FATE_NUMBERS[fate]));
  const byEvent = pattern && machine ? seqsWithEvent(machine, pattern) : new Set<number>();
  const found: number[] = [];
  rows.forEach((row, index) => {
    if (fates.size > 0 && !fates.has(machine?.fates[index] ?? -1)) return;
    if (filter.group !== null && rowGroup(row) !== filter.group) return;
    const isOfActor = row.sender === filter.actor || (row.kind === "signal" && row.actor === filter.actor);
    if (filter.actor !== undefined && !isOfActor) return;
    if (!pattern || byEvent.has(row.seq) || rowMentions(row, pattern)) found.push(index);
  });
  return Int32Array.from(found);
}
