import { type Branch, lineage } from "../../runs/lineage.ts";
import type { Run } from "../../runs/run.ts";
import { summaries } from "../page/run-queries.ts";
import { ONLY_MACHINE, query } from "../query.ts";
import type { Summary } from "../views/summary.ts";

export interface ListedRun extends Branch {
  summary: Summary;
}

function parentJson({ parent }: Run): object | null {
  if (!parent) return null;
  const { runId, frameNo, seq } = parent;
  return frameNo === null ? { runId, frameNo, seq } : { runId, frameNo };
}

function runJson({ run, summary }: ListedRun): object {
  const { id, label, workflow, status, rows, origin } = run;
  const machines = Object.fromEntries(
    summary.machines.map((each) => [each.id, { value: each.value, status: each.status }]),
  );
  return { id, label, workflow, status, rows, origin, parent: parentJson(run), machines, attention: summary.attention };
}

/** Every run in tree order, with its machines' last states. `machine` hides the others, and no run need have it. */
export const runs = query(ONLY_MACHINE, async (context, { machine }) => {
  const { runs: all, problems } = await context.reader.list();
  const branches = lineage(all);
  const found = await summaries.answer(context, { runs: branches.map(({ run }) => run.id) });
  const listed = branches.map((branch, index): ListedRun => {
    const machines = found[index].machines.filter(({ id }) => machine === undefined || id === machine);
    return { ...branch, summary: { ...found[index], machines } };
  });
  return { json: { runs: listed.map(runJson) }, listed, problems };
});
