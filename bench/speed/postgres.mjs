import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import Database from "better-sqlite3";
import pg from "pg";
import { REPOSITORY } from "./projects.mjs";

async function connected(connectionString, work) {
  const client = new pg.Client({ connectionString });
  await client.connect();
  return work(client).finally(() => client.end());
}

/** A new database on the server at `adminUrl`, with Smithers' tables and one run of a generated project. */
export async function copyToPostgres(adminUrl, project, id) {
  const name = `foldback_bench_${process.pid}`;
  await connected(adminUrl, (client) => client.query(`create database ${name}`));
  const url = Object.assign(new URL(adminUrl), { pathname: name }).href;
  const dump = gunzipSync(readFileSync(join(REPOSITORY, "e2e/projects/postgres/release-desk.sql.gz"))).toString();
  await connected(url, (client) => client.query(dump));
  const db = new Database(join(project, "smithers.db"), { readonly: true });
  await connected(url, async (client) => {
    await client.query(`create table score (run_id text, node_id text, iteration bigint, score double precision,
      notes text, primary key (run_id, node_id, iteration))`);
    for (const table of ["_smithers_runs", "input", "_smithers_signals", "_smithers_output_provenance", "score"]) {
      const rows = JSON.stringify(db.prepare(`select * from ${table} where run_id = ?`).all(id));
      await client.query(`insert into ${table} select * from json_populate_recordset(null::${table}, $1)`, [rows]);
    }
    await client.query("analyze");
  });
  db.close();
  return { url, drop: () => connected(adminUrl, (client) => client.query(`drop database ${name} with (force)`)) };
}
