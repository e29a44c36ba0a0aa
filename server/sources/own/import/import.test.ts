import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { createActor, createMachine } from "xstate";
import { expectedOf, scratchFolder } from "../../../../e2e/support/projects.ts";
import { openSqlite } from "../../testing/backends.ts";
import { decodedRows } from "../../testing/decoded.ts";
import { closing } from "../../testing/projects.ts";
import { decoderOf } from "../decoder.ts";
import { exportLines } from "../jsonl.ts";
import { OwnStore } from "../store.ts";
import { importRuns } from "./import.ts";
import { readItems } from "./read-items.ts";

const open = () => closing(new OwnStore(join(scratchFolder(), "foldback.db")));
const load = (own, text, options) =>
  importRuns(own, Buffer.from(text), { name: "log.jsonl", taken: () => false, ...options });
const inputOf = async (store, id) => decoderOf(await store.readRun(id)).input();

async function exported(store, id) {
  const { run } = await store.readRun(id);
  return [...exportLines(run, await inputOf(store, id), await decodedRows(store, id))].join("\n");
}

test.each(["release-desk", "edge-cases"])("every run of %s survives a round trip", async (name) => {
  const { stores } = await openSqlite(name);
  const own = open();
  for (const [id, { rows, status, workflow, label = null }] of Object.entries(expectedOf(name))) {
    const text = await exported(stores, id);
    expect(load(own, text)).toEqual({ id, rows: rows.length });
    expect((await decodedRows(own, id)).map(({ at, ...row }) => row)).toEqual(rows);
    expect(own.find(id)).toMatchObject({ status, workflow, label, origin: "import" });
    expect(await exported(own, id)).toBe(text);
  }
});

test("broken rows stay broken, and gaps stay", async () => {
  const { stores, write } = await openSqlite("edge-cases");
  await write(`update kitchen_sink set nested_value = '{' where node_id = 'full';
    delete from _smithers_output_provenance where seq = 2;
    insert into _smithers_signals values ('payload-shapes', 90, 'x', null, 'oops', 1, null)`);
  const own = open();
  const { id } = load(own, await exported(stores, "payload-shapes"));
  const brief = async (store) => (await decodedRows(store, id)).map((row) => ({ ...row, broken: !!row.broken }));
  expect((await brief(own)).filter(({ broken }) => broken).map(({ seq }) => seq)).toEqual([0, 90]);
  expect(await brief(own)).toEqual(await brief(stores));
});

test("rows without provenance and patches travel too", async () => {
  const own = open();
  const carried = { seq: -1, at: null, kind: "output", table: "t", nodeId: "n", iteration: 0 };
  const lines = exportLines({ id: "a", holdsEvents: false }, {}, [], {
    patches: { p: true },
    unsequenced: [{ ...carried, payload: 1 }],
  });
  expect(load(own, [...lines].join("\n")).rows).toBe(0);
  expect(await own.readRun("a")).toMatchObject({ patches: { p: true }, unsequenced: [{ ...carried, json: "1" }] });
});

test("an actor's odd values survive, and a taken id gives a fresh one", async () => {
  const own = open();
  const payload = { when: new Date(5), big: 2n, literal: { $date: "text" } };
  own.createRun({
    id: "a",
    label: "mine",
    workflow: "a.ts",
    origin: "run",
    holdsEvents: true,
    input: { json: '{"$undefined":true}' },
  });
  own.append("a", { kind: "signal", signalName: "SET", correlationId: null, payload });
  const { id } = load(own, await exported(own, "a"), { taken: (other) => other === "import-1-a" });
  expect(own.find(id)).toMatchObject({ id: "import-2-a", label: "mine (import-2)", actor: true });
  expect(await decodedRows(own, id)).toMatchObject([{ payload }]);
  expect(await inputOf(own, id)).toBeUndefined();
});

const EVENTS = [{ type: "xstate.init", input: { a: 1 } }, { type: "GO", to: { $set: "é\u2028" } }, { type: "STOP" }];
const LINES = EVENTS.map((event) => JSON.stringify(event));

test.each([
  ["a list", JSON.stringify(EVENTS, null, 2)],
  ["lines", LINES.join("\n")],
  ["lines as Windows saves them", `\ufeff${LINES.join("\r\n\r\n")}\r\n`],
])("events as %s become an actor's run", async (_, text) => {
  const own = open();
  expect(load(own, text, { workflow: "a.ts", machine: "m" })).toEqual({ id: "log", rows: 2 });
  expect(own.find("log")).toMatchObject({ actor: true, workflow: "a.ts", machine: "m" });
  expect(await inputOf(own, "log")).toEqual({ a: 1 });
  const rows = await decodedRows(own, "log");
  expect(rows.map(({ signalName, payload }) => ({ type: signalName, ...payload }))).toEqual(EVENTS.slice(1));
});

