import { onTestFinished } from "vitest";
import { loadDump, postgresUrl, runSql } from "../../../e2e/support/postgres.ts";
import { openRunSources } from "../open-sources.ts";
import type { RunSources } from "../run-sources.ts";
import { closing, copyRecording, writerOf } from "./projects.ts";

export interface OpenRecording {
  root: string;
  db: string;
  stores: RunSources;
  /** Commits from another connection. */
  write(sql: string): Promise<void>;
}

type Opener = (name: "release-desk" | "edge-cases") => Promise<OpenRecording>;

export const openSqlite: Opener = async (name) => {
  const { root, db } = copyRecording(name);
  const writer = writerOf(db);
  return { root, db, stores: closing(openRunSources({ root, db })), write: async (sql) => void writer.exec(sql) };
};

export const openPostgres: Opener = async (name) => {
  const { root } = copyRecording(name);
  const { url: db, drop } = await loadDump(name);
  onTestFinished(drop);
  return { root, db, stores: closing(openRunSources({ root, db })), write: (sql) => runSql(db, sql) };
};

/** Each kind of Smithers database that can be tested here, with the way to get a recorded project in one. */
export const BACKENDS: [string, Opener][] = [["SQLite", openSqlite]];
if (postgresUrl) BACKENDS.push(["Postgres", openPostgres]);
