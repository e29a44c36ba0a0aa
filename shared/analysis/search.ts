import { FoldbackError, messageOf } from "../error.ts";
import { snapshotOf } from "../fold/configuration.ts";
import { subjectOf, TICK, watched, witness } from "../fold/witness.ts";
import { FATE_NUMBERS, type Fate } from "../replay/fate.ts";
import type { Replay } from "../replay/replay.ts";
import type { Track } from "../replay/track.ts";
import { rowName, sourceName } from "../rows/row.ts";
import { isObject } from "../values/entries.ts";
import { literally } from "../values/literally.ts";
import { readOnly } from "../values/read-only.ts";

export interface RowFilter {
  text: string;
  /** Empty for all. */
  fates: Fate[];
  source: string | null;
}

function mentions(value: unknown, pattern: RegExp): boolean {
  if (!isObject(value)) return pattern.test(String(value));
  if (Array.isArray(value)) return value.some((item) => mentions(item, pattern));
  for (const key in value) if (pattern.test(key) || mentions(value[key], pattern)) return true;
  return false;
}

/** The indexes of the rows that pass. Text is looked for in names, event types, and payloads' keys and values. */
export function searchRows(replay: Replay, track: Track | undefined, { text, fates, source }: RowFilter): Int32Array {
  const pattern = text.trim() === "" ? undefined : new RegExp(literally(text.trim()), "i");
  const wanted = new Set(fates.map((fate) => FATE_NUMBERS[fate]));
  const byEvent = new Set<number>();
  const fold = track && !track.refusal ? track.whole.fold : undefined;
  for (let index = 0; pattern && fold && index < fold.events.length; index++) {
    if (pattern.test(fold.events[index].type)) byEvent.add(fold.seqs[index]);
  }
  const found: number[] = [];
  replay.rows.forEach((row, index) => {
    if (wanted.size > 0 && !wanted.has(track?.fates.cells[index] ?? -1)) return;
    if (source !== null && sourceName(row) !== source) return;
    const other = row.kind === "output" ? row.table : (row.correlationId ?? "");
    if (
      !pattern ||
      byEvent.has(row.seq) ||
      pattern.test(rowName(row)) ||
      pattern.test(other) ||
      mentions(row.payload, pattern)
    ) {
      found.push(index);
    }
  });
  return Int32Array.from(found);
}

/** The first position at which a JavaScript expression holds. Where it throws, it doesn't. */
export function firstWhere(replay: Replay, track: Track, expression: string): number | undefined {
  const subject = subjectOf(replay.scope.runId, "expression", expression);
  const refuse = (reason: string): FoldbackError => new FoldbackError("EXPRESSION_INVALID", `The expression ${reason}`);
  if (witness.hangs.some((hang) => hang.subject === subject)) throw refuse("did not return, and was stopped.");
  const names = ["context", "value", "status", "matches", "seq", "payload", "event"];
  let test: (...values: unknown[]) => unknown;
  try {
    test = new Function(...names, `"use strict"; return (${expression}\n)`) as typeof test;
  } catch (error) {
    throw refuse(`doesn't parse: ${messageOf(error)}`);
  }
  const [readsPayload, readsEvent] = [/\bpayload\b/, /\bevent\b/].map((word) => word.test(expression));
  let firstError: unknown;
  let evaluated = false;
  const position = watched(subject, false, () =>
    track.scan(0, replay.rows.length, (at, cursor) => {
      const { value, status } = cursor.configuration;
      const seq = replay.seqAt(at);
      const matches = (state: never): boolean => snapshotOf(track.declaration.machine, cursor).matches(state);
      const payload = readsPayload ? readOnly(replay.rows[at - 1]?.payload, ["payload"]) : undefined;
      const event = readsEvent ? readOnly(track.whole.eventsAt(seq).at(-1), ["event"]) : undefined;
      witness.beacon[TICK]++;
      try {
        const holds = test(
          readOnly(cursor.context, ["context"]),
          readOnly(value, ["value"]),
          status,
          matches,
          seq,
          payload,
          event,
        );
        evaluated = true;
        return Boolean(holds);
      } catch (error) {
        firstError ??= error;
        return false;
      }
    }),
  );
  if (!evaluated && firstError !== undefined)
    throw refuse(`fails at every row: ${messageOf(firstError)}. It can use ${names.join(", ")}.`);
  return position;
}
