import * as z from "zod/mini";
import { type EditEffect, effectOfEdit, unchecked } from "../../analysis/edit/edit-effect.ts";
import { query, RUN } from "../query.ts";

export interface RunEffect extends EditEffect {
  run: string;
}

/** What the saves since the base do to each run. Those that they leave as they were are left out. */
export const changedRuns = query({ runs: z.array(z.string()), base: z.string() }, async ({ edits }, { runs, base }) => {
  const effects: RunEffect[] = [];
  for await (const { id, run } of edits.each(base, runs)) {
    const effect = run ? effectOfEdit(run) : unchecked("that can't be read");
    if (effect.verdict !== "matches") effects.push({ run: id, ...effect });
  }
  return effects;
});

/** Replays a run, so that what its code reads is in the base before the user edits it. Of a large one, only the start. */
export const readCode = query(RUN, async ({ runs }, { run }) => {
  for await (const { isLate } of runs.each([run], 0)) if (isLate) await runs.readUpTo(run, -1);
});
