import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { transformSync } from "esbuild";
import { expect, test } from "vitest";
import { CLI, ENV, foldback } from "./support/inspector.ts";
import { REPOSITORY, scratchProject } from "./support/projects.ts";
import { linkPackages, storedRuns } from "./support/recorded-runs.ts";

const COUNTER = `import { assign, setup } from "xstate";
  export const counter = setup({ guards: { mayCount: () => true } }).createMachine({ id: "counter", context: { n: 0 },
    on: { INC: { guard: "mayCount", actions: assign({ n: ({ context }) => context.n + 1 }) } } });`;
const IMPORTS = 'import { createActor } from "xstate"; import { counter } from "./counter.mjs";';
const COUNT = 'const actor = createActor(counter).start(); actor.send({ type: "INC" }); actor.send({ type: "INC" });';
const WAIT = 'console.log("ready"); setInterval(() => {}, 1000);';
const COUNTED = { machine: "counter", workflow: "counter.mjs", rows: 2, status: "ended" };

const project = (files) => linkPackages(scratchProject({ "counter.mjs": COUNTER, ...files }), "xstate", "xstate-5.19");
const app = (code) => project({ "app.mjs": `${IMPORTS} ${code}` });
const record = (root, command, env = {}) => foldback(root, ["record", "--", ...command.split(" ")], env);

async function startRecording(root, options = {}) {
  const child = spawn(process.execPath, [CLI, "record", "--", "node", "app.mjs"], { cwd: root, env: ENV, ...options });
  const closed = once(child, "close");
  await once(child.stdout, "data");
  return { child, closed };
}

test("output and exit code pass through, and the state is the live one", async () => {
  const root = app(`${COUNT} console.log(JSON.stringify(actor.getSnapshot().context)); process.exit(7);`);
  const { code, json, stderr } = await record(root, "node app.mjs");
  expect(code).toBe(7);
  expect(storedRuns(root)).toMatchObject([{ ...COUNTED, label: "app.mjs" }]);
  const [, id] = stderr.match(/foldback why (\w+)/);
  expect((await foldback(root, ["state", id, "--json"])).json.machines.counter.context).toEqual(json);
  expect(readdirSync(join(root, ".foldback/incoming"))).toEqual([]);
});

test("a recording can be exported by its label, which is also the name of its script", async () => {
  const root = app(COUNT);
  await record(root, "node app.mjs");
  const { stdout } = await foldback(root, ["export", "app.mjs", "--format", "jsonl"]);
  expect(JSON.parse(stdout.split("\n")[0])).toMatchObject({ label: "app.mjs", rows: 2 });
});

test("each copy and build of XState is recorded, beside the user's own NODE_OPTIONS", async () => {
  const start = (name) => `x.createActor(x.createMachine({ id: ${name} })).start();`;
  const root = project({
    "first.cjs": `const x = require("xstate"); ${start('"preloaded"')}`,
    "app.cjs": `const x = require("xstate-5.19"); ${start('"oldest"')}`,
    "app.mjs": `import * as x from "xstate"; ${start("process.argv[2]")}`,
  });
  await record(root, "node app.cjs", { NODE_OPTIONS: "--require ./first.cjs" });
  for (const name of ["development", "module"]) await record(root, `node --conditions=${name} app.mjs ${name}`);
  expect(storedRuns(root).map(({ machine, workflow }) => `${machine} ${workflow}`)).toEqual([
    "preloaded first.cjs",
    "oldest app.cjs",
    "development app.mjs",
    "module app.mjs",
  ]);
});

test("a compiled machine is traced to its source, and a provided guard is no difference", async () => {
  const { code } = transformSync(COUNTER, { sourcemap: "inline", sourcefile: "../src/counter.ts" });
  const root = project({
    "src/counter.ts": COUNTER,
    "out/counter.mjs": code,
    "out/app.mjs": `${IMPORTS} createActor(counter.provide({ guards: { mayCount: () => false } })).start().send({ type: "INC" });`,
  });
  await record(root, "node out/app.mjs");
  expect(storedRuns(root)).toMatchObject([{ workflow: "src/counter.ts" }]);
  expect(await foldback(root, ["check"])).toMatchObject({ code: 0, stdout: expect.stringContaining("provided") });
});

test("a machine is replayed from a file that reads a page's globals as it loads", async () => {
  const root = project({
    "counter.mjs": `${COUNTER} export const saved = JSON.parse(localStorage.getItem("saved") || "null");`,
    "page.cjs": "globalThis.localStorage = { getItem: () => null };",
    "app.mjs": `${IMPORTS} ${COUNT}`,
  });
  await record(root, "node --require ./page.cjs app.mjs");
  expect((await foldback(root, ["check", "--json"])).json.runs).toMatchObject([{ verdict: "matches" }]);
});

