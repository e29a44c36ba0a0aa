// A simulation keeps only moves that work. Each is first tried on a run that is stored nowhere.
import type { FileCache } from "../../replay/file-cache.ts";
import type { Replay } from "../../replay/replay.ts";
import type { Run } from "../../runs/run.ts";
import type { RunReader } from "../../runs/run-reader.ts";
import type { Edit } from "../../runs/what-if.ts";
import { FoldbackError } from "../../values/error.ts";
import { replayWhatIf } from "./replay-what-if.ts";

function refuseFailure(trial: Replay): void {
  const error = trial.error();
  if (error) throw new FoldbackError(error.code, `Nothing was saved. ${error.message}`);
}

/** Only the edited row counts. That later rows fail after it is an answer, and may be saved. */
export async function refuseFailingEdit(
  project: { reader: RunReader; files: FileCache },
  parent: string,
  edit: Edit,
): Promise<void> {
  if (edit.op === "drop" || edit.op === "move") return;
  const alone = edit.op === "input" ? { ...edit, after: -1 } : edit;
  const { replay } = await replayWhatIf(project, { parent, edit: alone, keepLater: false });
  refuseFailure(replay);
}

export async function refuseFailingStart(
  files: FileCache,
  { file, machine, holdsEvents, input }: { file: string; machine: string; holdsEvents: boolean; input: unknown },
): Promise<void> {
  // Code that never returns is remembered by its run and seq, so each trial has an id of its own.
  const id = JSON.stringify([file, machine, input]);
  const run: Run = {
    ...{ id, label: null, workflow: file, machine, holdsEvents, origin: "simulation", status: "simulated" },
    ...{ rows: 0, parent: null, hasFrames: false, hasStates: false, awaitsResume: null, note: null, error: null },
    ...{ createdAt: 0, updatedAt: 0, stamp: "" },
  };
  const trial = await files.startReplay({
    run,
    input: { json: JSON.stringify(input) },
    unsequenced: [],
    recorded: null,
  });
  refuseFailure(trial.settle());
}
