import type { Run } from "../../../shared/runs/run.ts";
import { nameFromColumn } from "../../../shared/runtimes/smithers/fields.ts";
import type { PostgresNotes } from "../../../shared/runtimes/smithers/record.ts";
import type { Container } from "../../../shared/values/entries.ts";
import { hasCode } from "../../../shared/values/error.ts";
import { backendAt } from "./migration.ts";
import type { DatabaseReader } from "./reader.ts";
import { objectOf } from "./recorded-json.ts";
import { readSnapshotPart, snapshotRowsOf } from "./snapshots.ts";

/** When the run's latest process started. One that awaits a resume is read as its next process will read it. */
async function lastStartOf(reader: DatabaseReader, run: Run): Promise<number> {
  if (run.awaitsResume) return Number.MAX_SAFE_INTEGER;
  const [started] = await reader.optional<[number]>(
    "select timestamp_ms from _smithers_events where run_id = $1 and type = 'RunStarted' order by seq desc limit 1",
    run.id,
  );
  return started?.[0] ?? run.createdAt;
}

/** Each table's fields by today's columns. */
function fieldsOfCatalog({ catalog }: DatabaseReader): PostgresNotes["fields"] {
  const tables = [...catalog.outputs.values(), ...(catalog.input ? [catalog.input] : [])];
  return Object.fromEntries(tables.map(({ name, columns }) => [name, columns.map(nameFromColumn)]));
}

/** What the run's latest snapshot shows, if it was taken at `since` or later: the input, and each table's fields. */
async function readLatestSnapshot(
  reader: DatabaseReader,
  runId: string,
  since: number,
): Promise<{ input: Container; fields: PostgresNotes["fields"] }> {
  const nothing = { input: {}, fields: {} };
  const [latest] = await reader.optional<[number, string, number]>(
    "select frame_no, content_hash, created_at_ms from _smithers_snapshots where run_id = $1 order by frame_no desc limit 1",
    runId,
  );
  if (!latest || latest[2] < since) return nothing;
  const ref = { runId, frameNo: latest[0], hash: latest[1] };
  try {
    const { runId: _, ...input } = objectOf(await readSnapshotPart(reader, ref, "input"));
    const rows = snapshotRowsOf(await readSnapshotPart(reader, ref, "outputs"));
    const lastRows = new Map(rows.map(({ key, fields }) => [key.table, fields])).set("input", input);
    return { input, fields: Object.fromEntries([...lastRows].map(([table, row]) => [table, Object.keys(row)])) };
  } catch (error) {
    if (hasCode(error, "SNAPSHOT_UNREADABLE")) return nothing;
    throw error;
  }
}

/** The tasks that have a row, less those that the process has marked as finished, which it does as it reads the row. */
async function readLoadedTasks(reader: DatabaseReader, runId: string, startedAt: number): Promise<string[]> {
  const found = await reader.optional<[string, number]>(
    `select node_id, iteration from _smithers_nodes
     where run_id = $1 and (state <> 'finished' or updated_at_ms < $2)
     intersect select node_id, iteration from _smithers_output_provenance where run_id = $1
     order by 1, 2`,
    runId,
    startedAt,
  );
  return found.map(([nodeId, iteration]) => `${nodeId}::${iteration}`);
}

/** Undefined for a run that Smithers last ran on SQLite. */
export async function readPostgresNotes(reader: DatabaseReader, run: Run): Promise<PostgresNotes | undefined> {
  // Finding the run's last start walks its events, which most SQLite databases can be spared.
  if (reader.backend === "sqlite" && (await backendAt(reader, run.createdAt)) === "sqlite") return undefined;
  const startedAt = await lastStartOf(reader, run);
  const backend = await backendAt(reader, startedAt);
  if (backend === "sqlite") return undefined;

  const loaded = await readLoadedTasks(reader, run.id, startedAt);
  const restored = run.awaitsResume === "fork";
  if (backend === "unknown") {
    // Without the receipt, only the workflow's schemas can tell which backend made the snapshot.
    const { input, fields } = await readLatestSnapshot(reader, run.id, 0);
    return { fields, loaded, restored, unconfirmedInput: input };
  }
  // Another workflow may have added columns to a shared table since the run read it.
  const { fields } = await readLatestSnapshot(reader, run.id, startedAt);
  return { fields: { ...fieldsOfCatalog(reader), ...fields }, loaded, restored };
}
