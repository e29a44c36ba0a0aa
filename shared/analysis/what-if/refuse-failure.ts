// A simulation keeps only moves that work. Each is first tried on a run that is stored nowhere.
import type { FileCache } from "../../replay/file-cache.ts";
import type { Replay } from "../../replay/replay.ts";
import type { Row } from "../../runs/row.ts";
import type { RunRecord } from "../../runs/run.ts";
import type { Edit } from "../../runs/what-if.ts";
import { FoldbackError } from "../../values/error.ts";

/** Throws where the fold of these rows fails. */
async function refuseFailure(files: FileCache, record: RunRecord, rows: Row[]): Promise<void> {
  // Code that never returns is remembered by its run and seq, so each trial has an id of its own.
  const id = JSON.stringify([record.run.workflow, record.run.machine, record.run.id, record.input, rows.at(-1)]);
  const trial = await files.startReplay({ ...record, run: { ...record.run, id } });
  trial.append(rows);
  const error = trial.settle().error();
  if (error) throw new FoldbackError(error.code, `Nothing was saved. ${error.message}`);
}

function withInput(record: RunRecord, input: unknown): RunRecord {
  return { ...record, input: { json: JSON.stringify(input) } };
}

/** Only the edited row counts. That later rows fail after it is an answer, and may be saved. */
export async function refuseFailingEdit(files: FileCache, replay: Replay, edit: Edit): Promise<void> {
  const { record, rows } = replay;
  if (edit.op === "input") return refuseFailure(files, withInput(record, edit.input), []);
  if (edit.op === "insert") {
    const earlier = rows.slice(0, replay.positionOf(edit.after));
    return refuseFailure(files, record, [...earlier, { ...edit.row, seq: edit.after + 1, at: null }]);
  }
  if (edit.op !== "replace") return;
  const upToEdit = rows.slice(0, replay.positionOf(edit.seq));
  const edited = upToEdit.map((row) => (row.seq === edit.seq ? { ...row, payload: edit.payload } : row));
  return refuseFailure(files, record, edited);
}

export function refuseFailingStart(
  files: FileCache,
  { file, machine, holdsEvents, input }: { file: string; machine: string; holdsEvents: boolean; input: unknown },
): Promise<void> {
  const run: RunRecord["run"] = {
    ...{ id: "", label: null, workflow: file, machine, holdsEvents, origin: "simulation", status: "simulated" },
    ...{ rows: 0, parent: null, hasFrames: false, hasStates: false, awaitsResume: null, note: null, error: null },
    ...{ createdAt: 0, updatedAt: 0, stamp: "" },
  };
  return refuseFailure(files, { run, input: { json: JSON.stringify(input) }, unsequenced: [], recorded: null }, []);
}
