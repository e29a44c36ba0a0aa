import {
  chmodSync,
  copyFileSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  truncateSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { scratchFolder } from "../../../e2e/support/projects.ts";
import { closing, copyRecording, longRunSql, writerOf } from "../testing/projects.ts";
import { whileReadOnly } from "../testing/read-only.ts";
import { openSqliteSource } from "./sqlite.ts";

function open() {
  const { root, db } = copyRecording("release-desk");
  return { root, db, store: closing(openSqliteSource(db, root)) };
}

async function readAll(store) {
  const runs = await store.listRuns();
  for (const { id } of runs) await Promise.all([store.readRun(id), store.readRows(id, 0, 99), store.readHistory(id)]);
  return runs.length;
}

test("reading leaves the database as it was", async () => {
  const { db, store } = open();
  const bytes = readFileSync(db);
  expect(await readAll(store)).toBe(27);
  await store.close();
  expect(readFileSync(db).equals(bytes)).toBe(true);
});

test("commits that are only in the log are read, and left there", async () => {
  const { db, store } = open();
  const bytes = readFileSync(db);
  const version = await store.version();
  expect(await store.version()).toBe(version);
  writerOf(db).exec(longRunSql("late", 2)).close();
  expect(await readAll(store)).toBe(28);
  await store.close();
  expect(readFileSync(db).equals(bytes)).toBe(true);
  expect(await readAll(store)).toBe(28);
});

test("closing doesn't take the log from a writer that has it open", async () => {
  const { db, store } = open();
  await store.version();
  const writer = writerOf(db);
  writer.pragma("schema_version");
  await store.close();
  writer.exec(longRunSql("late", 2));
  expect(await readAll(store)).toBe(28);
});

test("a lock is waited for, and named if it stays", async () => {
  const { db, store } = open();
  const writer = writerOf(db).exec("pragma locking_mode = exclusive; begin exclusive");
  await expect(store.listRuns()).rejects.toMatchObject({ code: "STORE_LOCKED" });
  setTimeout(() => writer.close(), 50);
  expect(await store.listRuns()).toHaveLength(27);
});

const overwritten = (db, from) => writeFileSync(db, readFileSync(db).fill(0xa5, from));

test.each([
  ["truncated", "STORE_CORRUPT", (db) => truncateSync(db, 300_000)],
  ["corrupt", "STORE_CORRUPT", (db) => overwritten(db, 100_000)],
  ["not SQLite", "STORE_NOT_SQLITE", (db) => writeFileSync(db, "version https://git-lfs.example/spec/v1\n")],
  ["empty", "STORE_NOT_SMITHERS", (db) => truncateSync(db, 0)],
  ["another program's", "STORE_NOT_SMITHERS", (db) => rmSync(db) ?? writerOf(db).exec("create table notes (text)")],
  ["missing", "STORE_MISSING", (db) => rmSync(db)],
  ["a folder", "STORE_UNREADABLE", (db) => rmSync(db) ?? mkdirSync(db)],
])("a file that is %s is named", async (_, code, spoil) => {
  const { db, store } = open();
  spoil(db);
  await expect(readAll(store)).rejects.toMatchObject({ code, message: expect.stringContaining(db) });
});

test("a database in an unwritable folder is read, with the commits in its log", async () => {
  const { db } = copyRecording("release-desk");
  writerOf(db).exec(longRunSql("late", 2));
  const root = scratchFolder();
  for (const suffix of ["", "-wal"]) copyFileSync(db + suffix, join(root, `smithers.db${suffix}`));
  const store = closing(openSqliteSource(join(root, "smithers.db"), root));
  expect(await whileReadOnly(root, () => readAll(store))).toBe(28);
  expect(readdirSync(root)).toEqual(["smithers.db", "smithers.db-wal"]);
});

test("the copy of a database in an unwritable folder is gone without being closed", async () => {
  const { root, store } = open();
  const temporary = scratchFolder();
  chmodSync(temporary, 0o777);
  vi.stubEnv("TMPDIR", temporary);
  onTestFinished(() => void vi.unstubAllEnvs());
  expect(await whileReadOnly(root, () => readAll(store))).toBe(27);
  expect(readdirSync(temporary)).toEqual([]);
});

test.each([renameSync, copyFileSync])("a database that is replaced or deleted is picked up: %#", async (replace) => {
  const { db, store } = open();
  expect(await readAll(store)).toBe(27);
  const version = await store.version();
  replace(copyRecording("edge-cases").db, db);
  expect(await store.version()).not.toBe(version);
  expect(await readAll(store)).toBe(15);
  rmSync(db);
  await expect(store.version()).rejects.toMatchObject({ code: "STORE_MISSING" });
  replace(copyRecording("moving-sources").db, db);
  expect(await readAll(store)).toBe(1);
});