const HEADER = '{"foldback":1}\n';
const ROW = '{"seq":0,"kind":"output","table":"t","nodeId":"n","payload":1}\n';

test.each([
  ["", /no run and no events/],
  ['{"type":"A"}', /--workflow/],
  ['{"type":"A"}\n\n{"type":', /line 3: it is not JSON/],
  ['{"type":"A"}\n"B"', /line 2: it must be a JSON object/],
  ['[{"type":"A"},{"kind":"B"}]', /item 2: an event needs a "type"/],
  ['[\n{"type":"A"}\n{"type":"B"}]', /line 3: it is not one JSON list/],
  ['[\n{"type":"A",\n"n":NaN},\n{"type":"B"}\n]', /line 3: it is not one JSON list .*Nothing was imported/],
  ['[\n{"type":"A"},\n]\n', /line 3: it is not one JSON list/],
  ['[\n{"type":"A"},\n', /line 2: it is not one JSON list/],
  ['{"type":"A"}\n{"type":"xstate.init"}', /line 2: xstate.init can only come first/],
  [Buffer.from('{"type":"é"}', "latin1"), /not UTF-8/],
  [Buffer.from('{"type":"A"}', "utf16le"), /not UTF-8/],
  ['[{"type":"A"},,{"type":"B"}]', /line 1: it is not one JSON list/],
  ['[{"type":"A"}]\n[{"type":"B"}]', /line 2: it is not one JSON list/],
  ['{"type":"A"\n{"type":"B"}', /line 1: it is not JSON \(the line ends too early/],
  ["[]", /no run and no events/],
  ['{"foldback":1,"label":3}', /line 1: "label" must be a string/],
  ['{"type":"@statelyai.connected"}', /line 1: it is a raw capture of Stately's inspector/],
  ['{"foldback":3}', /format 3.*Upgrade/],
  ['{"foldback":1,"workflow":"../a.ts"}', /outside the project/],
  [`{"foldback":1,"rows":2}\n${ROW}`, /announces 2 rows and the file has 1/],
  [ROW, /line 1: .*first line is missing/],
  [HEADER + ROW + HEADER, /line 3: a second run/],
  [HEADER + ROW + ROW, /line 3: .*seq 0/],
  [HEADER + ROW + ROW.replace("0", "1"), /line 3: .*same table/],
  [HEADER + ROW.replace("0", '"0"'), /line 2: "seq"/],
  [HEADER + ROW.replace('"n"', "3"), /line 2: .*nodeId/],
  [HEADER + ROW.replace(',"payload":1', ""), /line 2: .*no "payload"/],
])("%j is refused whole", (text, message) => {
  const own = open();
  expect(() => load(own, text)).toThrow(message);
  expect(own.runs()).toEqual([]);
});

test("what XState tells an inspector is refused, and the events in it are taken", () => {
  const capture = [];
  const actor = createActor(createMachine({}), { inspect: (report) => capture.push(report) }).start();
  actor.send({ type: "GO" });
  const own = open();
  expect(() => load(own, JSON.stringify(capture), { workflow: "a.ts" })).toThrow(/item 1: .*Stately's inspector/);
  const events = capture.filter(({ type }) => type === "@xstate.event").map(({ event }) => event);
  expect(load(own, JSON.stringify(events), { workflow: "a.ts" }).rows).toBe(1);
});

test("a list is read as JSON.parse reads it, whole or with one character missing", () => {
  const text = fc.string({ unit: fc.constantFrom(...'"\\,[]{} é\n') });
  const lists = fc.array(fc.dictionary(text, fc.oneof(text, fc.array(text), fc.jsonValue({ maxDepth: 2 }))));
  const outcome = (read) => {
    try {
      return read();
    } catch {
      return "refused";
    }
  };
  const property = fc.property(lists, fc.nat(2), fc.nat(), (list, indent, at) => {
    const whole = JSON.stringify(list, null, indent);
    const cut = 1 + (at % (whole.length - 1));
    for (const json of [whole, whole.slice(0, cut) + whole.slice(cut + 1)]) {
      const ours = outcome(() => Array.from(readItems(Buffer.from(json), "a.json"), ({ fields }) => fields));
      expect(ours).toEqual(outcome(() => JSON.parse(json)));
    }
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});
