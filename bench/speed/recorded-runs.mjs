import { execFileSync } from "node:child_process";
import { copyFileSync, mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import Database from "better-sqlite3";
import { REPOSITORY } from "./projects.mjs";
import { CLI } from "./run-command.mjs";

const PROGRAM = "dispatcher-program.mjs";

/** A project with one run that `foldback record` made: a dispatcher and its workers, with three rows for each job. */
export function recordDispatcher(folder, env, { workers, jobs }) {
  mkdirSync(join(folder, "node_modules"), { recursive: true });
  symlinkSync(join(REPOSITORY, "node_modules/xstate"), join(folder, "node_modules/xstate"));
  copyFileSync(new URL(PROGRAM, import.meta.url), join(folder, PROGRAM));
  writeFileSync(join(folder, "package.json"), "{}");
  const command = [process.execPath, PROGRAM, workers, jobs];
  execFileSync(process.execPath, [CLI, "record", "--", ...command], { cwd: folder, env, stdio: "pipe" });
  const db = new Database(join(folder, ".foldback/foldback.db"), { readonly: true });
  const run = db.prepare("select id from runs").pluck().get();
  db.close();
  return { folder, run, lastSeq: 3 * jobs - 1 };
}
