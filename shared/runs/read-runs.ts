import type { StoredRow } from "./row.ts";
import type { RunReader, WholeRun } from "./run-reader.ts";

const RUNS_AT_ONCE = 200;

/** Each run in turn, read many at a time. `short` is null for one that is long, or can't be read. */
export async function* inBatches(
  reader: RunReader,
  ids: string[],
): AsyncGenerator<{ id: string; short: WholeRun | null }> {
  for (let from = 0; from < ids.length; from += RUNS_AT_ONCE) {
    const batch = ids.slice(from, from + RUNS_AT_ONCE);
    const shortRuns = await reader.shortRuns(batch);
    for (const [index, id] of batch.entries()) yield { id, short: shortRuns[index] };
  }
}

/** A run of any length, all at once. */
export async function readWhole(reader: RunReader, id: string): Promise<WholeRun> {
  const record = await reader.record(id);
  const pages: StoredRow[][] = [];
  for await (const { rows } of reader.pages(id, 0)) pages.push(rows);
  return { record, rows: pages.flat() };
}
