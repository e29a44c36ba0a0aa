import { runNotFound } from "../../shared/runs/run-not-found.ts";
import { parseWhatIf, whatIfRun } from "./own/what-if.ts";
import { checkLimits } from "./run-limits.ts";
import type { RunSources } from "./run-sources.ts";

/** Copies the parent's rows into our own store with the edit applied, and gives the new run's id. */
export async function saveWhatIf(sources: RunSources, request: unknown): Promise<string> {
  const whatIf = parseWhatIf(request);
  const id = whatIf.parent;
  const record = await sources.readRun(id);
  if (!record) throw runNotFound(id);
  const store = await sources.storeOf(id);
  checkLimits(id, { rows: record.run.rows, ...(await store.weigh(id, 0)) });
  const rows = await store.readRows(id, 0, Number.POSITIVE_INFINITY);
  const { runs } = await sources.list();
  // Our own runs are read again, as another what-if may have been saved while this one waited.
  const others = [...runs, ...sources.own.runs()];
  return sources.own.createRun(whatIfRun(whatIf, record, rows, others));
}
