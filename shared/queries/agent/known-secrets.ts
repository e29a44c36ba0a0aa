import type { Replay } from "../../replay/replay.ts";
import type { RunRecord } from "../../runs/run.ts";
import type { RunReader } from "../../runs/run-reader.ts";
import { remembered } from "../../values/groups.ts";
import { Censor } from "../export/censor.ts";
import { readReportedTasks, textsOf } from "../export/report-tasks.ts";
import { learnRun } from "../export/run-secrets.ts";
import { taskList } from "../views/task-list.ts";

/** What a censor has seen of a run: its rows up to a position, and its transcripts as of a record. */
interface KnownSecrets {
  censor: Censor;
  position: number;
  record?: RunRecord;
}

const knownByReplay = new WeakMap<Replay, KnownSecrets>();

/** A censor that has seen all that an export of the run would. A run is searched once, and then only where it has grown. */
export async function censorOfRun(reader: RunReader, replay: Replay): Promise<Censor> {
  const known = remembered(knownByReplay, replay, (): KnownSecrets => ({ censor: new Censor(), position: 0 }));
  const { censor } = known;
  const { record, rows } = replay;
  if (known.record === record && known.position === rows.length) return censor;
  censor.spare(record.run.id);
  learnRun(censor, replay, known.position);
  const tasks = await readReportedTasks(reader, await taskList(reader, replay));
  for (const text of textsOf(tasks)) censor.learn(text);
  known.position = rows.length;
  known.record = record;
  return censor;
}
