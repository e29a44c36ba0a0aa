import * as z from "zod/mini";
import { encodeTagged } from "../../../../shared/runs/encode.ts";
import type { StoredRow } from "../../../../shared/runs/row.ts";
import type { NewRun } from "../new-run.ts";
import type { ImportItem } from "./import-item.ts";

export type ImportedRun = Omit<NewRun, "origin"> & { rows: StoredRow[] };

const NEEDS_TYPE = 'an event needs a "type" that is a string';
const EVENT = z.object({ type: z.string(NEEDS_TYPE).check(z.minLength(1, NEEDS_TYPE)) });
const INIT = "xstate.init";

/** XState's reports about actors, and the messages with which Stately's inspector carries them. */
const INSPECTION_TYPE = /^@(xstate|statelyai)\./;

function rowOf(item: ImportItem, seq: number): StoredRow {
  const { type: _type, ...payload } = item.fields;
  if (!("type" in item.fields) && "seq" in payload && "kind" in payload) {
    item.refuse("it is an exported row, but the export's first line is missing");
  }
  const { type } = item.parse(EVENT);
  if (INSPECTION_TYPE.test(type)) {
    item.refuse(
      `it is a raw capture of Stately's inspector (${JSON.stringify(type)}), which reports on actors and is not what one was sent. ` +
        'List the "event" of each @xstate.event that went to one actor, or record that actor with recordActor',
    );
  }
  if (type === INIT) item.refuse("xstate.init can only come first. Import one actor's events at a time");
  return { seq, at: null, kind: "signal", signalName: type, correlationId: null, json: encodeTagged(payload) };
}

/** XState events, in the order that an actor got them. */
export function readEvents(first: ImportItem, rest: Iterable<ImportItem>): ImportedRun {
  const hasInit = first.fields.type === INIT;
  const input = hasInit ? first.fields.input : undefined;
  const rows = hasInit ? [] : [rowOf(first, 0)];
  for (const item of rest) rows.push(rowOf(item, rows.length));
  return { workflow: null, holdsEvents: true, input: { json: encodeTagged(input) }, rows };
}
