// The commands about a whole project, as an agent asks them.

import * as z from "zod/mini";
import type { CheckResult } from "../../analysis/check/check-result.ts";
import { runsToLintWith } from "../../runs/lineage.ts";
import type { Run } from "../../runs/run.ts";
import { hasCode, messageOf } from "../../values/error.ts";
import { check } from "../commands/check.ts";
import { lint } from "../commands/lint.ts";
import { runs } from "../commands/runs.ts";
import type { QueryContext } from "../context.ts";
import { hidePrivateValues } from "../export/run-secrets.ts";
import { type ListedRun, runsJson } from "../views/listed-runs.ts";
import { agentQuery } from "./agent-query.ts";

const PAGE = { offset: z.number(), limit: z.number() };

function pageOf<Item>(all: Item[], { offset, limit }: { offset: number; limit: number }) {
  const end = offset + limit;
  return { total: all.length, nextOffset: end < all.length ? end : undefined, items: all.slice(offset, end) };
}

/** The runs, and why there are none or some are missing. A project without a store has none yet. */
async function listed({ reader }: QueryContext): Promise<{ all: Run[]; notes: string[] | undefined }> {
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

export const agentRuns = agentQuery({ filter: runs.input.shape.filter, ...PAGE }, async (context, input, sources) => {
  const { all, notes } = await listed(context);
  if (all.length === 0) return { total: 0, notes, runs: [] };
  const answer = await runs.answer(context, { filter: input.filter });
  const { items: shown, ...place } = pageOf(answer.listed, input);
  await sources.quote(shown.filter(isQuoted).map(({ run }) => run.id));
  return { ...place, notes, ...runsJson(shown, answer.unfolded) };
});

export const agentLint = agentQuery(lint.input.shape, async (context, input, sources) => {
  const { json, machines, withoutMachine, failures, notes } = await lint.answer(context, input);
  const { all } = await listed(context).catch(() => ({ all: [] }));
  for (const file of input.files) {
    hidePrivateValues(sources.censor, await context.files.load(file).catch(() => undefined));
    await sources.quote(runsToLintWith(all, file));
  }
  return { machines, withoutMachine, failures, notes, ...json };
});

/** The lower, the sooner it is listed. */
function urgency({ verdict, prompts, resumable }: CheckResult): number {
  if (verdict === "differs") return 0;
  if (prompts.length > 0 || resumable === false) return 1;
  return verdict === "unchecked" ? 2 : 3;
}

export const agentCheck = agentQuery({ run: z.optional(z.string()), ...PAGE }, async (context, input, sources) => {
  const { all, notes } = input.run === undefined ? await listed(context) : { all: [], notes: undefined };
  const ids = input.run === undefined ? all.map(({ id }) => id) : [await sources.idOf(input.run)];
  const results = (await check.answer(context, { runs: ids })).json.runs;
  const count = (wanted: CheckResult["verdict"]): number => results.filter(({ verdict }) => verdict === wanted).length;
  const { items, ...place } = pageOf(
    results.toSorted((a, b) => urgency(a) - urgency(b)),
    input,
  );
  await sources.quote(items.map(({ run }) => run));
  return {
    ...place,
    differ: count("differs"),
    match: count("matches"),
    unchecked: count("unchecked"),
    notes,
    runs: items,
  };
});
