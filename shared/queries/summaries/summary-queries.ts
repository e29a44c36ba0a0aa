import * as z from "zod/mini";
import type { Replay } from "../../replay/replay.ts";
import type { ReplayOrError } from "../../replay/run-cache.ts";
import type { RunAccess } from "../../replay/runtime.ts";
import type { Run } from "../../runs/run.ts";
import { isShort, LONGEST_UNASKED } from "../../runs/run-length.ts";
import type { QueryContext } from "../context.ts";
import { uncertainAtEnd } from "../page/run-queries.ts";
import { usage } from "../page/task-queries.ts";
import { query, RUN } from "../query.ts";
import { failedSummary } from "../views/failed-summary.ts";
import { type Summary, summarise } from "../views/summary.ts";
import { canBeKept, type MadeSummary } from "./kept-summaries.ts";

/** How long a list waits for all of its long runs together. */
const PATIENCE_MS = 2000;

/** A deadline that has passed, so that only the runs which are read whole, in a batch, get folded. */
const AT_ONCE = 0;

const IDS = z.array(z.string());

async function summaryOf(access: RunAccess, replay: Replay): Promise<Summary> {
  const made = await summarise(replay, access);
  const uncertain = await uncertainAtEnd(access.reader, replay);
  for (const machine of uncertain ? made.machines : []) machine.uncertain = uncertain?.[machine.id];
  return made;
}

/** Folds the runs, and keeps their summaries. A long run that isn't folded by the deadline is left out. */
async function foldSummaries(context: QueryContext, ids: string[], deadline?: number): Promise<Summary[]> {
  const { kept, access } = context;
  const fingerprints = (await kept?.store.fingerprints(ids)) ?? [];
  const withAttempts: string[] = [];

  async function make({ id, replay, isLate }: ReplayOrError, index: number): Promise<MadeSummary[]> {
    if (isLate) return [];
    if (replay?.record.run.hasFrames) withAttempts.push(id);
    const summary = replay ? await summaryOf(access, replay) : failedSummary(id);
    const reads = replay && canBeKept(replay) ? replay.codeReads : undefined;
    return [{ summary, fingerprint: fingerprints[index], reads }];
  }

  const made = (await context.mapRuns(ids, "runs", make, deadline)).flat();
  const usages = new Map(await usage.answer(context, { runs: withAttempts }));
  for (const { summary } of made) summary.usage = usages.get(summary.run);
  kept?.keep(made);
  return made.map(({ summary }) => summary);
}

/** By run id. Unless it is to `wait`, long runs get a short time between them, the shortest first. */
export async function summariesOf(context: QueryContext, runs: Run[], wait: boolean): Promise<Map<string, Summary>> {
  const found = new Map<string, Summary>();

  async function add(some: Run[], deadline?: number): Promise<void> {
    const kept = (await context.kept?.find(some.map(({ id }) => id))) ?? [];
    for (const summary of kept) found.set(summary.run, summary);
    const others = some.filter(({ id, stamp }) => found.get(id)?.stamp !== stamp).map(({ id }) => id);
    if (others.length === 0) return;
    for (const summary of await foldSummaries(context, others, deadline)) found.set(summary.run, summary);
  }

  await add(runs.filter(isShort));
  const deadline = wait ? Number.POSITIVE_INFINITY : Date.now() + PATIENCE_MS;
  const long = runs.filter((run) => !isShort(run) && (wait || run.rows <= LONGEST_UNASKED));
  for (const run of long.sort((a, b) => a.rows - b.rows)) {
    if (Date.now() < deadline) await add([run], deadline);
  }
  return found;
}

/** The summary of a run that is open anyway. */
export const summary = query(RUN, async (context, { run }) => summaryOf(context.access, await context.replay(run)));

/** With `onlySmall`, a run that has many rows or large ones is left out. */
export const summaries = query({ runs: IDS, onlySmall: z.optional(z.boolean()) }, (context, { runs, onlySmall }) =>
  foldSummaries(context, runs, onlySmall ? AT_ONCE : undefined),
);

/** For the page, which fetches kept summaries itself, as thousands are slow to pass between threads. */
export const isCodeCurrent = query(
  { reads: z.string() },
  async ({ kept }, { reads }) => kept?.isCurrent(reads) ?? false,
);
