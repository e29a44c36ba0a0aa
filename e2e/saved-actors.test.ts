// Recordings and the own store's other runs, saved as tests. Expected states are those of live actors.
import { cpSync, readFileSync, renameSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { openRunSources, ownStoreOf } from "../server/sources/open-sources.ts";
import { saveWhatIf } from "../server/sources/save-what-if.ts";
import { foldback } from "./support/inspector.ts";
import { editFile, machineFile, REPOSITORY, scratchProject } from "./support/projects.ts";
import { linkPackages, storedRuns } from "./support/recorded-runs.ts";
import { cloneOf, saveRuns, statesIn } from "./support/saved-runs.ts";

const read = (folder, name) => readFileSync(join(folder, name), "utf8");

async function check(root, ...more) {
  const { code, json } = await foldback(root, ["check", "tests", "--json", ...more]);
  return { code, ...json.runs[0], verdicts: json.runs.map(({ verdict }) => verdict) };
}

const ORDER = `import { assign, createMachine, fromPromise, sendParent } from "xstate";
  const courier = createMachine({ id: "courier", context: { tries: 0 }, initial: "riding", states: {
    riding: { after: { 5: { target: "there", actions: [assign({ tries: 1 }), sendParent({ type: "ARRIVED" })] } } }, there: {} } });
  export const order = createMachine({ id: "order", context: { total: 0, at: 0, token: 0 }, initial: "cart", states: {
    cart: { on: { ADD: { actions: assign({ total: ({ context, event }) => context.total + event.price }) }, PAY: "paying" } },
    paying: { invoke: { src: fromPromise(async () => 1), onDone: { target: "sent", actions: assign({ at: () => Date.now(), token: () => Math.random() }) } } },
    sent: { invoke: { id: "courier", src: courier }, on: { ARRIVED: "done" } },
    done: { type: "final" } } });`;
const APP = `import { createActor } from "xstate"; import { order } from "./order.mjs";
  const actor = createActor(order).start();
  for (const price of [3, 4]) actor.send({ type: "ADD", price });
  actor.send({ type: "PAY" });`;

describe("a recording with a child, a timer, the clock and a random number", () => {
  const project = linkPackages(scratchProject({ "order.mjs": ORDER, "app.mjs": APP }), "xstate");
  let id;
  let file;

  beforeAll(async () => {
    await foldback(project, ["record", "--", "node", "app.mjs"]);
    [{ id }] = storedRuns(project);
    [file] = await saveRuns(project, [id]);
  });

  test("passes", async () => {
    expect(await check(cloneOf(project))).toMatchObject({ code: 0, verdict: "matches" });
  });

  test("an accepted edit holds from its row on, keeps the record, and can be taken back", async () => {
    const clone = cloneOf(project);
    editFile(clone, "order.mjs", "+ event.price", "+ 2 * event.price");
    editFile(clone, "order.mjs", '"done" } },\n    done', '"over" } },\n    over');
    expect(await check(clone)).toMatchObject({
      code: 1,
      seq: 0,
      machine: "order",
      message: expect.stringContaining("total"),
    });
    expect((await check(clone, "--update")).code).toBe(0);
    expect([...statesIn(read(clone, file), "order").values()].at(-1)).toMatchObject({
      value: "over",
      status: "done",
      context: { total: 14 },
    });
    const withoutStates = (text) => text.replace(/,"states":\{("order":.*|\}\})$/gm, "}");
    expect(withoutStates(read(clone, file))).toBe(withoutStates(read(project, file)));
    expect(await check(clone)).toMatchObject({ code: 0, verdict: "matches" });

    cpSync(join(project, "order.mjs"), join(clone, "order.mjs"));
    const differences = [{ path: "context.total", expected: "6", today: "3" }];
    expect(await check(clone, "--update")).toMatchObject({ verdict: "differs", seq: 0, differences });
    expect(read(clone, file)).toBe(read(project, file));
  });

  test("an edit to a child's start is found at the row that starts it, and can be accepted", async () => {
    const clone = cloneOf(project);
    editFile(clone, "order.mjs", "tries: 0", "tries: -1");
    expect(await check(clone, "--update")).toMatchObject({
      code: 0,
      verdict: "differs",
      seq: 3,
      machine: "order/courier",
    });
    expect((await check(clone)).code).toBe(0);
  });

  test("a send that was removed fails and can be accepted, and one that is made by hand passes", async () => {
    const send = 'sendParent({ type: "ARRIVED" })';
    const [removed, byHand] = [cloneOf(project), cloneOf(project)];
    editFile(removed, "order.mjs", `, ${send}`, "");
    const message = expect.stringContaining("today's code sends none");
    expect(await check(removed, "--update")).toMatchObject({ verdict: "differs", machine: "order/courier", message });
    expect((await check(removed)).code).toBe(0);
    editFile(byHand, "order.mjs", send, '({ self }) => self._parent.send({ type: "ARRIVED" })');
    expect((await check(byHand)).code).toBe(0);
  });

  test("a file that has moved fails, and the message says what to edit", async () => {
    const clone = cloneOf(project);
    renameSync(join(clone, "order.mjs"), join(clone, "shop.mjs"));
    expect(await check(clone)).toMatchObject({ code: 1, message: expect.stringContaining('edit "workflow"') });
    editFile(clone, file, '"workflow":"order.mjs"', '"workflow":"shop.mjs"');
    expect((await check(clone)).code).toBe(0);
  });

  test("a child machine that has gone fails", async () => {
    const clone = cloneOf(project);
    editFile(
      clone,
      "order.mjs",
      ORDER.slice(ORDER.indexOf("const courier"), ORDER.indexOf("export")),
      "const courier = fromPromise(async () => 1);",
    );
    expect(await check(clone)).toMatchObject({ code: 1, message: expect.stringContaining("courier") });
  });

  test("its what-if is held to the states that it was saved with", async () => {
    const sources = openRunSources({ root: project, db: null });
    const whatIf = await saveWhatIf(sources, {
      parent: id,
      edit: { op: "replace", seq: 1, payload: { price: 40 } },
      keepLater: true,
    });
    await sources.close();
    const [saved] = await saveRuns(project, [whatIf]);
    expect(statesIn(read(project, saved), "order").get(1).context.total).toBe(43);
    const clone = cloneOf(project);
    expect((await check(clone)).verdicts).toEqual(["matches", "matches"]);
    editFile(clone, "order.mjs", "+ event.price", "+ Math.min(9, event.price)");
    expect((await check(clone)).verdicts.sort()).toEqual(["differs", "matches"]);
  });
});

