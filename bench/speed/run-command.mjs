import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { REPOSITORY } from "./projects.mjs";

export const CLI = join(REPOSITORY, "dist/cli.js");

/** Runs a command to its end, and gives its stderr. Only the lint may find fault. */
export function run(command, args, cwd, env) {
  const { status, stderr } = spawnSync(command, args, {
    cwd,
    env,
    stdio: ["ignore", "ignore", "pipe"],
    encoding: "utf8",
  });
  assert.ok(status === 0 || (status === 1 && args.includes("lint")), `${args.join(" ")}: ${stderr}`);
  return stderr;
}

/** Commits the project's code, and leaves an edit that changes no state. */
export function commitCode(folder, editedFile) {
  const git = (...args) => run("git", ["-c", "user.name=bench", "-c", "user.email=", ...args], folder);
  git("init");
  git("add", ".smithers");
  git("commit", "--message", "Start");
  appendFileSync(join(folder, editedFile), "\nexport const edited = true;\n");
}
