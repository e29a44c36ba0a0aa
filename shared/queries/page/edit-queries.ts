import * as z from "zod/mini";
import { type EditEffect, effectOfEdit, unchecked } from "../../analysis/edit/edit-effect.ts";
import { query } from "../query.ts";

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

/** Loads a file and replays one of its runs, so that what they read is in the base before the user edits it. */
export const readCode = query({ file: z.string(), run: z.optional(z.string()) }, async ({ files, runs }, input) => {
  await files.load(input.file).catch(() => {});
  if (input.run !== undefined) await runs.readOnce(input.run);
});