/** Stores a run of these events, as a simulation or a durable program would. */
function storeRun(root, run, events) {
  const store = ownStoreOf(root);
  const id = store.createRun({ workflow: "machine.ts", origin: "simulation", input: { json: "{}" }, ...run });
  for (const [signalName, payload = {}] of events)
    store.append(id, { kind: "signal", signalName, correlationId: null, payload });
  store.close();
  return id;
}

const projectWith = (config, before = "") =>
  scratchProject({
    "machine.ts": `import { assign, createMachine } from "xstate"; ${before} export default createMachine({ id: "m", ${config} });`,
  });

test("the clock, random numbers, a counter and the project's folder make no difference", async () => {
  const project = projectWith(
    `context: { born: Date.now(), id: crypto.randomUUID(), folder: process.cwd() + "/out" },
    on: { GO: { actions: assign(() => ({ at: new Date(), dice: Math.random(), n: ++count, seen: new Set([1n]) })) } }`,
    "let count = 0;",
  );
  const ids = ["a", "b"].map((id) => storeRun(project, { id, holdsEvents: true, machine: "m" }, [["GO"], ["GO"]]));
  const [file] = await saveRuns(project, ids);
  expect((await foldback(project, ["export", "a", "--format", "jsonl"])).stdout).toBe(read(project, file));
  expect((await check(cloneOf(project))).verdicts).toEqual(["matches", "matches"]);
});

