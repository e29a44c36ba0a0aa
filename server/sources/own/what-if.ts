import { type RowKey, rowName, type StoredRow, sameKey } from "../../../shared/runs/row.ts";
import type { Run, RunRecord } from "../../../shared/runs/run.ts";
import { type Edit, WHAT_IF, type WhatIf } from "../../../shared/runs/what-if.ts";
import { FoldbackError } from "../../../shared/values/error.ts";
import { parseInput } from "../parse-input.ts";
import { checkSeq } from "./check-seq.ts";
import { encodePlain, encodeRow } from "./encode.ts";
import { freeLabel } from "./free-label.ts";
import { inheritedFrom, type NewRun } from "./runs.ts";
import { replayedRecording } from "./what-if-recording.ts";

function refuse(problem: string): never {
  throw new FoldbackError("WHAT_IF_INVALID", `The what-if was not saved: ${problem}.`);
}

export function parseWhatIf(request: unknown): WhatIf {
  return parseInput(WHAT_IF, request, refuse);
}

interface EditedRun {
  rows: StoredRow[];
  /** The seq of the edit, past which rows count as later. */
  at: number;
  label: string;
  note: string;
  /** The row that was added, which displaces any other with its key. */
  added?: StoredRow;
  input?: RunRecord["input"];
}

function sameOutput(a: RowKey, b: RowKey | undefined): boolean {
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
function applyEdit(rows: StoredRow[], edit: Edit): EditedRun {
  const top = rows.at(-1)?.seq ?? -1;
  const rowAt = (seq: number): StoredRow => rows.find((row) => row.seq === seq) ?? refuse(`the run has no row ${seq}`);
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
      if (edit.after === old.seq) refuse("a row can't be moved after itself");
      const others = rows.filter((row) => row !== old);
      const note = `Moved row ${old.seq} (${rowName(old)}) ${describeTarget(edit.after)}`;
      return { rows: insertAfter(others, old, edit.after), at: edit.after + 1, label: `${rowName(old)} moved`, note };
    }
    case "input": {
      const input = { json: encodePlain(edit.input, "input") };
      return { rows, at: -1, label: "input edited", note: "Changed the input", input };
    }
  }
}

/** The seq of the last row before the two lists part, or -1. */
function lastSharedSeq(rows: StoredRow[], parentRows: StoredRow[]): number {
  let shared = 0;
  while (shared < rows.length && rows[shared] === parentRows[shared]) shared++;
  return rows[shared - 1]?.seq ?? -1;
}

/** The run that a what-if makes of its parent. Unless it is given a label, it gets one that none of `others` has. */
export function whatIfRun(whatIf: WhatIf, parent: RunRecord, parentRows: StoredRow[], others: Run[]): NewRun {
  const replayed = parent.run.hasStates ? replayedRecording(parent, parentRows, whatIf.edit) : undefined;
  const edited = applyEdit(replayed?.rows ?? parentRows, replayed?.edit ?? whatIf.edit);
  const rows = whatIf.keepLater ? edited.rows : edited.rows.filter(({ seq }) => seq <= edited.at);
  return {
    ...inheritedFrom(parent),
    recording: replayed?.recording,
    label: whatIf.label?.trim() || freeLabel(edited.label, others),
    origin: "what-if",
    parent: { runId: parent.run.id, seq: lastSharedSeq(rows, parentRows) },
    note: rows.length < edited.rows.length ? `${edited.note}, and cut the later rows` : edited.note,
    input: edited.input ?? parent.input,
    unsequenced: parent.unsequenced.filter((row) => !sameOutput(row, edited.added)),
    rows,
  };
}
