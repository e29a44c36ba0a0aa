import type { StoredRow } from "../../shared/runs/row.ts";
import { isShort } from "../../shared/runs/run-length.ts";
import type { WholeRun } from "../../shared/runs/run-reader.ts";
import type { RowPage } from "../../shared/runs/run-source.ts";
import type { RunSources } from "../sources/run-sources.ts";

// Rows travel to a worker as JSON text, in batches that stay far below the longest possible string.

const CHARACTERS_PER_BATCH = 8 * 2 ** 20;
/** The worker drops a part's text before it grows old, so that a run of large rows takes little more than their size. */
const CHARACTERS_PER_PART = 2 ** 19;
const CHARACTERS_PER_KEY = 100;
const CHARACTERS_PER_NUMBER = 8;

/** About how long the row is as JSON. */
function lengthOf(row: StoredRow): number {
  if ("json" in row) return CHARACTERS_PER_KEY + row.json.length;
  let length = CHARACTERS_PER_KEY;
  for (const column in row.cells) {
    const cell = row.cells[column];
    length += typeof cell === "string" ? cell.length : CHARACTERS_PER_NUMBER;
  }
  return length;
}

/** The page itself, or several parts where it is too large for one. */
export function* partsOf(page: RowPage): Generator<RowPage> {
  let start = 0;
  let length = 0;
  for (const [index, row] of page.rows.entries()) {
    if (length > CHARACTERS_PER_PART) {
      yield { ...page, rows: page.rows.slice(start, index), more: true };
      start = index;
      length = 0;
    }
    length += lengthOf(row);
  }
  yield { ...page, rows: page.rows.slice(start) };
}

async function readIfShort(sources: RunSources, id: string, room: number): Promise<WholeRun | null> {
  const record = await sources.readRun(id);
  if (!record || !isShort(record.run)) return null;
  const store = await sources.storeOf(id);
  const { bytes } = await store.weigh(id, 0);
  if (bytes > room) return null;
  return { record, rows: await store.readRows(id, 0, Number.MAX_SAFE_INTEGER) };
}

/** As many of the runs as fit in one batch. The others are null, and so is one that can't be read. */
export async function readShortRuns(sources: RunSources, ids: string[]): Promise<(WholeRun | null)[]> {
  const batch: (WholeRun | null)[] = [];
  let room = CHARACTERS_PER_BATCH;
  for (const id of ids) {
    const run = room > 0 ? await readIfShort(sources, id, room).catch(() => null) : null;
    for (const row of run?.rows ?? []) room -= lengthOf(row);
    batch.push(run);
  }
  return batch;
}
