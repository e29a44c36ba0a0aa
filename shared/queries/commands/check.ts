import * as z from "zod/mini";
import { type CheckResult, checkResult } from "../../analysis/check/check-result.ts";
import { messageOf } from "../../values/error.ts";
import { checkReplay } from "../page/run-queries.ts";
import { query } from "../query.ts";

/** The replay check of each run. One that can't be read is `unchecked`. */
export const check = query({ runs: z.array(z.string()) }, async (context, input) => {
  const { reader } = context;
  const runs = await context.mapRuns(
    input.runs,
    "runs checked",
    async ({ id, replay, error }): Promise<CheckResult> => {
      if (!replay) return checkResult({ run: id, verdict: "unchecked", message: messageOf(error) });
      return checkReplay(reader, replay, (await reader.history(id)).frames);
    },
  );
  return { json: { runs } };
});
