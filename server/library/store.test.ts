import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, onTestFinished, test, vi } from "vitest";
import { assign, createMachine } from "xstate";
import { scratchFolder } from "../../e2e/support/projects.ts";
import { computeMachineState } from "../../shared/library/xstate.ts";
import { program } from "../sources/testing/program.ts";
import { closing } from "../sources/testing/projects.ts";
import { openStore } from "./store.ts";

function setUp() {
  const file = join(scratchFolder(), ".foldback", "foldback.db");
  const store = closing(openStore(file));
  const add = vi.fn(({ context, event }) => ({ sum: context.sum + event.n }));
  const machine = createMachine({
    context: ({ input }) => ({ sum: input.from }),
    on: { ADD: { actions: assign(add) } },
  });
  const run = store.createRun({ id: "sums", workflow: "./sum.ts", input: { from: 100 } });
  const sum = (ctx = run.ctx()) => computeMachineState(ctx, machine, { id: "sum" }).context.sum;
  return { file, store, run, add, sum };
}

const payloads = (run, name = "ADD") =>
  run
    .ctx()
    .signalRows(name)
    .map(({ payload }) => payload);

test("state is derived from the rows, at the end or at any seq", () => {
  const { run, sum } = setUp();
  expect([1, 2, 4].map((n) => run.signal("ADD", { n }))).toEqual([0, 1, 2]);
  expect([-1, 0, 1, 2].map((at) => sum(run.ctx({ at })))).toEqual([100, 101, 103, 107]);
  expect(() => run.ctx({ at: 3 })).toThrow(/from -1 .* to 2/);
});

test("one more row is one more step, on the same log", () => {
  const { store, run, add, sum } = setUp();
  store.transaction(() => Array.from({ length: 500 }, () => run.signal("ADD", { n: 1 })));
  const before = run.ctx();
  expect(sum(before)).toBe(600);
  add.mockClear();
  run.signal("ADD", { n: 5 });
  expect(sum()).toBe(605);
  expect(add).toHaveBeenCalledTimes(1);
  expect(run.ctx().scope.log).toBe(before.scope.log);
  expect(before.signalRows("ADD")).toHaveLength(500);
});

test("another connection's appends, rewinds and replacements are seen", () => {
  const { file, run, sum } = setUp();
  const other = closing(openStore(file)).getRun("sums");
  run.signal("ADD", { n: 1 });
  expect(sum()).toBe(101);
  other.signal("ADD", { n: 2 });
  expect(sum()).toBe(103);
  other.rewind(0);
  other.signal("ADD", { n: 7 });
  expect(sum()).toBe(108);
  run.output("pickList", { nodeId: "pick" }, { lines: 1 });
  run.signal("ADD", { n: 0 });
  expect(run.ctx().outputRows("pickList")).toHaveLength(1);
  expect(other.output("pick_list", { nodeId: "pick", iteration: 0 }, { lines: 2 })).toBe(2);
  expect(run.ctx().outputRows("pickList")).toEqual([{ seq: 2, nodeId: "pick", iteration: 0, payload: { lines: 2 } }]);
});

test("a fork has its own rows", () => {
  const { store, run, sum } = setUp();
  for (const n of [1, 2, 4]) run.signal("ADD", { n });
  const fork = run.fork({ at: 1, label: "other way" });
  expect(fork.signal("ADD", { n: 50 })).toBe(2);
  run.rewind(-1);
  expect([sum(), sum(fork.ctx())]).toEqual([100, 153]);
  expect(store.listRuns()).toMatchObject([
    { id: fork.id, label: "other way", origin: "fork", parent: { runId: "sums", seq: 1 }, rows: 3, workflow: "sum.ts" },
    { id: "sums", status: "open", rows: 0 },
  ]);
});

test("a failed transaction leaves nothing, even of what was read during it", () => {
  const { store, run } = setUp();
  const failure = new Error("no");
  const work = () => {
    run.signal("ADD", { n: 1 });
    expect(payloads(run)).toEqual([{ n: 1 }]);
    throw failure;
  };
  expect(() => store.transaction(work)).toThrow(failure);
  run.signal("ADD", { n: 2 });
  expect(payloads(run)).toEqual([{ n: 2 }]);
});

const cycle = { inner: {} };
cycle.inner.back = cycle;

