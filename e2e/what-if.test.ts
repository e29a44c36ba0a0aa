import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { findProject } from "../server/project/find.ts";
import { startWorker } from "../server/project/start-worker.ts";
import { OwnStore } from "../server/sources/own/store.ts";
import { foldback } from "./support/inspector.ts";
import { copyProject, expectedOf, machineFile, scratchProject } from "./support/projects.ts";
import { linkPackages, storedRuns } from "./support/recorded-runs.ts";
import { withQueries } from "./support/with-queries.ts";

const runs = expectedOf("release-desk");
const labelled = (wanted) => Object.values(runs).find(({ label }) => label === wanted);

/** `save` saves a what-if, and checks that the stored run is the one whose outcome was given. */
function opened(project) {
  const worker = startWorker(findProject(project, {}));
  onTestFinished(() => worker.stop());
  const { queries } = worker;
  const whatIf = (...args) => foldback(project, ["what-if", ...args]);

  async function save(...args) {
    const { json, stderr } = await whatIf(...args, "--save", "--json");
    expect(stderr).toBe("");
    const run = json.saved;
    expect((await queries.state({ run })).json).toMatchObject(json.whatIf);
    expect((await queries.diff({ a: json.run, b: run })).json).toMatchObject({
      message: json.message,
      machines: json.machines,
    });
    const { findings } = (await queries.why({ run })).json;
    expect(findings.map(({ message }) => message)).toEqual(
      expect.arrayContaining(json.findings.map(({ message }) => message)),
    );
    return json;
  }
  return { whatIf, save };
}

async function simulationOf(files, run) {
  const project = scratchProject(files);
  const store = new OwnStore(join(project, ".foldback/foldback.db"));
  store.createRun({ id: "sim", origin: "simulation", input: { json: "{}" }, ...run });
  await store.close();
  return project;
}

test("the examples of --help work, and only the one with --save makes a store", async () => {
  const project = copyProject("release-desk");
  const { whatIf } = opened(project);
  const examples = (await whatIf("--help")).stdout.match(/(?<=^ {2}foldback what-if ).*/gm);
  for (const example of examples) {
    const words = example.match(/'[^']*'|"[^"]*"|\S+/g).map((word) => word.replace(/^['"]|['"]$/g, ""));
    expect(await whatIf(...words)).toMatchObject({ code: 0, stderr: "" });
    expect(existsSync(join(project, ".foldback"))).toBe(words.includes("--save"));
  }
  expect(storedRuns(project)).toMatchObject([{ label: "without-7" }]);
});

test("what-ifs of a Smithers run lead where its real forks went, and are saved as they were shown", async () => {
  const { whatIf, save } = opened(copyProject("release-desk"));
  const denied = await save("launch", "--at", "0", "--add", "Deny gate-1", "--cut");
  expect(denied.whatIf.machines.release.value).toEqual(labelled("manager-says-no").machines.release[2].value);

  const beta = labelled("beta-channel");
  const { whatIf: end } = await save("launch", "--at", "8", "--input", JSON.stringify(beta.input), "--cut");
  const { value, context } = beta.machines.release[9];
  expect(end).toMatchObject({ seq: 8, machines: { release: { value, context } } });

  const mistyped = await whatIf("launch", "--input", JSON.stringify({ ...runs.launch.input, chanel: "beta" }));
  expect([mistyped.code, mistyped.stderr]).toEqual([2, expect.stringContaining("chanel")]);
});

test("a deleted what-if leaves its branch under the parent, and a label in use is refused", async () => {
  const project = copyProject("release-desk");
  const { whatIf } = opened(project);
  await whatIf("launch", "--drop", "5", "--save", "--label", "first");
  expect((await whatIf("first", "--drop", "9", "--save", "--label", "first")).stderr).toContain('"first" is already');
  await whatIf("first", "--drop", "9", "--save");
  await foldback(project, ["delete", "first"]);
  expect(storedRuns(project)).toMatchObject([
    { parent: { runId: "launch", seq: 4 }, note: "Dropped row 5 (REVISE); then dropped row 9 (upload)" },
  ]);
});

