import { execFile } from "node:child_process";
import { cpSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { beforeAll, expect, onTestFinished, test } from "vitest";
import { startAgent } from "./support/agent.ts";
import { ENV, startInspector } from "./support/inspector.ts";
import { machineFile, REPOSITORY, scratchFolder, scratchProject, writeFiles } from "./support/projects.ts";

const MINUTES = 60_000;
const ADDON = "node_modules/better-sqlite3/build";
// `npm test` passes its own settings down in the environment, and they are not a user's.
const env = Object.fromEntries(
  Object.entries(ENV).filter(([name]) => !/^npm_(package|lifecycle|config_local)/.test(name)),
);

async function run(cwd, command, ...args) {
  return (await promisify(execFile)(command, args, { cwd, env, maxBuffer: 2 ** 26 })).stdout;
}

const emptyProject = () => scratchProject({ "package.json": '{ "private": true, "type": "module" }' });

/** The SQLite addon can take minutes to compile, so the one that this repository built stands in for it. */
async function install(...what) {
  const folder = emptyProject();
  await run(folder, "npm", "install", "--ignore-scripts", "--prefer-offline", "--no-audit", ...what);
  cpSync(join(REPOSITORY, ADDON, "Release/better_sqlite3.node"), join(folder, ADDON, "Release/better_sqlite3.node"));
  return folder;
}

const installed = (folder, ...args) => run(folder, join(folder, "node_modules/.bin/foldback"), ...args);

let project;
let withOldestXState;
let withoutXState;
beforeAll(async () => {
  // Packing builds, so it is done on a copy: other tests are using this repository's dist.
  const copy = scratchFolder();
  const { files } = JSON.parse(readFileSync(join(REPOSITORY, "package.json"), "utf8"));
  const shipped = [
    "package.json",
    "LICENSE",
    ...files.filter((name) => !name.startsWith("!")).map((name) => name.split("/")[0]),
  ];
  for (const name of shipped) cpSync(join(REPOSITORY, name), join(copy, name), { recursive: true });
  writeFiles(copy, { "scripts/build.mjs": "" });
  await run(copy, "npm", "pack");
  const tarball = join(
    copy,
    readdirSync(copy).find((name) => name.endsWith(".tgz")),
  );
  project = await install(tarball);
  withOldestXState = await install(tarball, "xstate@5.19.0");
  // As Yarn does, this leaves out the peers.
  withoutXState = await install(tarball, "--legacy-peer-deps");
}, 5 * MINUTES);

test("the example runs, and the command line shows its run", async () => {
  cpSync(join(project, "node_modules/foldback/examples/turnstile"), project, { recursive: true });
  await run(project, "node", "turnstile.mjs", "coin");
  expect(JSON.parse(await run(project, "node", "turnstile.mjs", "coin")).value).toEqual({ inService: "unlocked" });
  const { machines } = JSON.parse(await installed(project, "state", "north-gate", "--json"));
  expect(machines.turnstile).toMatchObject({ value: { inService: "unlocked" }, context: { credit: 50 } });
});

test("an agent is served, also where no peer is installed", async () => {
  writeFiles(withoutXState, {
    "lamp.ts": 'import { createMachine } from "xstate"; export default createMachine({ id: "lamp" });',
  });
  const { ask } = await startAgent(withoutXState, { cli: join(withoutXState, "node_modules/.bin/foldback") });
  expect((await ask("lint", { files: ["lamp.ts"] })).machines).toEqual(["lamp"]);
});

test("a recorded actor is replayed to the states that it had, without running anything", async () => {
  writeFiles(project, {
    "fetcher.mjs": `import { appendFileSync } from "node:fs";
      import { openStore, recordActor } from "foldback/store";
      import { assign, createActor, createMachine, fromPromise, toPromise } from "xstate";
      const load = fromPromise(async ({ input }) => {
        if (input < 1) throw new Error("not yet");
        return { size: 3 };
      });
      const machine = createMachine({ id: "fetcher", context: { tries: 0 }, initial: "loading", states: {
        loading: { entry: () => appendFileSync("calls.txt", "x"), invoke: { src: load, input: ({ context }) => context.tries,
          onDone: { target: "done", actions: assign({ size: ({ event }) => event.output.size }) },
          onError: { target: "waiting", actions: assign({ why: ({ event }) => event.error.message }) } } },
        waiting: { after: { 5: { target: "loading", actions: assign({ tries: 1 }) } } },
        done: { type: "final" } } });
      const actor = createActor(machine, { inspect: recordActor(openStore().createRun({ id: "live", workflow: "fetcher.mjs" })) });
      actor.subscribe(({ value, context }) => console.log(JSON.stringify({ value, context })));
      await toPromise(actor.start());`,
  });
  const live = (await run(project, "node", "fetcher.mjs")).trim().split("\n").map(JSON.parse);
  expect(live.map(({ value }) => value)).toEqual(["loading", "waiting", "loading", "done"]);
  expect(JSON.parse(await installed(project, "trace", "live", "--json")).machines.fetcher).toMatchObject(live);
  expect(readFileSync(join(project, "calls.txt"), "utf8")).toBe("xx");
});

test("a Solmyr workflow runs on the store, and opens from the module that runs it", async () => {
  writeFiles(project, {
    "desk.mjs": `import { fromSolmyr } from "foldback/solmyr";
      export const desk = fromSolmyr(${machineFile("support-desk.solmyr.json")}, { id: "desk" });`,
    "serve.mjs": `import { openStore } from "foldback/store";
      import { desk } from "./desk.mjs";
      const run = openStore().createRun({ id: "ticket", workflow: "desk.mjs" });
      run.signal("gaveOrderId", { orderId: "A-17" });
      run.output("tool", { nodeId: "findOrder-1" }, { result: { amount: 400 } });
      run.signal("wantsRefund");`,
  });
  await run(project, "node", "serve.mjs");
  expect(JSON.parse(await installed(project, "state", "ticket", "--json")).machines.desk.value).toEqual({
    helping: "askingManager",
  });
});

test.each([
  ["the latest", () => project],
  ["the oldest", () => withOldestXState],
])("on %s XState, types flow from schema to mapper, and from machine to snapshot", async (_, folderOf) => {
  const folder = folderOf();
  const compilerOptions = { strict: true, noEmit: true, module: "nodenext", target: "es2023", types: [] };
  writeFiles(folder, {
    "tsconfig.json": JSON.stringify({ compilerOptions, files: ["consumer.ts"] }),
    "consumer.ts": `import { useSmithersMachine } from "foldback/smithers";
      import { recordTo } from "foldback/record";
      import { fromSolmyr } from "foldback/solmyr";
      import { openStore, recordActor } from "foldback/store";
      import { computeMachineState, defineFold, eventReceived, taskOutput } from "foldback/xstate";
      import { createActor, setup } from "xstate";
      import { z } from "zod";
      const machine = setup({ types: { context: {} as { n: number } } }).createMachine({ context: { n: 0 }, initial: "a", states: { a: {} } });
      const schema = z.object({ score: z.number() });
      const fold = defineFold(machine, { id: "m", events: [
        taskOutput(schema, {}, ({ score }, { seq }) => ({ type: score.toFixed(seq) })),
        // @ts-expect-error: the schema has no such field
        eventReceived("X", schema, {}, ({ other }) => ({ type: other })),
      ] });
      const run = openStore().createRun({ workflow: "consumer.ts" });
      computeMachineState(run.ctx(), fold.machine, fold).context.n.toFixed();
      // @ts-expect-error: the machine has no such state
      useSmithersMachine(machine, fold).matches("b");
      createActor(machine, { inspect: recordTo("url") });
      createActor(fromSolmyr({}).machine, { inspect: recordActor(run.fork({ at: 0 })) });`,
  });
  const checked = run(folder, process.execPath, join(REPOSITORY, "node_modules/typescript/bin/tsc"));
  expect(await checked.catch(({ stdout }) => stdout)).toBe("");
});

async function expectDemo(folder) {
  const server = await startInspector(folder, ["demo", "--port", "0"], {}, join(folder, "node_modules/.bin/foldback"));
  onTestFinished(() => server.stop());
  const get = async (path) =>
    (await fetch(server.origin + path, { headers: { authorization: `Bearer ${server.token}` } })).text();
  expect(JSON.parse(await get("/api/project")).runs).toHaveLength(27);
  expect(await get((await get("/")).match(/src="([^"]+)"/)[1])).toContain("Timeline");
  const query = encodeURIComponent(JSON.stringify({ file: ".smithers/workflows/release.tsx", without: [] }));
  expect(JSON.parse(await get(`/api/read/bundle?q=${query}`)).code).toContain("hasRevisionsLeft");
}

test("the demo opens", () => expectDemo(project));

test("the demo opens, and a machine is folded, where no xstate is installed", async () => {
  expect(readdirSync(join(withoutXState, "node_modules"))).not.toContain("xstate");
  await expectDemo(withoutXState);
  writeFiles(withoutXState, {
    "door.mjs": `import { createMachine } from "xstate"; import { not } from "xstate/guards";
      export const door = createMachine({ id: "door", initial: "shut", states: { shut: { on: { PUSH: { guard: not(() => false), target: "open" } } }, open: {} } });`,
    "events.json": '[{ "type": "PUSH" }]',
  });
  const imported = JSON.parse(
    await installed(withoutXState, "import", "events.json", "--workflow", "door.mjs", "--json"),
  );
  expect(JSON.parse(await installed(withoutXState, "state", imported.run, "--json")).machines.door.value).toBe("open");
});

test("foldback/smithers takes the ctx and the error class of whichever Smithers is rendering", async () => {
  const probe = (scope) => `import { createElement } from "react"; import { renderToString } from "react-dom/server";
    import { createMachine } from "xstate"; import { useSmithersMachine } from "foldback/smithers";
    import { SmithersContext } from "${scope}/react-reconciler/context"; import { SmithersError } from "${scope}/errors/SmithersError";
    const machine = createMachine({ initial: "a", states: { a: {} } });
    const render = (Body) => renderToString(createElement(SmithersContext, { value: { runId: "r" } }, createElement(Body)));
    console.log(render(() => useSmithersMachine(machine, { id: "m" }).value));
    try { render(() => useSmithersMachine(machine, {})); } catch (error) { console.log(error instanceof SmithersError); }`;
  const addSmithers = (scope) =>
    writeFiles(withOldestXState, {
      [`node_modules/${scope}/errors/package.json`]: '{ "type": "module", "exports": { "./*": "./*.js" } }',
      [`node_modules/${scope}/errors/SmithersError.js`]:
        "export class SmithersError extends Error { constructor() { super(); } }",
      [`node_modules/${scope}/react-reconciler/package.json`]: '{ "type": "module", "exports": { "./*": "./*.js" } }',
      [`node_modules/${scope}/react-reconciler/context.js`]:
        'import React from "react"; export const SmithersContext = React.createContext(null);',
    });
  const node = (code) => run(withOldestXState, "node", "--input-type=module", "-e", code);

  await expect(node('import "foldback/smithers"')).rejects.toThrow(
    /from @smithers-orchestrator or @smthrs\. Install Smithers/,
  );
  addSmithers("@smthrs");
  expect(await node(probe("@smthrs"))).toBe("a\ntrue\n");
  addSmithers("@smithers-orchestrator");
  for (const scope of ["@smthrs", "@smithers-orchestrator"]) expect(await node(probe(scope))).toBe("a\ntrue\n");
});

// This installs the last commit with nothing left out, which may compile SQLite twice, so it runs only in CI.
test.skipIf(!process.env.CI)("it installs from a git URL", { timeout: 15 * MINUTES }, async () => {
  const folder = emptyProject();
  await run(folder, "npm", "install", "--no-audit", `git+file://${REPOSITORY}`);
  await expectDemo(folder);
});
