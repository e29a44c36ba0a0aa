import { type Note, type Recording, recordOf } from "../../machine/recording.ts";
import type { StoredRow } from "../../runs/row.ts";
import type { RunRecord } from "../../runs/run.ts";
import { actorOfEdit, type Edit } from "../../runs/what-if.ts";

// A what-if of a recording replays the one actor that its edit is about, from the edit on.

/** A recording as its what-if starts from it. */
export interface ReplayedRecording {
  edit: Edit;
  rows: StoredRow[];
  recording: string;
}

/**
 * The row loses its record. What that said of other actors, such as their starts, goes to the next row. A row that stays
 * in its place keeps what came before it.
 */
function withoutRecordAt(rows: StoredRow[], seq: number, staysInPlace: boolean): StoredRow[] {
  const index = rows.findIndex((row) => row.seq === seq);
  if (index < 0) return rows;
  const { before = [], during = [] } = recordOf(rows[index]);
  const kept = staysInPlace && before.length > 0 ? JSON.stringify({ before }) : undefined;
  const result = rows.with(index, { ...rows[index], record: kept });
  const passedOn = staysInPlace ? during : [...before, ...during];
  const next: StoredRow | undefined = rows[index + 1];
  if (!next || passedOn.length === 0) return result;
  const record = recordOf(next);
  const notes: Note[] = [...passedOn, ...(record.before ?? [])];
  return result.with(index + 1, { ...next, record: JSON.stringify({ ...record, before: notes }) });
}

function hadEffect(row: StoredRow | undefined): boolean {
  const { microsteps, state } = recordOf(row ?? {});
  return microsteps !== undefined || state !== undefined;
}

/** The record holds up to there. A row that had no effect changes nothing by leaving its place. */
function firstSeqOf(edit: Edit, rows: StoredRow[]): number {
  if (edit.op === "input") return -1;
  if (edit.op === "insert") return edit.after + 1;
  if (edit.op !== "move") return edit.seq;
  return hadEffect(rows.find(({ seq }) => seq === edit.seq)) ? Math.min(edit.seq, edit.after + 1) : edit.after + 1;
}

export function replayedRecording(parent: RunRecord, rows: StoredRow[], edit: Edit): ReplayedRecording {
  const actor = actorOfEdit(edit, parent.run, rows);
  const { opening, replayed = {} }: Recording = JSON.parse(parent.recording as string);
  const from = Math.min(
    firstSeqOf(edit, rows),
    Object.hasOwn(replayed, actor) ? replayed[actor] : Number.POSITIVE_INFINITY,
  );
  const recording: Recording = { opening, closing: [], replayed: { ...replayed, [actor]: from } };
  return {
    edit: edit.op === "insert" && edit.row.kind === "signal" ? { ...edit, row: { ...edit.row, actor } } : edit,
    rows: "seq" in edit ? withoutRecordAt(rows, edit.seq, edit.op === "replace") : rows,
    recording: JSON.stringify(recording),
  };
}
