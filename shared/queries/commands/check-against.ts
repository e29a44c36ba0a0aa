import * as z from "zod/mini";
import { check } from "../../analysis/check/check.ts";
import { type CheckResult, checkResult } from "../../analysis/check/check-result.ts";
import { type EditEffect, effectOfEdit, type RunAcrossEdit } from "../../analysis/edit/edit-effect.ts";
import type { Replay } from "../../replay/replay.ts";
import type { RunError } from "../../replay/run-error.ts";
import type { RunAccess } from "../../replay/runtime.ts";
import { messageOf } from "../../values/error.ts";
import { textOf } from "../../values/sentence.ts";
import { query } from "../query.ts";
import { type MachineState, stateReport } from "./state.ts";

/** The verdict, the message and `seq` are about the two versions of the code. */
export interface CheckAgainstResult extends CheckResult {
  /** The machine that differs at `seq`, and the paths in it that do. */
  machine?: string;
  paths?: string[];
  /** Each machine's last state, at the ref and now. One that has failed by then is left out. */
  before: Record<string, MachineState>;
  after: Record<string, MachineState>;
  errors: { before?: RunError; after?: RunError };
}

/** Whether the earlier code still agreed with the record where today's, by its check, parts from it. */
async function isEditsDoing(today: CheckResult, before: Replay, access: RunAccess): Promise<boolean> {
  if (today.verdict !== "differs") return false;
  const earlier = await check(before, access);
  if (earlier.verdict !== "differs") return true;
  return (earlier.seq ?? -1) > (today.seq ?? -1);
}

/** What the record says of today's code. Where the states agree, an edit that contradicts the record still differs. */
async function fromRecord(access: RunAccess, run: RunAcrossEdit, ofStates: EditEffect): Promise<Partial<CheckResult>> {
  const { before, after } = run.recorded ?? run;
  if (!after.record.run.hasFrames && !after.system) return {};
  const today = await check(after, access);
  const { verdict, message, seq, prompts, promptChanges, resumable, resumeRefusal } = today;
  const againstRecord = verdict === "differs" ? message : undefined;
  const found = { prompts, promptChanges, resumable, resumeRefusal, againstRecord };
  if (ofStates.verdict === "differs" || !(await isEditsDoing(today, before, access))) return found;
  return { ...found, verdict, seq, message: `No state differs, but the edit contradicts the run's record. ${message}` };
}

export async function resultAcross(access: RunAccess, id: string, run: RunAcrossEdit): Promise<CheckAgainstResult> {
  const { reader, mask } = access;
  const effect = effectOfEdit(run, mask);
  const { text, verdict, seq, machine, paths } = effect;
  const before = (await stateReport(reader, run.before, "end", undefined)).json;
  const after = (await stateReport(reader, run.after, "end", undefined)).json;
  const ends = [...Object.values(before.machines), ...Object.values(after.machines)];
  // A recorded actor that both versions step as it was recorded is in no doubt.
  const doubts = run.after.system ? [] : ends.flatMap(({ uncertain }) => uncertain ?? []);
  const found = { run: id, verdict, message: textOf(text), seq, unseen: [...new Set(doubts)] };
  return {
    ...checkResult({ ...found, ...(await fromRecord(access, run, effect)) }),
    machine,
    paths,
    before: before.machines,
    after: after.machines,
    errors: { before: before.error, after: after.error },
  };
}

function unreadable(id: string, error: unknown): CheckAgainstResult {
  const result = checkResult({ run: id, verdict: "unchecked", message: messageOf(error) });
  return { ...result, before: {}, after: {}, errors: {} };
}

/** Each run under the code at a git ref, and under today's. */
export const checkAgainst = query({ runs: z.array(z.string()), against: z.string() }, async (context, input) => {
  const each = context.edits.each(input.against, input.runs);
  const runs = await context.mapWithProgress(each, input.runs, "runs checked", ({ id, run, error }) =>
    run ? resultAcross(context.access, id, run) : unreadable(id, error),
  );
  return { json: { runs } };
});
