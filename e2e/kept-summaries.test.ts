import { readdirSync, statSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test, vi } from "vitest";
import { openStore } from "../server/library/store.ts";
import { findProject } from "../server/project/find.ts";
import { Project } from "../server/project/project.ts";
import { startWorker } from "../server/project/start-worker.ts";
import { foldback } from "./support/inspector.ts";
import { loadDump, postgresUrl, runSql } from "./support/postgres.ts";
import { copyProject, editFile, expectedOf, scratchFolder, writeFiles } from "./support/projects.ts";
import { projectOf } from "./support/signalled-project.ts";
import { smithersWriter } from "./support/smithers-writer.ts";
import { withQueries } from "./support/with-queries.ts";

/** One `foldback runs`, with the ids of the runs that it had no need to fold. */
async function list(folder, { filter, wait, ...options } = {}) {
  const config = findProject(folder, { project: folder, ...options });
  const worker = startWorker(config);
  const project = new Project(config);
  try {
    const kept = [];
    for (const { reads, summaries } of JSON.parse(await project.summaries.find())) {
      if (await worker.queries.isCodeCurrent({ reads })) kept.push(...summaries.map(({ run }) => run));
    }
    const { listed, unfolded } = await worker.queries.runs({ filter, wait });
    const states = Object.fromEntries(listed.map(({ run, machines }) => [run.id, machines?.[0]?.value]));
    return { kept, listed, states, unfolded };
  } finally {
    worker.stop();
    await project.runSources.close();
  }
}

const machineWith = (guard, imports = "") => `${imports}
  import { createMachine } from "xstate";
  export const machine = createMachine({
    initial: "shut",
    states: { shut: { on: { GO: { guard: () => ${guard}, target: "open" } } }, open: {} },
  });`;

const AS_SIGNALLED = "update _smithers_signals set payload_json = '{}' where run_id = 'three-revisions'";

test.concurrent("a second list folds nothing, and still has Smithers' states", async () => {
  const folder = copyProject("release-desk");
  const first = await list(folder);
  const second = await list(folder);
  expect(first.kept).toEqual([]);
  expect(second.kept).toEqual(expect.arrayContaining(["launch", "happy-path", "early-sign-off"]));
  expect(second.listed).toEqual(first.listed);
  for (const id of ["launch", "happy-path", "early-sign-off"]) {
    expect(second.states[id]).toEqual(expectedOf("release-desk")[id].machines.release.at(-1).value);
  }
});

test.concurrent("a row that is added, or changed by hand, refolds only its run", async () => {
  const folder = copyProject("release-desk");
  const { db, signal } = smithersWriter(folder);
  // A database counts as resting once its last write is this old.
  await sleep(2100);
  await list(folder);
  const { kept } = await list(folder);
  db.exec(AS_SIGNALLED);
  signal("launch", 999, "noise", {});
  db.close();
  const after = await list(folder);
  expect(kept.filter((id) => !after.kept.includes(id)).sort()).toEqual(["launch", "three-revisions"]);
});

test.concurrent("a kept run of a resting database is not read again for its fingerprint", async () => {
  const folder = copyProject("release-desk");
  await sleep(2100);
  await list(folder);
  const { summaries, runSources } = new Project(findProject(folder, { project: folder }));
  const [content] = await runSources.fingerprints(["launch"]);
  const read = vi.spyOn(runSources, "fingerprints");
  expect(await summaries.fingerprints(["no-such-run", "launch"])).toMatchObject([{}, { content }]);
  expect(read.mock.calls).toEqual([[["no-such-run"]]]);
  await runSources.close();
});

test.concurrent("a run's time and tokens follow its attempts and its events", async () => {
  const folder = copyProject("night-shift");
  await list(folder);
  const { db } = smithersWriter(folder);
  db.exec("update _smithers_attempts set finished_at_ms = finished_at_ms + 5000 where run_id = 'smooth'");
  db.exec("delete from _smithers_events where run_id = 'corrected'");
  db.close();
  const { kept } = await list(folder);
  expect(["smooth", "corrected", "recovered"].filter((id) => kept.includes(id))).toEqual(["recovered"]);
});

test.skipIf(!postgresUrl)("a row that is changed by hand in Postgres refolds its run", async () => {
  const folder = copyProject("release-desk");
  const { url, drop } = await loadDump("release-desk");
  try {
    await list(folder, { db: url });
    const { kept } = await list(folder, { db: url });
    await runSql(url, AS_SIGNALLED);
    const after = await list(folder, { db: url });
    expect(kept.filter((id) => !after.kept.includes(id))).toEqual(["three-revisions"]);
  } finally {
    await drop();
  }
});

