import { join } from "node:path";
import Database from "better-sqlite3";
import { onTestFinished } from "vitest";
import { copyProject } from "../../../e2e/support/projects.ts";

export function closing<Store extends { close(): void | Promise<void> }>(store: Store): Store {
  onTestFinished(() => store.close());
  return store;
}

/** A copy of a recorded project and its database, at a path with a space and an accent. */
export function copyRecording(name: string): { root: string; db: string } {
  const root = copyProject(name, `${name} é`);
  return { root, db: join(root, "smithers.db") };
}

/** A connection that stands in for Smithers. */
export function writerOf(file: string): Database.Database {
  const db = new Database(file);
  onTestFinished(() => void db.close());
  return db;
}

/** SQL, for either database, that adds a run whose even seqs are signals and whose odd ones are outputs. */
export function longRunSql(id: string, rows: number): string {
  const seqs = `with recursive n(seq) as (select 0 union all select seq + 1 from n where seq < ${rows - 1})`;
  return `
    create table if not exists tally (run_id text, node_id text, iteration bigint, n bigint,
      primary key (run_id, node_id, iteration));
    insert into _smithers_runs (run_id, workflow_name, status, created_at_ms, heartbeat_at_ms)
      values ('${id}', 'long', 'running', 1, ${Date.now() + 3_600_000});
    ${seqs} insert into _smithers_signals (run_id, seq, signal_name, payload_json, received_at_ms)
      select '${id}', seq, 'TICK', '{"n":' || seq || '}', seq from n where seq % 2 = 0;
    ${seqs} insert into _smithers_output_provenance (run_id, output_table, node_id, iteration, seq)
      select '${id}', 'tally', 'count', seq, seq from n where seq % 2 = 1;
    ${seqs} insert into tally select '${id}', 'count', seq, seq from n where seq % 2 = 1;`;
}
