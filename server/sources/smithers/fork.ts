import type { StoredRow } from "../../../shared/runs/row.ts";
import { readColumnKinds } from "./column-kinds.ts";
import { backendAt } from "./migration.ts";
import type { DatabaseReader } from "./reader.ts";
import { objectOf } from "./recorded-json.ts";
import { cellsOf, readSnapshotPart, type SnapshotRef, snapshotRowsOf } from "./snapshots.ts";

/** The latest snapshot of each fork that was never resumed, and so has no input row: of all runs, or of one. */
export async function unresumedForks(reader: DatabaseReader, id?: string): Promise<SnapshotRef[]> {
  const hasNoInput = reader.catalog.input ? "not exists (select 1 from input i where i.run_id = b.run_id)" : "true";
  const isSelected = id === undefined ? "true" : "b.run_id = $1";
  const found = await reader.optional<[string, number, string]>(
    `select s.run_id, s.frame_no, s.content_hash from _smithers_branches b cross join _smithers_snapshots s
     where s.run_id = b.run_id and s.frame_no = (select max(frame_no) from _smithers_snapshots where run_id = b.run_id)
       and ${hasNoInput} and ${isSelected}`,
    ...(id === undefined ? [] : [id]),
  );
  return found.map(([runId, frameNo, hash]) => ({ runId, frameNo, hash }));
}

/** The output rows that a fork's first resume would write. One without provenance has the seq -1. */
export async function restoreOutputs(reader: DatabaseReader, fork: SnapshotRef): Promise<StoredRow[]> {
  const nodes = Object.values(objectOf(await readSnapshotPart(reader, fork, "nodes"))).map(objectOf);
  const finished = new Set(
    nodes.filter(({ state }) => state === "finished").map(({ nodeId, iteration }) => `${nodeId}::${iteration ?? 0}`),
  );
  const provenance = await reader.query<[number, string, string, number]>(
    "select seq, output_table, node_id, iteration from _smithers_output_provenance where run_id = $1",
    fork.runId,
  );
  const seqs = new Map(provenance.map(([seq, ...key]) => [JSON.stringify(key), seq]));
  const kinds = await readColumnKinds(reader);
  const backend = await backendAt(reader, Number.MAX_SAFE_INTEGER);
  return snapshotRowsOf(await readSnapshotPart(reader, fork, "outputs"))
    .filter(({ key }) => finished.has(`${key.nodeId}::${key.iteration}`))
    .map(({ key, fields }) => ({
      seq: seqs.get(JSON.stringify([key.table, key.nodeId, key.iteration])) ?? -1,
      at: null,
      ...key,
      // Smithers takes the restored row for a task's whole result, so a lone `payload` is wrapped once more.
      cells: cellsOf(
        Object.keys(fields).join() === "payload" ? { payload: fields } : fields,
        kinds[key.table],
        backend,
      ),
    }));
}