test("child processes and threads are recorded, and a terminated thread's run ends while the rest goes on", async () => {
  const root = project({
    "child.mjs": `${IMPORTS} ${COUNT}`,
    "thread.mjs": `${IMPORTS} import { parentPort } from "node:worker_threads"; ${COUNT} parentPort.postMessage(1); for (;;);`,
    "app.mjs": `import { execSync } from "node:child_process"; import { Worker } from "node:worker_threads";
      execSync("node child.mjs");
      const worker = new Worker("./thread.mjs").on("message", () => worker.terminate());
      console.log("ready"); process.stdin.on("data", (text) => process.exit(Number(text)));`,
  });
  const { child, closed } = await startRecording(root);
  await expect.poll(() => storedRuns(root), { timeout: 30_000 }).toMatchObject([COUNTED, COUNTED]);
  child.stdin.end("5");
  expect(await closed).toEqual([5, null]);
});

test.each([
  ["an uncaught error", 'throw new Error("oops");', 1],
  ["a kill", 'process.kill(process.pid, "SIGKILL");', null],
])("rows survive %s", async (_, ending, code) => {
  const root = app(`${COUNT} ${ending}`);
  expect((await record(root, "node app.mjs")).code).toBe(code);
  expect(storedRuns(root)).toMatchObject([COUNTED]);
});

test("a signal reaches the program, and one that it dies of ends the command too", async () => {
  const root = app(`${COUNT} process.on("SIGINT", () => { actor.stop(); process.exit(3); }); ${WAIT}`);
  for (const [signal, end] of Object.entries({ SIGINT: [3, null], SIGTERM: [null, "SIGTERM"] })) {
    const { child, closed } = await startRecording(root);
    child.kill(signal);
    expect(await closed).toEqual(end);
  }
  expect(storedRuns(root).map(({ status }) => status)).toEqual(["stopped", "ended"]);
});

test("where Foldback is killed with the program, the next command stores the rest", async () => {
  const root = app(`${COUNT} ${WAIT}`);
  const { child, closed } = await startRecording(root, { detached: true });
  process.kill(-child.pid, "SIGKILL");
  await closed;
  await foldback(root, ["runs"]);
  expect(storedRuns(root)).toMatchObject([COUNTED]);
});

test("a run that fills several spool files is whole", async () => {
  const root = app(`const actor = createActor(counter).start();
    for (let i = 0; i < 2000; i++) actor.send({ type: "INC", text: "é".repeat(3000) });`);
  await record(root, "node app.mjs");
  expect(storedRuns(root)).toMatchObject([{ ...COUNTED, rows: 2000 }]);
});

test("node --test through npm test, with fake timers", async () => {
  const root = project({
    "package.json": '{ "scripts": { "test": "node --test" } }',
    "a.test.mjs": `${IMPORTS} import test from "node:test"; test("counts", (t) => { t.mock.timers.enable(); ${COUNT} });`,
  });
  expect((await record(root, "npm test")).code).toBe(0);
  expect(storedRuns(root)).toMatchObject([{ ...COUNTED, label: "a.test.mjs › counts" }]);
});

test.each(["forks", "threads"])("Vitest's %s, with fake timers", async (pool) => {
  const root = project({ "a.test.mjs": `${IMPORTS} test("counts", () => { vi.useFakeTimers(); ${COUNT} });` });
  const vitest = join(REPOSITORY, "node_modules/vitest/vitest.mjs");
  expect((await record(root, `node ${vitest} run --globals --pool=${pool}`)).code).toBe(0);
  expect(storedRuns(root)).toMatchObject([{ ...COUNTED, label: "a.test.mjs › counts" }]);
});

test("a command that records nothing says why, and leaves nothing behind", async () => {
  const root = scratchProject({ "app.js": "" });
  expect((await record(root, "node app.js")).stderr).toMatch(/nothing was recorded\. No Node process/);
  expect(await record(root, "no-such-command")).toMatchObject({ code: 127, stderr: expect.stringMatching(/no such/) });
  expect(readdirSync(root).sort()).toEqual(["app.js", "package.json"]);
  const next = scratchProject({ "app.js": "", "node_modules/xstate/package.json": '{ "version": "6.0.0-alpha.1" }' });
  expect((await record(next, "node app.js")).stderr).toMatch(/XState 6\.0\.0-alpha\.1, which isn't supported/);
});
