// The commands about a whole project, as an agent asks them.

import * as z from "zod/mini";
import { runsToLintWith } from "../../runs/lineage.ts";
import type { Run } from "../../runs/run.ts";
import { hasCode, messageOf } from "../../values/error.ts";
import { lint } from "../commands/lint.ts";
import { listRange, runs } from "../commands/runs.ts";
import type { QueryContext } from "../context.ts";
import { hidePrivateValues } from "../export/run-secrets.ts";
import { type ListedRun, runsJson } from "../views/listed-runs.ts";
import { agentQuery } from "./agent-query.ts";
import { nextOffsetOf } from "./list-page.ts";

export const LIST_RANGE = { offset: z.number(), limit: z.number() };

/** The runs, and why there are none or some are missing. A project without a store has none yet. */
export async function listedRuns({ reader }: QueryContext): Promise<{ all: Run[]; notes: string[] | undefined }> {
  try {
    const { runs: all, problems } = await reader.list();
    return { all, notes: problems.length > 0 ? problems.map(messageOf) : undefined };
  } catch (error) {
    if (hasCode(error, "NOTHING_TO_OPEN")) return { all: [], notes: [messageOf(error)] };
    throw error;
  }
}

/** Whether its entry in the list has words that came from the run, and so may hold one of its secrets. */
function isQuoted({ run, machines = [] }: ListedRun): boolean {
  return run.label !== null || machines.some(({ uncertain }) => uncertain !== undefined);
}

export const agentRuns = agentQuery({ ...runs.input.shape, ...LIST_RANGE }, async (context, input, sources) => {
  const { all, notes } = await listedRuns(context);
  if (all.length === 0) return { total: 0, notes, runs: [] };
  const { listed, total, unfolded } = await listRange(context, input, [input.offset, input.offset + input.limit]);
  await sources.quote(listed.filter(isQuoted).map(({ run }) => run.id));
  return { total, nextOffset: nextOffsetOf(total, input), notes, ...runsJson(listed, unfolded) };
});

export const agentLint = agentQuery(lint.input.shape, async (context, input, sources) => {
  const { json, machines, withoutMachine, failures, notes } = await lint.answer(context, input);
  const { all } = await listedRuns(context).catch(() => ({ all: [] }));
  for (const file of input.files) {
    hidePrivateValues(sources.censor, await context.files.load(file).catch(() => undefined));
    await sources.quote(runsToLintWith(all, file));
  }
  return { machines, withoutMachine, failures, notes, ...json };
});
