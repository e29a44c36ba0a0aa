import * as z from "zod/mini";
import { type Branch, lineage } from "../../runs/lineage.ts";
import type { Run } from "../../runs/run.ts";
import { NO_TOKENS, type Usage } from "../../runs/task.ts";
import { summaries } from "../page/run-queries.ts";
import { usage } from "../page/task-queries.ts";
import { ONLY_MACHINE, query } from "../query.ts";
import { passesFilter } from "../views/run-filter.ts";
import type { Summary } from "../views/summary.ts";

export interface ListedRun extends Branch {
  summary: Summary;
  /** Undefined for a run that has made no attempt. */
  usage: Usage | undefined;
}

function parentJson({ parent }: Run): object | null {
  if (!parent) return null;
  const { runId, frameNo, seq } = parent;
  return frameNo === null ? { runId, frameNo, seq } : { runId, frameNo };
}

function runJson({ run, summary, usage: used = { ms: 0, tokens: NO_TOKENS } }: ListedRun): object {
  const { id, label, workflow, status, rows, origin } = run;
  const machines = Object.fromEntries(
    summary.machines.map((each) => [each.id, { value: each.value, status: each.status, uncertain: each.uncertain }]),
  );
  return {
    id,
    label,
    workflow,
    status,
    rows,
    origin,
    parent: parentJson(run),
    machines,
    attention: summary.attention,
    ...used,
  };
}

/**
 * The runs that pass the filter, in tree order, with their machines' last states. `machine` hides the others, and no
 * run need have it.
 */
export const runs = query({ ...ONLY_MACHINE, filter: z.optional(z.string()) }, async (context, input) => {
  const { machine, filter = "" } = input;
  const { runs: all, problems } = await context.reader.list();
  const branches = lineage(all);
  const found = await summaries.answer(context, { runs: branches.map(({ run }) => run.id) });
  const passing = branches
    .map((branch, index) => ({ ...branch, summary: found[index] }))
    .filter(({ run, summary }) => filter === "" || passesFilter(run, summary, filter));
  const withAttempts = passing.filter(({ run }) => run.hasFrames).map(({ run }) => run.id);
  const usages = new Map(await usage.answer(context, { runs: withAttempts }));
  const listed = passing.map(({ run, depth, summary }): ListedRun => {
    const machines = summary.machines.filter(({ id }) => machine === undefined || id === machine);
    // A run's parent may not have passed the filter.
    return { run, depth: filter === "" ? depth : 0, summary: { ...summary, machines }, usage: usages.get(run.id) };
  });
  return { json: { runs: listed.map(runJson) }, listed, problems };
});
