import { copyFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import * as xstate from "xstate";
import { scratchFolder } from "../../../e2e/support/projects.ts";
import { randomSystem } from "../../../e2e/support/random-system.ts";
import { record } from "../../../e2e/support/record.ts";
import { secretPaths } from "../../../shared/queries/export/secret-paths.ts";
import { keep } from "../../../shared/values/kept.ts";
import { decodedRows } from "../testing/decoded.ts";
import { closing } from "../testing/projects.ts";
import { decoderOf } from "./decoder.ts";
import { importRuns } from "./import/import.ts";
import { exportLines } from "./jsonl.ts";
import { RECORDING_MESSAGE } from "./recording-schema.ts";
import { OwnStore } from "./store.ts";

const open = () => closing(new OwnStore(join(scratchFolder(), "foldback.db")));
const fixture = (name) => new URL(name, import.meta.url);
const load = (store, bytes) => importRuns(store, bytes, { name: "run.jsonl", taken: () => false }).id;

/** As they are after crossing a socket and being checked. */
async function recorded(program, host = {}) {
  const messages = [];
  const send = (message) => messages.push(RECORDING_MESSAGE.parse(JSON.parse(JSON.stringify(message))));
  return { runs: await record(program, { send, ...host }), messages };
}

function contentOf(store, id) {
  const { record, rows } = store.readSince(id);
  const { status, machine, workflow, error, hasStates } = record.run;
  const parsed = rows.map((row) => ({ ...row, record: JSON.parse(row.record) }));
  return {
    status,
    machine,
    workflow,
    error,
    hasStates,
    input: record.input,
    recording: JSON.parse(record.recording),
    rows: parsed,
  };
}

const saver = xstate.createMachine({
  id: "saver",
  context: { count: 0 },
  on: {
    ADD: { actions: xstate.assign({ count: ({ context }) => context.count + 1 }) },
    LOGIN: { actions: xstate.assign({ password: () => "correct horse" }) },
    SAVE: { actions: () => assertSaved() },
  },
});

function assertSaved() {
  throw new TypeError("disk full");
}

const sending =
  (...types) =>
  (createActor) => {
    const actor = createActor(saver);
    actor.subscribe({ error() {} });
    actor.start();
    for (const type of types) actor.send({ type });
    actor.stop();
  };

test("random systems are stored whole, however their messages are batched or resent, and survive an export", async () => {
  // XState warns of each event that is sent to a stopped actor.
  const warn = vi.spyOn(console, "warn").mockImplementation(() => {});
  onTestFinished(() => warn.mockRestore());
  const [store, other] = [open(), open()];
  for (let seed = 0; seed < 8; seed++) {
    const { runs, messages } = await recorded(randomSystem(seed, xstate));
    for (let start = 0; start < messages.length; start += seed + 1) {
      expect(store.record(messages.slice(Math.max(0, start - 3), start + seed + 1))).toEqual([]);
    }
    for (const [index, id] of [...new Set(messages.map(({ run }) => run))].entries()) {
      const { status, recording, rows } = runs[index];
      const content = contentOf(store, id);
      expect([content.status, content.recording]).toEqual([status, recording]);
      expect(content.rows).toEqual(rows.map((row) => ({ ...row, record: JSON.parse(row.record) })));

      const stored = await store.readRun(id);
      const kept = (await decodedRows(store, id)).map((row) => ({ ...row, payload: keep(row.payload) }));
      const lines = exportLines(stored.run, keep(decoderOf(stored).input()), kept, { recording: stored.recording });
      expect(contentOf(other, load(other, Buffer.from([...lines].join("\n"))))).toEqual(content);
    }
  }
});

test("a crashed root's run has its error, its source and its size", async () => {
  const store = open();
  const { runs, messages } = await recorded(sending("ADD", "SAVE"), { sourceOf: () => ({ file: "src/saver.ts" }) });
  store.record(messages);
  const error = { code: "ACTOR_FAILED", message: "disk full" };
  expect(store.runs()).toMatchObject([
    { status: "failed", error, workflow: "src/saver.ts", machine: "saver", rows: 2 },
  ]);
  const bytes = runs[0].rows.reduce((sum, row) => sum + row.json.length + row.record.length, 0);
  expect((await store.weigh(messages[0].run, 0)).bytes).toBe(bytes);
});

test("a status changes the stamp, and a fork or a rewind keeps the opening and drops the closing", async () => {
  const store = open();
  const { messages } = await recorded(sending("ADD", "ADD"));
  const [{ run: id, opening }] = messages;
  store.record(messages.slice(0, -1));
  const before = await store.readStamps(id);
  store.record(messages.slice(-1));
  expect((await store.readStamps(id)).record).not.toBe(before.record);
  expect(contentOf(store, id)).toMatchObject({ status: "stopped", recording: { closing: [{ kind: "state" }] } });
  const fork = store.fork(id, 0);
  store.rewind(id, 0);
  for (const each of [fork, id]) {
    expect(contentOf(store, each)).toMatchObject({
      status: "open",
      recording: { opening, closing: [] },
      rows: [{ seq: 0 }],
    });
  }
});

test("messages that don't follow on are refused, without harm to other runs", async () => {
  const store = open();
  store.createRun({ id: "program", workflow: "a.ts", origin: "run", input: { json: "{}" } });
  const [good, holed, foreign] = await Promise.all(
    [1, 2, 3].map(async () => (await recorded(sending("ADD", "ADD"))).messages),
  );
  const refused = store.record([
    ...holed.toSpliced(1, 1),
    ...foreign.map((message) => ({ ...message, run: "program" })),
    ...good,
  ]);
  expect(refused).toMatchObject([{ run: holed[0].run, code: "RUN_NOT_RECORDABLE" }, { run: "program" }]);
  expect(store.runs()).toMatchObject([
    { id: good[0].run, rows: 2 },
    { id: "program", hasStates: false, rows: 0 },
  ]);
});

test("the schema refuses a chart that is no tree, and drops a source outside the project", async () => {
  const [opened] = (await recorded(sending(), { sourceOf: () => ({ file: "../saver.ts" }) })).messages;
  expect(opened.opening[0].source).toBeUndefined();
  opened.opening[0].chart.states[0].parent = "saver";
  expect(RECORDING_MESSAGE.safeParse(opened).success).toBe(false);
});

test("an export's warning finds a secret that only a recorded context holds", async () => {
  const [{ rows, recording }] = (await recorded(sending("LOGIN"))).runs;
  expect(secretPaths({}, rows, { recording: JSON.stringify(recording) })).toEqual([
    { path: "context.password", seqs: [0] },
  ]);
});

test("a file of format 1 is left alone by reading, and is upgraded whole by a recording", async () => {
  const store = open();
  copyFileSync(fixture("format-1.db"), store.file);
  const everything = () => store.runs().map(({ id }) => store.readSince(id));
  const before = everything();
  await store.close();
  expect(readFileSync(store.file).equals(readFileSync(fixture("format-1.db")))).toBe(true);
  store.record((await recorded(sending("ADD"))).messages);
  const [added, ...after] = everything();
  expect(after).toEqual(before);
  expect(added.rows).toMatchObject([{ actor: "saver", signalName: "ADD" }]);
});

test.each(["format-2.db", "version-2.jsonl"])("%s opens whole", async (name) => {
  const store = open();
  if (name.endsWith(".db")) copyFileSync(fixture(name), store.file);
  else load(store, readFileSync(fixture(`import/${name}`)));
  const { recording, rows, ...facts } = contentOf(store, "order");
  expect(facts).toMatchObject({ status: "failed", machine: "order", error: { message: "out of stock" } });
  expect(recording.opening.map(({ kind }) => kind)).toEqual(["machine", "start", "machine", "start"]);
  expect(rows[1]).toMatchObject({
    actor: "order/cart",
    sender: "order",
    record: { cause: 0, state: { context: [[["items"], 0, 0, ["tea"]]] } },
  });
  expect((await decodedRows(store, "order"))[0].payload).toEqual({ item: "tea", from: new URL("app://shop/tea") });
});

test("version-1.jsonl imports, with its tags as they were", async () => {
  const store = open();
  const id = load(store, readFileSync(fixture("import/version-1.jsonl")));
  expect(store.find(id)).toMatchObject({ holdsEvents: true, hasStates: false, machine: "clock" });
  expect(await decodedRows(store, id)).toMatchObject([
    { signalName: "SET", payload: { to: new Date(5), note: { $url: "text" } } },
  ]);
});

test("a row takes over the closing notes that came before it in its batch, and not those after it", async () => {
  const { messages } = await recorded(sending("ADD", "ADD"));
  const [opened, first, second, stopped] = messages;
  const closingAfter = (batch) => {
    const store = open();
    store.record(batch);
    return contentOf(store, opened.run).recording.closing;
  };
  expect(closingAfter(messages)).toMatchObject([{ state: { status: "stopped" } }]);
  expect(closingAfter([opened, first, { ...stopped, after: 0 }, second])).toEqual([]);
});