test("a recording's child actor takes an event", async () => {
  const app = `import { assign, createActor, createMachine } from "xstate";
    const tally = createMachine({ id: "tally", context: { n: 0 },
      on: { ADD: { actions: assign({ n: ({ context, event }) => context.n + event.by }) } } });
    const app = createMachine({ id: "app", invoke: { id: "tally", src: tally } });
    const child = createActor(app).start().getSnapshot().children.tally;
    for (const by of process.argv.slice(2)) child.send({ type: "ADD", by: Number(by) });`;
  const project = linkPackages(scratchProject({ "app.mjs": app }), "xstate");
  await foldback(project, ["record", "--", "node", "app.mjs", "1", "2"]);
  const [{ id }] = storedRuns(project);
  const { save } = opened(project);
  const added = await save(id, "--machine", "app/tally", "--at", "0", "--event", "ADD", "--payload", '{"by":10}');
  expect(added.row).toMatchObject({ seq: 1, actor: "app/tally", fates: [{ fate: "updated" }] });
  expect(added.whatIf.machines["app/tally"].context).toEqual({ n: 13 });
  expect((await save(id, "--drop", "0")).whatIf.machines["app/tally"].context).toEqual({ n: 2 });
});

test("a simulation takes answers for guards, goes on with --append, and keeps no move that fails", async () => {
  const door = `import { createMachine } from "xstate";
    export const door = createMachine({ id: "door", initial: "shut", states: { open: {}, jammed: {}, shut: { on: {
      PUSH: [{ guard: "isOiled", target: "open" }, { target: "jammed" }],
      WAIT: { guard: ({ event }) => event.until.getTime() > 0 },
      CODE: { guard: ({ event }) => event.pin.length > 3, target: "open" } } } } });`;
  const project = await simulationOf({ "door.ts": door }, { workflow: "door.ts", machine: "door", holdsEvents: true });
  const { whatIf, save } = opened(project);
  expect((await whatIf("sim", "--event", "CODE", "--payload", "{}", "--save")).stderr).toContain("Nothing was saved");
  expect((await save("sim", "--event", "PUSH", "--guard", "isOiled=no")).whatIf.machines.door.value).toBe("jammed");
  await whatIf("sim", "--event", "WAIT", "--payload", '{"until":{"$date":"2030-01-01T00:00:00.000Z"}}', "--append");
  expect((await whatIf("sim", "--event", "PUSH", "--append", "--json")).json.saved).toBe("sim");
  expect((await foldback(project, ["state", "sim", "--json"])).json.machines.door.value).toBe("open");
  expect(storedRuns(project)).toMatchObject([{ rows: 2 }, { rows: 1 }]);
});

test("a Solmyr workflow takes an event and a tool's result", async () => {
  const files = { "desk.json": machineFile("support-desk.solmyr.json") };
  const { save } = opened(await simulationOf(files, { workflow: "desk.json", machine: "desk" }));
  const asked = await save("sim", "--signal", "gaveOrderId", "--payload", '{"orderId":"A-17"}');
  const found = await save(asked.saved, "--finish", "findOrder", "--payload", '{"result":{"amount":20}}');
  expect([asked, found].map(({ row }) => row.fates[0].fate)).toEqual(["moved", "moved"]);
});

test.each([
  ["edge-cases", "4feea6e5-3136-4939-a955-76958c388237", 2],
  ["stored-values", "093bf9a0-d3d0-4a0b-b989-b0d210cd02a9", -1],
])("a value that a fork in %s stored against its schema can be edited, but not made worse", (name, run, seq) =>
  withQueries(copyProject(name), async (queries) => {
    const recorded = JSON.parse(await queries.valueText({ run, seq, path: ["payload"] }));
    const ask = (value) => queries.whatIf({ run, ...(seq < 0 ? { input: value } : { edit: seq, payload: value }) });
    const { parent, whatIf, firstDifferentRow } = (await ask(recorded)).json;
    expect([whatIf, firstDifferentRow]).toEqual([parent, null]);
    await expect(ask({ ...recorded, payload: "text" })).rejects.toThrow("rejects this");
    await expect(ask({ ...recorded, typo: 1 })).rejects.toThrow("has no typo");
  }),
);
