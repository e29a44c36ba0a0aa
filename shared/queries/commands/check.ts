import * as z from "zod/mini";
import { check as checkReplay } from "../../analysis/check/check.ts";
import { type CheckResult, checkResult } from "../../analysis/check/check-result.ts";
import { messageOf } from "../../values/error.ts";
import { query } from "../query.ts";

/** The replay check of each run. One that can't be read is `unchecked`. */
export const check = query({ runs: z.array(z.string()) }, async (context, input) => {
  const runs = await context.mapRuns(
    input.runs,
    "runs checked",
    async ({ id, replay, error }): Promise<CheckResult> => {
      if (!replay) return checkResult({ run: id, verdict: "unchecked", message: messageOf(error) });
      return checkReplay(replay, context.access);
    },
  );
  return { json: { runs } };
});
