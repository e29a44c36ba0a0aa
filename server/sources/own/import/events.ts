import type { StoredRow } from "../../../../shared/runs/row.ts";
import { encodeRow, encodeValue } from "../encode.ts";
import type { NewRun } from "../runs.ts";
import type { Entry } from "./entries.ts";

export type Imported = Omit<NewRun, "origin"> & { rows: StoredRow[] };

/** XState events, in the order that an actor got them. */
export function readEvents(entries: Entry[]): Imported {
  const [init] = entries[0].fields.type === "xstate.init" ? entries : [];
  const rows = entries.slice(init ? 1 : 0).map((entry, seq) => {
    const { type, ...payload } = entry.fields;
    if (typeof type !== "string" || type === "") {
      const headless = "seq" in payload && "kind" in payload;
      entry.refuse(
        headless
          ? "it is an exported row, but the export's first line is missing"
          : 'an event needs a "type" that is a string',
      );
    }
    if (type === "xstate.init") entry.refuse("xstate.init can only come first. Import one actor's events at a time");
    return encodeRow({ kind: "signal", signalName: String(type), correlationId: null, payload }, true, seq, null);
  });
  return { workflow: null, actor: true, input: { json: encodeValue(init?.fields.input, true, "input") }, rows };
}