test.concurrent("an edit refolds the runs of that file, and no others", async () => {
  const imports = 'import { isOpen } from "./lib/rule.ts";';
  const folder = projectOf({
    "a.ts": machineWith("isOpen", imports),
    "b.ts": machineWith("true"),
    "lib/rule.ts": "export const isOpen = true;",
  });
  await list(folder);
  editFile(folder, "lib/rule.ts", "true", "false");
  expect(await list(folder)).toMatchObject({ kept: ["b"], states: { a: "shut", b: "open" } });
});

test.concurrent("a variable or a data file that the code read is part of the code", async () => {
  const imports = 'import { readFileSync } from "node:fs"; const gate = readFileSync("gate.txt", "utf8");';
  const folder = projectOf({
    "variable.ts": machineWith('process.env.GATE === "up"'),
    "copied.ts": machineWith('({ ...process.env }).GATE === "up"'),
    "file.ts": machineWith('gate === "up"', imports),
    "gate.txt": "down",
  });
  await list(folder);
  expect((await list(folder, { env: { OTHER: "1" } })).kept.sort()).toEqual(["file", "variable"]);
  await list(folder);
  writeFileSync(join(folder, "gate.txt"), "up");
  const after = await list(folder, { env: { GATE: "up" } });
  expect(after).toMatchObject({ kept: [], states: { variable: "open", copied: "open", file: "open" } });
});

test.concurrent("a package that is put in place by hand is part of the code", async () => {
  const folder = projectOf({ "gated.ts": machineWith("isUp === true", 'import { isUp } from "gate";') });
  expect((await list(folder)).states).toEqual({ gated: "shut" });
  writeFiles(folder, { "node_modules/gate/index.js": "exports.isUp = true;" });
  expect((await list(folder)).states).toEqual({ gated: "open" });
});

test.concurrent("a cache file that is cut short or overwritten is as good as none", async () => {
  const folder = projectOf({ "door.ts": machineWith("true") });
  const cache = scratchFolder();
  const runs = async () => (await foldback(folder, ["runs", "--json"], { XDG_CACHE_HOME: cache })).json;
  const first = await runs();
  expect(first.runs[0].machines.machine.value).toBe("open");
  for (const damage of [(file) => truncateSync(file, statSync(file).size >> 1), (file) => writeFileSync(file, "{")]) {
    for (const name of readdirSync(join(cache, "foldback"))) damage(join(cache, "foldback", name));
    expect(await runs()).toEqual(first);
  }
});

test.concurrent("code that reads the clock is never kept, and a broken file is until it is mended", async () => {
  const folder = projectOf({
    "clock.ts": machineWith("Date.now() > 0"),
    "at-import.ts": machineWith("isLate", "const isLate = Date.now() > 0;"),
    "broken.ts": machineWith("("),
  });
  await list(folder);
  expect((await list(folder)).kept).toEqual(["broken"]);
  editFile(folder, "broken.ts", "() => (", "() => true");
  expect(await list(folder)).toMatchObject({ kept: [], states: { broken: "open" } });
});

test.concurrent("a very long run is listed without its state, unless the list is to wait", async () => {
  const folder = projectOf({ "a.ts": machineWith("true"), "b.ts": machineWith("true") });
  const store = openStore(join(folder, ".foldback", "foldback.db"));
  const run = store.getRun("a");
  store.transaction(() => {
    for (let row = 0; row < 200_000; row++) run.signal("noise");
  });
  store.close();
  expect(await list(folder)).toMatchObject({ unfolded: ["a"], states: { a: undefined, b: "open" } });
  expect((await list(folder, { filter: "workflow:b.ts" })).unfolded).toEqual([]);
  expect(await list(folder, { wait: true })).toMatchObject({ unfolded: [], states: { a: "open" } });
}, 120_000);

test.concurrent("a page that is short of memory can leave out the large runs", async () => {
  const folder = projectOf({ "a.ts": machineWith("true"), "b.ts": machineWith("true") });
  const store = openStore(join(folder, ".foldback", "foldback.db"));
  store.getRun("a").signal("noise", { text: "x".repeat(9_000_000) });
  store.close();
  const summaries = await withQueries(folder, (queries) => queries.summaries({ runs: ["a", "b"], onlySmall: true }));
  expect(summaries.map(({ run }) => run)).toEqual(["b"]);
});

test.concurrent("another time zone refolds a run, also where the two agree for half of the year", async () => {
  const hourIn = (month) => `new Date(Date.UTC(2026, ${month}, 1, 12)).getHours()`;
  const folder = projectOf({ "clocks.ts": machineWith(`${hourIn(0)} === ${hourIn(6)}`) });
  const stateIn = async (TZ) => {
    const [{ machines }] = (await foldback(folder, ["runs", "--json"], { TZ })).json.runs;
    return Object.values(machines)[0].value;
  };
  // London has Reykjavik's time in winter, and Lagos' in summer.
  expect(await stateIn("Atlantic/Reykjavik")).toBe("open");
  expect(await stateIn("Europe/London")).toBe("shut");
  expect(await stateIn("Africa/Lagos")).toBe("open");
});
