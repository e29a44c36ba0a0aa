import * as z from "zod/mini";
import { check } from "../../analysis/check/check.ts";
import { type CheckResult, checkResult } from "../../analysis/check/check-result.ts";
import { effectOfEdit, type RunAcrossEdit } from "../../analysis/edit/edit-effect.ts";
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

/** What the record says of today's code, whatever it is set against. */
async function fromRecord(
  access: RunAccess,
  { after, recorded = after }: RunAcrossEdit,
): Promise<Partial<CheckResult>> {
  if (!recorded.record.run.hasFrames && !recorded.system) return {};
  const { verdict, message, prompts, promptChanges, resumable, resumeRefusal } = await check(recorded, access);
  return {
    prompts,
    promptChanges,
    resumable,
    resumeRefusal,
    againstRecord: verdict === "differs" ? message : undefined,
  };
}

export async function resultAcross(access: RunAccess, id: string, run: RunAcrossEdit): Promise<CheckAgainstResult> {
  const { reader, mask } = access;
  const { text, verdict, seq, machine, paths } = effectOfEdit(run, mask);
  const before = (await stateReport(reader, run.before, "end", undefined)).json;
  const after = (await stateReport(reader, run.after, "end", undefined)).json;
  const ends = [...Object.values(before.machines), ...Object.values(after.machines)];
  // A recorded actor that both versions step as it was recorded is in no doubt.
  const doubts = run.after.system ? [] : ends.flatMap(({ uncertain }) => uncertain ?? []);
  const found = { run: id, verdict, message: textOf(text), seq, unseen: [...new Set(doubts)] };
  return {
    ...checkResult({ ...found, ...(await fromRecord(access, run)) }),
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
