import { hashText } from "../../../shared/values/hash.ts";
import { readColumnKinds } from "./column-kinds.ts";
import type { Connection } from "./connection.ts";
import { readReceipt } from "./migration.ts";
import type { DatabaseReader } from "./reader.ts";
import { quoted } from "./user-table.ts";

// A run's stamp follows what Smithers does to it. Its fingerprint also shows a row that someone changed by hand.

const SMITHERS_COLUMNS = {
  _smithers_runs: ["workflow_name", "workflow_path", "workflow_hash", "config_json", "error_json"],
  _smithers_signals: ["seq", "signal_name", "correlation_id", "payload_json", "received_at_ms"],
  _smithers_output_provenance: ["seq", "output_table", "node_id", "iteration"],
  _smithers_attempts: ["state", "started_at_ms", "finished_at_ms"],
};

/** Tokens are counted from events, which are too many to digest. Their ends show any that were added, or pruned. */
const EVENT_ENDS = ["min", "max"].map(
  (end) => `(select ${end}(seq) from _smithers_events e where e.run_id = r.run_id)`,
);

/** For each run, a digest of the cells that its summary rests on, and of how those are decoded. */
export async function readFingerprints(
  reader: DatabaseReader,
  connection: Connection,
  ids: string[],
): Promise<string[]> {
  const { catalog } = reader;
  const kinds = await readColumnKinds(reader);
  const fingerprints = new Map<string, string>();
  const list = JSON.stringify(ids);
  const migration = String(readReceipt(reader.root)?.at ?? "");
  const userTables = [...(catalog.input ? [catalog.input] : []), ...catalog.outputs.values()];
  const tables = [...Object.entries(SMITHERS_COLUMNS), ...userTables.map(({ name }) => [name, undefined] as const)];

  for (const [table, wanted] of tables) {
    const columns = catalog.columnsOf(table).filter((name) => wanted?.includes(name) ?? name !== "run_id");
    const shape = hashText(JSON.stringify([table, columns, kinds[table]])).toString(36);
    const digest = connection.digestOf(["0", ...columns.map(quoted)]);
    const sql = `select run_id, ${digest} from ${quoted(table)} where run_id in (${connection.listSql}) group by run_id`;
    for (const [id, content] of await reader.optional<string[]>(sql, list)) {
      fingerprints.set(id, `${fingerprints.get(id) ?? migration} ${shape} ${content}`);
    }
  }
  const endsSql = `select run_id, ${EVENT_ENDS} from _smithers_runs r where run_id in (${connection.listSql})`;
  for (const [id, ...ends] of await reader.optional<string[]>(endsSql, list)) {
    fingerprints.set(id, `${fingerprints.get(id)} ${ends}`);
  }
  return ids.map((id) => hashText(fingerprints.get(id) ?? "").toString(36));
}
