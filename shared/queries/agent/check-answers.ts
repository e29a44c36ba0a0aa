// A check's result quotes pieces of values and prompts, and a piece of a secret can't be known afterwards. So a run that
// has something to show is checked a second time, with a mask that knows its secrets.
import * as z from "zod/mini";
import { check as checkReplay } from "../../analysis/check/check.ts";
import type { CheckResult } from "../../analysis/check/check-result.ts";
import type { Run } from "../../runs/run.ts";
import { check } from "../commands/check.ts";
import { checkAgainst, resultAcross } from "../commands/check-against.ts";
import type { QueryContext } from "../context.ts";
import { learnRun } from "../export/run-secrets.ts";
import { checkSavedRun, type SavedRun } from "../export/saved-queries.ts";
import { secretPaths } from "../export/secret-paths.ts";
import { type AnswerSources, agentQuery } from "./agent-query.ts";
import { pageOfChecks } from "./list-page.ts";
import { LIST_RANGE, listedRuns } from "./project-answers.ts";

function quotesValues({ verdict, promptChanges, againstRecord }: CheckResult): boolean {
  return verdict === "differs" || promptChanges.length > 0 || againstRecord !== undefined;
}

async function recheck(
  context: QueryContext,
  ids: string[],
  against: string | undefined,
  sources: AnswerSources,
): Promise<Map<string, CheckResult>> {
  const results = new Map<string, CheckResult>();
  const access = { ...context.access, mask: sources.mask };
  if (against === undefined) {
    for (const id of ids) {
      const replay = await sources.open(id);
      // A fork that was never resumed is checked by its parent's frames.
      const { parent } = replay.record.run;
      await sources.quote(parent ? [parent.runId] : []);
      results.set(id, await checkReplay(replay, access));
    }
  } else if (ids.length > 0) {
    for await (const { id, run, error } of context.edits.each(against, ids)) {
      if (!run) throw error;
      learnRun(sources.censor, run.before);
      results.set(id, await resultAcross(access, id, run));
    }
  }
  return results;
}

/** The results of the last check of all runs, by run id, each with the stamp that its run had. */
interface HeldCheck {
  against: string | undefined;
  results: Map<string, { stamp: string; result: CheckResult }>;
}

/** A context lasts only as long as the code stays the same. */
const heldChecks = new WeakMap<QueryContext, HeldCheck>();

async function checkRuns(context: QueryContext, runs: string[], against: string | undefined): Promise<CheckResult[]> {
  const { json } = await (against === undefined
    ? check.answer(context, { runs })
    : checkAgainst.answer(context, { runs, against }));
  return json.runs;
}

/** The first page checks every run. A later one checks only those that have changed since. */
async function checkAll(
  context: QueryContext,
  runs: Run[],
  against: string | undefined,
  isFirstPage: boolean,
): Promise<CheckResult[]> {
  const held = heldChecks.get(context);
  const results: HeldCheck["results"] = held && !isFirstPage && held.against === against ? held.results : new Map();
  const changed = runs.filter(({ id, stamp }) => results.get(id)?.stamp !== stamp);
  const ids = changed.map(({ id }) => id);
  for (const [index, result] of (await checkRuns(context, ids, against)).entries()) {
    results.set(ids[index], { stamp: changed[index].stamp, result });
  }
  heldChecks.set(context, { against, results });
  return runs.flatMap(({ id }) => results.get(id)?.result ?? []);
}

const INPUT = { run: z.optional(z.string()), against: z.optional(z.string()), ...LIST_RANGE };

export const agentCheck = agentQuery(INPUT, async (context, { run, against, ...range }, sources) => {
  const { all, notes } = run === undefined ? await listedRuns(context) : { all: [], notes: undefined };
  const results = await (run === undefined
    ? checkAll(context, all, against, range.offset === 0)
    : checkRuns(context, [await sources.idOf(run)], against));
  const page = pageOfChecks(results, range);
  await sources.quote(page.runs.map((result) => result.run));
  const quoting = page.runs.filter(quotesValues).map((result) => result.run);
  const masked = await recheck(context, quoting, against, sources);
  return { notes, ...page, runs: page.runs.map((result) => masked.get(result.run) ?? result) };
});

/** As `checkSaved`, it is asked only of a worker that was started for it. */
export const agentCheckSaved = agentQuery(
  { json: z.string(), root: z.string() },
  async (context, { json, root }, { censor, mask }) => {
    const saved: SavedRun = JSON.parse(json);
    const { result, replay } = await checkSavedRun(context, saved, root);
    censor.spare(result.run);
    learnRun(censor, replay);
    secretPaths(undefined, [], { states: saved.states }, censor);
    return quotesValues(result) ? (await checkSavedRun(context, saved, root, mask)).result : result;
  },
);
