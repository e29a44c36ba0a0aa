// The one place where a what-if is made of its parent. Saving stores the result, and an unsaved one is replayed from it.
import { rowName, type StoredRow } from "../../runs/row.ts";
import type { Run } from "../../runs/run.ts";
import type { WholeRun } from "../../runs/run-reader.ts";
import type { WhatIf } from "../../runs/what-if.ts";
import { hashText } from "../../values/hash.ts";
import { replayedRecording } from "./edited-recording.ts";
import { applyEdit, sameOutput } from "./edited-rows.ts";

/** A row of the parent, by its seq there. */
export interface ParentRow {
  seq: number;
  name: string;
}

export interface WhatIfRun extends WholeRun {
  /** The seq that the added, edited or moved row has in the what-if. */
  editedSeq: number | null;
  /** The output whose place the added one takes, unless it was cut anyway. */
  replaced: ParentRow[];
  /** The row that was dropped, and the later rows that were cut. */
  dropped: ParentRow[];
}

/** The seq of the last row before the two lists part, or -1. */
function lastSharedSeq(rows: StoredRow[], parentRows: StoredRow[]): number {
  let shared = 0;
  while (shared < rows.length && rows[shared] === parentRows[shared]) shared++;
  return rows[shared - 1]?.seq ?? -1;
}

/** Which of the parent's rows the what-if leaves out as later ones. */
function cutBy({ edit, keepLater }: WhatIf): (row: StoredRow) => boolean {
  if (keepLater) return () => false;
  if (edit.op === "drop" || edit.op === "replace") return ({ seq }) => seq > edit.seq;
  const { after = -1 } = edit;
  const moved = edit.op === "move" ? edit.seq : undefined;
  return ({ seq }) => seq > after && seq !== moved;
}

function parentRowOf(row: StoredRow): ParentRow {
  return { seq: row.seq, name: rowName(row) };
}

function noteOf(change: string, replaced: StoredRow[], cut: StoredRow[]): string {
  const replacing = replaced.map(({ seq }) => `, which replaces row ${seq}`).join("");
  return change + replacing + (cut.length > 0 ? `, and cut the rows from ${cut[0].seq} on` : "");
}

/** Its id tells it from every other what-if of the parent, and its label may be one that another run has. */
export function whatIfRun(whatIf: WhatIf, parent: WholeRun): WhatIfRun {
  const { edit, keepLater } = whatIf;
  const { run: parentRun, input, unsequenced } = parent.record;
  const replayed = parentRun.hasStates ? replayedRecording(parent.record, parent.rows, edit) : undefined;
  const edited = applyEdit(replayed?.rows ?? parent.rows, replayed?.edit ?? edit);
  const rows = keepLater ? edited.rows : edited.rows.filter(({ seq }) => seq <= edited.at);
  const isCut = cutBy(whatIf);
  const cut = parent.rows.filter(isCut);
  const replaced = parent.rows.filter((row) => sameOutput(row, edited.added) && !isCut(row));
  const dropped = parent.rows.filter((row) => isCut(row) || (edit.op === "drop" && row.seq === edit.seq));
  const { standing: _, ...facts } = parentRun;
  const run: Run = {
    ...facts,
    id: `what-if-${hashText(JSON.stringify([parentRun.id, parentRun.stamp, edit, keepLater]))}`,
    label: whatIf.label?.trim() || edited.label,
    origin: "what-if",
    status: "hypothetical",
    parent: { runId: parentRun.id, frameNo: null, seq: lastSharedSeq(rows, parent.rows) },
    note: noteOf(edited.note, replaced, cut),
    rows: rows.length,
    hasFrames: false,
    awaitsResume: null,
    error: null,
  };
  return {
    record: {
      ...parent.record,
      run,
      input: edited.input ?? input,
      unsequenced: unsequenced.filter((row) => !sameOutput(row, edited.added)),
      recording: replayed?.recording,
      recorded: null,
    },
    rows,
    editedSeq: edit.op === "drop" || edit.op === "input" ? null : edited.at,
    replaced: replaced.map(parentRowOf),
    dropped: dropped.map(parentRowOf),
  };
}
