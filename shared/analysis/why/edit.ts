import type { Replay } from "../../replay/replay.ts";
import type { RunAccess } from "../../replay/runtime.ts";
import { code, listOf, rowLink, type Sentence, say } from "../../values/sentence.ts";
import { check } from "../check/check.ts";
import { rejectedRows } from "../check/check-rows.ts";
import { driftOf, isEdit } from "../check/drift.ts";

/** Whether the code differs from that with which the run last started. */
export async function isEdited(replay: Replay, { reader }: RunAccess): Promise<boolean> {
  return replay.file !== undefined && isEdit(await driftOf(replay, reader));
}

/** What the edited code makes of the run's past. It follows "the edit". */
export async function sayEditEffect(replay: Replay, access: RunAccess): Promise<Sentence> {
  const { verdict, seq = -1, prompts } = await check(replay, access);
  const rejected = rejectedRows(replay).map((row) => rowLink(row.seq));
  const effects = [
    ...(rejected.length > 0 ? [say`the schemas now reject ${listOf(rejected)}`] : []),
    ...(prompts.length > 0 ? [say`it changes the prompt of ${listOf(prompts.map(code))}`] : []),
  ];
  if (verdict === "differs") {
    const change = say`changes the run's course from ${rowLink(seq)} on`;
    return effects.length > 0 ? say`${change}, and ${listOf(effects)}` : change;
  }
  const sameness = verdict === "matches" ? "changes none of the tasks mounted so far" : "has no frame to be checked by";
  return effects.length > 0 ? say`${sameness}, but ${listOf(effects)}` : [sameness];
}
