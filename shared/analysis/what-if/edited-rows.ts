import { checkSeq } from "../../runs/check-seq.ts";
import { encodePlain, encodeRow } from "../../runs/encode.ts";
import { type RowKey, rowName, type StoredRow, sameKey } from "../../runs/row.ts";
import type { RunRecord } from "../../runs/run.ts";
import type { Edit } from "../../runs/what-if.ts";
import { FoldbackError } from "../../values/error.ts";

export function refuseWhatIf(problem: string): never {
  throw new FoldbackError("WHAT_IF_INVALID", `The what-if can't be made: ${problem}.`);
}

export interface EditedRows {
  rows: StoredRow[];
  /** The seq of the edit, past which rows count as later. */
  at: number;
  label: string;
  note: string;
  /** The row that was added, which displaces any other with its key. */
  added?: StoredRow;
  input?: RunRecord["input"];
}

/** A task has one output in each round, while a signal can come any number of times. */
export function sameOutput(a: RowKey, b: RowKey | undefined): boolean {
  return b?.kind === "output" && sameKey(a, b);
}

/** Puts `row` just past `after`, at the time of its neighbour. Later rows move up by one, as far as the first gap. */
function insertAfter(rows: StoredRow[], row: StoredRow, after: number): StoredRow[] {
  const earlier = rows.filter(({ seq }) => seq <= after);
  const later = rows.slice(earlier.length);
  const at = earlier.at(-1)?.at ?? later[0]?.at ?? row.at;
  let lastTaken = after + 1;
  const moved = later.map((next) => (next.seq > lastTaken ? next : { ...next, seq: ++lastTaken }));
  return [...earlier, { ...row, seq: after + 1, at, hypothetical: true }, ...moved];
}

function describeTarget(after: number): string {
  return after < 0 ? "to the start" : `after row ${after}`;
}

/** An edit comes as JSON, with the tags that its run is stored with. */
export function applyEdit(rows: StoredRow[], edit: Edit): EditedRows {
  const top = rows.at(-1)?.seq ?? -1;
  const rowAt = (seq: number): StoredRow =>
    rows.find((row) => row.seq === seq) ?? refuseWhatIf(`the run has no row ${seq}`);
  switch (edit.op) {
    case "insert": {
      checkSeq("edit.after", edit.after, top);
      const added = encodeRow(edit.row, encodePlain, 0, Date.now());
      const others = rows.filter((row) => !sameOutput(row, added));
      const name = rowName(added);
      const note = `Added ${name} ${describeTarget(edit.after)}`;
      return { rows: insertAfter(others, added, edit.after), at: edit.after + 1, label: `${name} added`, note, added };
    }
    case "replace": {
      const old = rowAt(edit.seq);
      const row = encodeRow({ ...old, payload: edit.payload }, encodePlain, old.seq, old.at);
      return {
        rows: rows.map((each) => (each === old ? { ...row, record: old.record, hypothetical: true } : each)),
        at: old.seq,
        label: `${rowName(old)} edited`,
        note: `Edited row ${old.seq} (${rowName(old)})`,
      };
    }
    case "drop": {
      const old = rowAt(edit.seq);
      const note = `Dropped row ${old.seq} (${rowName(old)})`;
      return { rows: rows.filter((row) => row !== old), at: old.seq, label: `${rowName(old)} dropped`, note };
    }
    case "move": {
      const old = rowAt(edit.seq);
      checkSeq("edit.after", edit.after, top);
      if (edit.after === old.seq) refuseWhatIf("a row can't be moved after itself");
      const others = rows.filter((row) => row !== old);
      const note = `Moved row ${old.seq} (${rowName(old)}) ${describeTarget(edit.after)}`;
      return { rows: insertAfter(others, old, edit.after), at: edit.after + 1, label: `${rowName(old)} moved`, note };
    }
    case "input": {
      const { after = -1 } = edit;
      checkSeq("edit.after", after, top);
      const input = { json: encodePlain(edit.input, "input") };
      return { rows, at: after, label: "input edited", note: "Changed the input", input };
    }
  }
}