test.each([
  [{ a: [1, { b: 1n }] }, "payload.a[1].b is a bigint"],
  [{ when: new Date(0) }, "payload.when is an instance of Date"],
  [{ "a b": new Map() }, 'payload["a b"] is an instance of Map'],
  [{ ratio: Number.NaN }, "payload.ratio is NaN"],
  [[1, undefined], "payload[1] is undefined"],
  [{ done() {} }, "payload.done is a function"],
  [cycle, "payload.inner.back is a circular reference"],
])("a payload that JSON can't hold is refused with its path: %#", (payload, message) => {
  const { run } = setUp();
  expect(() => run.signal("ADD", payload)).toThrow(message);
  expect(payloads(run)).toEqual([]);
});

test("a payload is stored as it was when given", () => {
  const { run } = setUp();
  const twice = { $date: "text", odd: "\ud800\0" };
  run.signal("ADD", { a: twice, b: twice, absent: undefined });
  const stored = structuredClone({ a: twice, b: twice });
  twice.$date = "changed";
  expect(payloads(run)).toStrictEqual([stored]);
});

test("bad arguments are named", () => {
  const { store, run } = setUp();
  expect(store.getRun("nope")).toBeUndefined();
  expect(() => store.createRun({ id: "sums", workflow: "a.ts" })).toThrow(/already a run "sums"/);
  expect(() => store.createRun({})).toThrow(/workflow must be a string/);
  expect(() => store.createRun({ workflow: "a.ts", input: { a: 1n } })).toThrow("input.a is a bigint");
  expect(() => run.signal("")).toThrow(/signalName/);
  expect(() => run.output("t", { nodeId: "n", iteration: 0.5 }, {})).toThrow(/iteration/);
  expect(() => run.rewind(0)).toThrow(/to -1/);
  expect(() => run.fork({})).toThrow(/fork at/);
});

test("the default store is that of the nearest project", () => {
  const root = scratchFolder();
  mkdirSync(join(root, "src"));
  writeFileSync(join(root, "package.json"), "{}");
  const cwd = vi.spyOn(process, "cwd").mockReturnValue(join(root, "src"));
  onTestFinished(() => cwd.mockRestore());
  const store = closing(openStore());
  store.createRun({ workflow: join(root, "src", "a.ts") });
  expect(store.path).toBe(join(root, ".foldback", "foldback.db"));
  expect(store.listRuns()[0].workflow).toBe("src/a.ts");
  expect(readFileSync(join(root, ".foldback", ".gitignore"), "utf8")).toBe("*\n");
});

const WRITER = `
  import { writeSync } from "node:fs";
  import { openStore } from "foldback/store";
  const [file, name, count] = process.argv.slice(2);
  const store = openStore(file);
  const run = store.transaction(() => store.getRun("shared") ?? store.createRun({ id: "shared", workflow: "a.ts" }));
  for (let n = 0; n < count; n++) writeSync(1, run.signal(name, { n, filler: "x".repeat(5000) }) + "\\n");`;

const seqsIn = (text) => text.split("\n").slice(0, -1).map(Number);

test("processes that start together make one store, and get distinct seqs", async () => {
  const file = join(scratchFolder(), ".foldback", "foldback.db");
  const writer = program(WRITER);
  const names = ["a", "b", "c", "d"];
  const results = await Promise.all(
    names.map((name) => promisify(execFile)(process.execPath, [writer, file, name, 150])),
  );
  const ctx = closing(openStore(file)).getRun("shared").ctx();
  expect(ctx.upTo).toBe(599);
  expect(names.map((name) => ctx.signalRows(name).map(({ seq }) => seq))).toEqual(
    results.map(({ stdout }) => seqsIn(stdout)),
  );
});

test("a writer that is killed loses nothing that it acknowledged", async () => {
  const file = join(scratchFolder(), "foldback.db");
  const writer = program(WRITER);
  for (const enough of [1, 40, 900]) {
    const name = `killed after ${enough}`;
    const child = spawn(process.execPath, [writer, file, name, "Infinity"], { stdio: ["ignore", "pipe", "inherit"] });
    let printed = "";
    child.stdout.on("data", (chunk) => {
      printed += chunk;
      if (seqsIn(printed).length >= enough) child.kill("SIGKILL");
    });
    expect(await once(child, "close")).toEqual([null, "SIGKILL"]);
    const store = openStore(file);
    const ctx = store.getRun("shared").ctx();
    const acknowledged = seqsIn(printed);
    const kept = ctx.signalRows(name).slice(0, acknowledged.length);
    expect(kept.map(({ seq, payload }) => [seq, payload.n])).toEqual(acknowledged.map((seq, n) => [seq, n]));
    expect(store.listRuns()[0].rows).toBe(ctx.upTo + 1);
    store.close();
  }
});
