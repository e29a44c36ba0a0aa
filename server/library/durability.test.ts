import { execFileSync, spawnSync } from "node:child_process";
import { chmodSync, readFileSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, test } from "vitest";
import { scratchFolder } from "../../e2e/support/projects.ts";
import { program } from "../sources/testing/program.ts";
import { closing } from "../sources/testing/projects.ts";
import { openStore } from "./store.ts";

const canTrace = spawnSync("strace", ["-e", "trace=none", "true"]).status === 0;

// It prints the name of each step once that has returned.
const WRITER = `
  import { writeSync } from "node:fs";
  import { createActor, createMachine } from "xstate";
  import { openStore, recordActor } from "foldback/store";
  const step = (name, work) => { const result = work(); writeSync(1, name); return result; };
  const often = (work) => () => { for (let n = 0; n < 50; n++) work(); };
  const store = openStore(process.argv[2]);
  const run = step("create", () => store.createRun({ workflow: "a.ts" }));
  step("signals", often(() => run.signal("A")));
  step("bulk", () => store.transaction(often(() => run.signal("A"))));
  const recorded = step("second", () => store.createRun({ workflow: "a.ts" }));
  const actor = createActor(createMachine({}), { inspect: recordActor(recorded) }).start();
  step("actor", often(() => actor.send({ type: "A" })));
  step("output", () => run.output("t", { nodeId: "n" }, 1));
  step("fork", () => run.fork({ at: 1 }));
  step("rewind", () => run.rewind(0));
  store.close();
  const reopened = openStore(process.argv[2]).getRun(run.id);
  step("read", () => reopened.ctx());
  step("reopened", () => reopened.signal("A"));
  step("again", () => reopened.signal("A"));`;

/** The files that were synced during each step. */
function syncsOf(file) {
  const log = join(scratchFolder(), "trace");
  const options = ["-y", "-o", log, "-e", "trace=fsync,fdatasync,write"];
  execFileSync("strace", [...options, process.execPath, program(WRITER), file]);
  const steps = {};
  let synced = [];
  for (const line of readFileSync(log, "utf8").split("\n")) {
    synced.push(...(line.match(/sync\(\d+<(.*)>\)/)?.slice(1) ?? []));
    const step = line.match(/^write\(1<.*>, "(\w+)"/)?.[1];
    if (step) [steps[step], synced] = [synced, []];
  }
  return steps;
}

test.skipIf(!canTrace)("a write is synced before it returns, a transaction once, and an actor's rows never", () => {
  const project = scratchFolder();
  const file = join(project, ".foldback", "foldback.db");
  const steps = syncsOf(file);
  const wal = `${file}-wal`;
  expect(steps.create).toEqual(expect.arrayContaining([project, dirname(file), file]));
  expect(steps.signals.filter((each) => each === wal).length).toBeGreaterThanOrEqual(50);
  for (const step of ["bulk", "output", "fork", "rewind", "again"]) expect(steps[step], step).toEqual([wal]);
  expect(steps.reopened).toContain(wal);
  expect(steps.actor).toEqual([]);
});

describe.skipIf(process.platform === "win32")("other users", () => {
  const othersRights = (path) => statSync(path).mode & 0o077;

  test("can't read a new .foldback, or an older one once it is written to", () => {
    const file = join(scratchFolder(), ".foldback", "foldback.db");
    const paths = [dirname(file), file, `${file}-wal`];
    closing(openStore(file)).createRun({ id: "a", workflow: "a.ts" }).signal("A");
    expect(paths.map(othersRights)).toEqual([0, 0, 0]);
    for (const path of paths) chmodSync(path, 0o755);
    const run = closing(openStore(file)).getRun("a");
    expect(paths.map(othersRights)).toEqual([0o055, 0o055, 0o055]);
    run.signal("B");
    expect(paths.map(othersRights)).toEqual([0, 0, 0]);
  });

  test("keep their rights to any other folder that a store is put in", () => {
    const file = join(scratchFolder(), "runs.db");
    closing(openStore(file)).createRun({ workflow: "a.ts" });
    expect([dirname(file), file].map(othersRights)).toEqual([0o055, 0]);
  });
});
