import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, test, vi } from "vitest";
import { leaveNoTrace } from "./leave-no-trace.ts";
import { SqliteFile } from "./sqlite-file.ts";

const folder = mkdtempSync(join(tmpdir(), "foldback-test-"));
const path = join(folder, "rows.db");
afterAll(() => rmSync(folder, { recursive: true }));

/** The writer dies, and so leaves its WAL behind. */
function writeAndDie(sql) {
  const program = `new (require("better-sqlite3"))(process.argv[1]).exec(process.argv[2]); process.kill(process.pid, 9)`;
  expect(() => execFileSync(process.execPath, ["-e", program, path, sql])).toThrow();
}

test("a database that nobody has open keeps its version until it is written to", () => {
  writeAndDie("pragma journal_mode = wal; create table rows (seq); pragma wal_checkpoint(truncate)");
  expect(existsSync(`${path}-wal`)).toBe(true);
  leaveNoTrace();
  vi.setSystemTime(Date.now() + 60_000);
  const file = new SqliteFile(path, { readonly: true, timeout: 0 });
  const read = () => [file.current().version(), file.current().statement("select count(*) from rows").get()];

  const [first] = read();
  expect(read()).toEqual([first, [0]]);
  writeAndDie("insert into rows values (1)");
  const [second, count] = read();
  expect(second).not.toBe(first);
  expect(count).toEqual([1]);
  file.close();
});