test("a durable run's file grows with its rows, and not with its context", async () => {
  const project = projectWith(
    "context: { all: [] }, on: { ADD: { actions: assign({ all: ({ context, event }) => [...context.all, event.n] }) } }",
  );
  const events = Array.from({ length: 300 }, (_, n) => ["ADD", { n }]);
  const [file] = await saveRuns(project, [storeRun(project, { origin: "run" }, events)]);
  expect(
    Math.max(
      ...read(project, file)
        .split("\n")
        .slice(1)
        .map(({ length }) => length),
    ),
  ).toBeLessThan(200);
  expect(statesIn(read(project, file), "m").get(299).context.all).toEqual(events.map(([, { n }]) => n));
  editFile(project, "machine.ts", "event.n]", 'event.n === 200 ? JSON.parse("{") : event.n]');
  expect(await check(project)).toMatchObject({
    code: 1,
    seq: 200,
    differences: [{ path: "failure", expected: "none" }],
  });
});

test("a Solmyr run passes, and fails where a transition leads elsewhere", async () => {
  const workflow = "desk.solmyr.json";
  const project = scratchProject({ [workflow]: machineFile("support-desk.solmyr.json") });
  await saveRuns(project, [storeRun(project, { workflow, holdsEvents: true }, [["saidGoodbye"]])]);
  expect((await check(project)).verdict).toBe("matches");
  editFile(project, workflow, '"target": "closed"', '"target": "helping"');
  expect(await check(project)).toMatchObject({
    code: 1,
    seq: 0,
    message: expect.stringContaining('expected "closed"'),
  });
});

test("a file that a release saved still passes", async () => {
  const project = projectWith(
    "context: { n: 0 }, initial: 'a', states: { a: { on: { GO: { target: 'b', actions: assign({ n: 1 }) } } }, b: { type: 'final' } }",
  );
  cpSync(join(REPOSITORY, "server/sources/own/import/version-2-states.jsonl"), join(project, "tests/saved.jsonl"));
  expect(await check(project)).toMatchObject({ code: 0, basis: { states: 2 } });
  expect((await foldback(project, ["import", "tests/saved.jsonl", "--json"])).json).toMatchObject({ rows: 1 });
});

test.each([
  [
    "output",
    'states: { a: { on: { GO: "z" } }, z: { type: "final" } }, output: () => ({ word: "old" })',
    "output.word",
  ],
  ["failure", 'states: { a: { on: { GO: { actions: assign(() => { throw new Error("old"); }) } } } }', "failure"],
])("an edit that changes only the %s differs", async (_, config, path) => {
  const project = projectWith(`initial: "a", ${config}`);
  await saveRuns(project, [storeRun(project, { holdsEvents: true, machine: "m" }, [["GO"]])]);
  editFile(project, "machine.ts", '"old"', '"new"');
  expect(await check(project)).toMatchObject({ code: 1, seq: 0, differences: [{ path }] });
});

test("a recording none of whose rows can be compared does not pass on its start", async () => {
  const files = {
    "m.mjs": `import { createMachine } from "xstate";
      export const m = createMachine({ id: "m", initial: "a", states: { a: { on: { GO: { guard: "may", target: "b" } } }, b: {} } });`,
    "app.mjs": `import { createActor } from "xstate"; import { m } from "./m.mjs";
      createActor(m.provide({ guards: { may: () => true } })).start().send({ type: "GO" });`,
  };
  const project = linkPackages(scratchProject(files), "xstate");
  await foldback(project, ["record", "--", "node", "app.mjs"]);
  await saveRuns(project, [storedRuns(project)[0].id]);
  expect(await check(project)).toMatchObject({ code: 2, verdict: "unchecked" });
});
