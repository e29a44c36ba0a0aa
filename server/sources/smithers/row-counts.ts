import { FoldbackError } from "../../../shared/values/error.ts";
import { remembered } from "../../../shared/values/groups.ts";
import { restoreOutputs } from "./fork.ts";
import type { DatabaseReader } from "./reader.ts";
import type { RunSelection } from "./run-selection.ts";
import type { SnapshotCache, SnapshotRef } from "./snapshots.ts";
import type { UserTable } from "./user-table.ts";

/** Table, then run, to how many rows provenance lists. */
async function countProvenance({ reader, where, values }: RunSelection): Promise<Map<string, Map<string, number>>> {
  const groups = await reader.query<[string, string, number]>(
    `select run_id, output_table, count(*) from _smithers_output_provenance ${where} group by run_id, output_table`,
    ...values,
  );
  const byTable = new Map<string, Map<string, number>>();
  for (const [id, table, count] of groups) {
    remembered(byTable, table, () => new Map()).set(id, count);
  }
  return byTable;
}

async function countJoined(reader: DatabaseReader, id: string, table: UserTable): Promise<number> {
  const sql = `select count(*) from _smithers_output_provenance p ${table.joinToProvenance}
    where p.run_id = $1 and p.output_table = $2`;
  const [[count]] = await reader.query<[number]>(sql, id, table.name);
  return count;
}

/**
 * Each run's number of output rows. A row needs both its provenance and its cells, but joining them is slow, so they
 * are only joined for runs where their numbers differ.
 */
export async function countOutputs(selection: RunSelection): Promise<Map<string, number>> {
  const { reader, where, values } = selection;
  const counts = new Map<string, number>();
  for (const [name, listed] of await countProvenance(selection)) {
    const table = reader.catalog.outputs.get(name);
    if (!table) continue;
    const sql = `select run_id, count(*) from ${table.from} ${where} group by run_id`;
    for (const [id, stored] of await reader.query<[string, number]>(sql, ...values)) {
      const count = stored === listed.get(id) ? stored : await countJoined(reader, id, table);
      counts.set(id, (counts.get(id) ?? 0) + count);
    }
  }
  return counts;
}

/** How many output rows a fork's first resume would write. `cache` remembers the answer. */
export async function countRestored(reader: DatabaseReader, fork: SnapshotRef, cache: SnapshotCache): Promise<number> {
  const key = `${fork.hash} ${fork.runId}`;
  const known = cache.get(key);
  if (known !== undefined) return known;
  try {
    const restored = await restoreOutputs(reader, fork);
    const count = restored.filter(({ seq }) => seq >= 0).length;
    cache.set(key, count);
    return count;
  } catch (error) {
    // A fork with a broken snapshot is still listed, and opening it says what is wrong.
    if (error instanceof FoldbackError) return 0;
    throw error;
  }
}
