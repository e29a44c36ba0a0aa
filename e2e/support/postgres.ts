import { randomUUID } from "node:crypto";
import { readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import pg from "pg";

/** An administrator's URL of a server on which tests may create and drop databases. Without it they are skipped. */
export const postgresUrl = process.env.FOLDBACK_TEST_POSTGRES_URL || undefined;

/** Runs any number of statements on a connection of their own. */
export async function runSql(url: string, sql: string): Promise<void> {
  const client = new pg.Client({ connectionString: url });
  await client.connect();
  try {
    await client.query(sql);
  } finally {
    await client.end();
  }
}

/** A new database holding a recorded project, as Smithers migrated it. */
export async function loadDump(name: string): Promise<{ url: string; drop(): Promise<void> }> {
  const admin = postgresUrl;
  if (!admin) throw new Error("Set FOLDBACK_TEST_POSTGRES_URL to run this test.");
  const database = `foldback_test_${randomUUID().replaceAll("-", "")}`;
  await runSql(admin, `create database ${database} template template0 encoding 'UTF8'`);
  const url = new URL(admin);
  url.pathname = database;
  const dump = readFileSync(new URL(`../projects/postgres/${name}.sql.gz`, import.meta.url));
  await runSql(url.href, gunzipSync(dump).toString());
  return { url: url.href, drop: () => runSql(admin, `drop database ${database} with (force)`) };
}
