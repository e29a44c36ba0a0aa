import { copyFileSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { expectedOf, scratchFolder } from "../../../e2e/support/projects.ts";
import { decodedRows } from "../testing/decoded.ts";
import { closing, copyRecording, writerOf } from "../testing/projects.ts";
import { decoderOf } from "./decoder.ts";
import { OwnStore } from "./store.ts";

const NEW_RUN = { id: "a", workflow: "a.ts", origin: "run", input: { json: "{}" } };
const SIGNAL = { kind: "signal", signalName: "x", correlationId: null, payload: 1 };
const open = (file = join(scratchFolder(), "foldback.db")) => closing(new OwnStore(file));

test("a file of format 1 opens whole, and can be added to", async () => {
  const store = open();
  copyFileSync(new URL("format-1.db", import.meta.url), store.file);
  const inputOf = async (id) => decoderOf(await store.readRun(id)).input();
  const rowsOf = async (id) => (await decodedRows(store, id)).map(({ at, ...row }) => row);
  const [whatIf, ...others] = store.runs();
  expect(others).toMatchObject([
    { id: "actor", actor: true, machine: "clock", status: "simulated", origin: "simulation", rows: 1 },
    { id: "program", actor: false, label: "first", workflow: "src/order.ts", status: "open", rows: 2, parent: null },
  ]);
  expect(await inputOf("program")).toEqual({ fare: 50 });
  expect(await rowsOf("program")).toEqual([
    { seq: 0, kind: "signal", signalName: "coin", correlationId: "north", payload: { cents: 25 } },
    { seq: 1, kind: "output", table: "pick_list", nodeId: "pick", iteration: 2, payload: ["é"] },
  ]);
  expect(await inputOf("actor")).toEqual(new Set([1]));
  expect(await rowsOf("actor")).toMatchObject([{ signalName: "SET", payload: { to: new Date(5) } }]);

  const { rows, input } = expectedOf("release-desk").launch;
  expect(whatIf).toMatchObject({
    label: "gate-1 edited",
    note: "Edited row 1 (gate-1)",
    parent: { runId: "launch", seq: 0 },
  });
  expect(await rowsOf(whatIf.id)).toEqual(
    rows.with(1, { ...rows[1], payload: { approved: false }, hypothetical: true }),
  );
  expect((await inputOf(whatIf.id)).version).toBe(input.version);
  expect(store.append("program", SIGNAL)).toBe(2);
});

test("a newer format is refused, and left as it is", async () => {
  const store = open();
  store.createRun(NEW_RUN);
  await store.close();
  writerOf(store.file).exec("pragma user_version = 3").close();
  const bytes = readFileSync(store.file);
  await expect(store.listRuns()).rejects.toMatchObject({ code: "STORE_TOO_NEW" });
  expect(() => store.append("a", SIGNAL)).toThrow(/newer Foldback.*format 3/);
  await store.close();
  expect(readFileSync(store.file).equals(bytes)).toBe(true);
});

test("a Smithers database is never taken for ours", async () => {
  const { db } = copyRecording("release-desk");
  const bytes = readFileSync(db);
  const store = open(db);
  expect(() => store.createRun(NEW_RUN)).toThrow(/another program's database/);
  await store.close();
  expect(readFileSync(db).equals(bytes)).toBe(true);
});

test("a missing or empty file has no runs, and a deleted one is made again", async () => {
  const folder = scratchFolder();
  const store = open(join(folder, "foldback.db"));
  expect([await store.listRuns(), await store.readRun("a"), readdirSync(folder)]).toEqual([[], undefined, []]);
  writeFileSync(store.file, "");
  expect(store.runs()).toEqual([]);
  store.createRun(NEW_RUN);
  const version = await store.version();
  rmSync(store.file);
  expect(store.runs()).toEqual([]);
  expect(await store.version()).not.toBe(version);
  store.createRun({ ...NEW_RUN, id: "b" });
  expect(store.runs()).toMatchObject([{ id: "b" }]);
});

test("a run whose rows fail halfway is not made", () => {
  const store = open();
  function* rows() {
    yield { ...SIGNAL, seq: 0, at: null, json: "1" };
    throw new Error("halfway");
  }
  expect(() => store.createRun({ ...NEW_RUN, rows: rows() })).toThrow("halfway");
  store.createRun(NEW_RUN);
  expect(store.append("a", SIGNAL)).toBe(0);
});

test("rename and remove touch one run", async () => {
  const store = open();
  store.createRun({ ...NEW_RUN, origin: "simulation" });
  store.append("a", SIGNAL);
  const child = store.fork("a", 0);
  store.rename(child, " kept ");
  store.remove("a");
  expect(store.runs()).toMatchObject([{ label: "kept", status: "simulated", parent: { runId: "a" } }]);
  expect(await store.readRows(child, 0, 9)).toHaveLength(1);
  expect(() => store.remove("a")).toThrow(/no run "a"/);
});

test("a removed run's branches go under its parent, from the last row that they share with it", () => {
  const store = open();
  store.createRun(NEW_RUN);
  const grow = (id, count) =>
    Array.from({ length: count }, (_, n) => store.append(id, { ...SIGNAL, payload: { id, n } }));
  grow("a", 4);
  const middle = store.fork("a", 2);
  grow(middle, 2);
  const [early, late] = [store.fork(middle, 1), store.fork(middle, 4)];
  store.rewind(middle, 0);
  grow(middle, 3);
  const afterRewind = store.fork(middle, 3);
  const below = store.fork(late, 4);
  store.remove([middle, late]);
  expect([early, below, afterRewind].map((id) => store.find(id).parent)).toEqual(
    [1, 2, 0].map((seq) => ({ runId: "a", frameNo: null, seq })),
  );
});

test("a removed simulation's what-ifs go on as simulations", () => {
  const store = open();
  store.createRun({ ...NEW_RUN, origin: "simulation" });
  store.createRun({ ...NEW_RUN, id: "b", origin: "what-if", parent: { runId: "a", seq: -1 } });
  store.remove("a");
  expect(store.runs()).toMatchObject([{ origin: "simulation", status: "simulated" }]);
});
