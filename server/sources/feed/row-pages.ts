import { createHash } from "node:crypto";
import { setImmediate as nextTurn } from "node:timers/promises";
import { PAGE_SEQS, type RowPage } from "../../../shared/runs/run-source.ts";
import type { WatchedSource } from "../watched-source.ts";

/** Items are hashed this many at a time, so that even the largest rows fit in one string. */
const BATCH = 4;
const NO_END = Number.MAX_SAFE_INTEGER;

export function hashOf(items: readonly unknown[]): string {
  const hash = createHash("sha1");
  for (let start = 0; start < items.length; start += BATCH) {
    hash.update(JSON.stringify(items.slice(start, start + BATCH)));
  }
  return hash.digest("base64url");
}

export async function readPage(store: WatchedSource, id: string, page: number, end = NO_END): Promise<RowPage> {
  const rows = await store.readRows(id, page * PAGE_SEQS, Math.min(end, (page + 1) * PAGE_SEQS));
  return { page, hash: hashOf(rows), rows };
}

/** The pages that have rows before the seq `end`, each read when it is asked for. Gaps cost nothing, however wide. */
export async function* readPages(
  store: WatchedSource,
  id: string,
  fromPage: number,
  end = NO_END,
): AsyncGenerator<RowPage> {
  let seq = await store.nextSeq(id, fromPage * PAGE_SEQS);
  while (seq !== undefined && seq < end && Number.isSafeInteger(seq + PAGE_SEQS)) {
    const found = await readPage(store, id, Math.floor(seq / PAGE_SEQS), end);
    if (found.rows.length > 0) yield found;
    // SQLite answers at once, so without this a long read would keep the server from its other requests.
    await nextTurn();
    seq = await store.nextSeq(id, (found.page + 1) * PAGE_SEQS);
  }
}
