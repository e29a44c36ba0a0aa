import { FATE_NUMBERS } from "../../replay/fate.ts";
import type { LoadedFile } from "../../replay/loaded-file.ts";
import type { Replay } from "../../replay/replay.ts";
import type { RunAccess } from "../../replay/runtime.ts";
import type { CodeDrift } from "../../runs/run.ts";
import { remembered } from "../../values/groups.ts";
import { listOf, rowLink, type Sentence, say } from "../../values/sentence.ts";
import { check } from "../check/check.ts";

/** A list's runs mostly share their hashes. A file is loaded again when it changes, so this can't go stale. */
const drifts = new WeakMap<LoadedFile, Map<string, Promise<CodeDrift>>>();

/** Whether the code differs from that with which the run last started. */
export async function isEdited({ file, record }: Replay, { reader }: RunAccess): Promise<boolean> {
  if (!file || !record.recorded?.entryHash) return false;
  const known = remembered(drifts, file, () => new Map());
  const drift = await remembered(known, JSON.stringify(record.recorded), () => reader.drift(record.run.id));
  return drift === "entry" || drift === "imports";
}

function rejectedRows({ timelines, rows }: Replay): number[] {
  const all = [...timelines.values()];
  const isRejected = (index: number): boolean =>
    all.some((timeline) => timeline.fateAt(index + 1) === FATE_NUMBERS.invalid);
  return rows.filter((_, index) => isRejected(index)).map(({ seq }) => seq);
}

/** What the edited code makes of the run's past. It follows "the edit". */
export async function sayEditEffect(replay: Replay, { reader }: RunAccess): Promise<Sentence> {
  const { id } = replay.record.run;
  const { frames } = await reader.history(id);
  const { verdict, seq = -1 } = await check(replay, {
    frames,
    snapshot: (frameNo) => reader.frame(id, frameNo),
    drift: async () => "entry",
  });
  const rejected = rejectedRows(replay);
  const rejection = say`the schemas now reject ${listOf(rejected.map(rowLink))}`;
  if (verdict === "differs") {
    const change = say`changes the run's course from ${rowLink(seq)} on`;
    return rejected.length > 0 ? say`${change}, and ${rejection}` : change;
  }
  const sameness = verdict === "matches" ? "changes none of the tasks mounted so far" : "has no frame to be checked by";
  return rejected.length > 0 ? say`${sameness}, but ${rejection}` : [sameness];
}
