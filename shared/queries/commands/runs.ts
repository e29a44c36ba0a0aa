import * as z from "zod/mini";
import { type Branch, lineage } from "../../runs/lineage.ts";
import type { Run } from "../../runs/run.ts";
import type { Usage } from "../../runs/task.ts";
import type { Problem } from "../../values/error.ts";
import type { QueryContext } from "../context.ts";
import { usage } from "../page/task-queries.ts";
import { ONLY_MACHINE, query } from "../query.ts";
import { summariesOf } from "../summaries/summary-queries.ts";
import type { ListedRun } from "../views/listed-runs.ts";
import { mayPassFilter, passesFilter, readsSummaries } from "../views/run-filter.ts";
import type { Summary } from "../views/summary.ts";

function machinesOf(summary: Summary | undefined, only: string | undefined): ListedRun["machines"] {
  return summary?.machines
    .filter(({ id }) => only === undefined || id === only)
    .map(({ id, value, status, state, uncertain }) => ({ id, value, status, state, uncertain }));
}

/**
 * A kept summary's time and tokens go stale while a run is running, or with a subflow's, whose stamp is its own.
 * A run that was not folded, or failed to be, has none.
 */
async function freshUsages(
  context: QueryContext,
  all: Run[],
  shown: Branch[],
  summaries: Map<string, Summary>,
): Promise<Map<string, Usage>> {
  const withSubflows = new Set(all.map(({ origin, parent }) => origin === "subflow" && parent?.runId));
  const mayDiffer = ({ id, status }: Run): boolean =>
    status === "running" || withSubflows.has(id) || !summaries.get(id)?.stamp;
  const runs = shown.flatMap(({ run }) => (run.hasFrames && mayDiffer(run) ? run.id : []));
  return new Map(await usage.answer(context, { runs }));
}

const INPUT = { ...ONLY_MACHINE, filter: z.optional(z.string()), wait: z.optional(z.boolean()) };

interface RunListing {
  listed: ListedRun[];
  /** Of all that pass the filter. */
  total: number;
  unfolded: string[];
  problems: Problem[];
}

/** Those from `from` up to `to`. The others are folded only if the filter needs their states. */
export async function listRange(
  context: QueryContext,
  { machine, filter = "", wait = false }: z.output<z.ZodMiniObject<typeof INPUT>>,
  [from, to]: [number, number],
): Promise<RunListing> {
  const { runs: all, problems } = await context.reader.list();
  const branches = lineage(all).filter(({ run }) => mayPassFilter(run, filter));
  const wanted = (readsSummaries(filter) ? branches : branches.slice(from, to)).map(({ run }) => run);
  const summaries = await summariesOf(context, wanted, wait);
  const passing = branches.filter(({ run }) => passesFilter(run, summaries.get(run.id), filter));
  const shown = passing.slice(from, to);
  const usages = await freshUsages(context, all, shown, summaries);
  const listed = shown.map(({ run, depth }): ListedRun => {
    const summary = summaries.get(run.id);
    const facts = { machines: machinesOf(summary, machine), attention: summary?.attention ?? null };
    // A run's parent may not have passed the filter.
    return { run, depth: filter === "" ? depth : 0, ...facts, usage: usages.get(run.id) ?? summary?.usage };
  });
  const unfolded = wanted.filter(({ id }) => !summaries.has(id)).map(({ id }) => id);
  return { listed, total: passing.length, unfolded, problems };
}

/**
 * The runs that pass the filter, in tree order, with their machines' last states. `machine` hides the others, and no
 * run need have it. Without `wait`, long runs may be left `unfolded`, and the filter then can't see their states.
 */
export const runs = query(INPUT, (context, input) => listRange(context, input, [0, Number.POSITIVE_INFINITY]));
