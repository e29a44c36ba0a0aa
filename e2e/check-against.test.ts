import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readdirSync, renameSync, rmSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test, vi } from "vitest";
import { openStore } from "../server/library/store.ts";
import { committed, git } from "./support/git.ts";
import { CLI, ENV, foldback } from "./support/inspector.ts";
import { copyProject, editFile, scratchFolder, scratchProject, writeFiles } from "./support/projects.ts";
import { linkPackages } from "./support/recorded-runs.ts";

const RELEASE = ".smithers/workflows/release.tsx";

const machineFile = (top = "const step = 1;") => `${top}
import { assign, createMachine } from "xstate";
export default createMachine({ id: "m", initial: "a", context: { n: 0, here: import.meta.url + process.cwd() }, states: {
  a: { on: { GO: "b" } },
  b: { on: { ADD: { actions: assign({ n: ({ context }) => context.n + step }) }, END: "c" } },
  c: {}, d: {} } });`;

const FAMILY = `import { assign, createMachine, sendTo } from "xstate";
const kid = createMachine({ id: "kid", context: { k: 0 }, on: { POKE: { actions: assign({ k: ({ context }) => context.k + 1 }) } } });
export default createMachine({ id: "m", context: { n: 0, at: 0 }, invoke: { id: "kid", src: kid }, on: { ADD: {
  actions: [sendTo("kid", { type: "POKE" }), assign({ at: () => Date.now(), n: ({ context }) => context.n + 1 })] } } });`;

/** Prints the live actors' ends. */
const APP = `import { createActor } from "xstate"; import m from "./m.mjs";
const actor = createActor(m).start(); actor.send({ type: "ADD" }); actor.send({ type: "ADD" });
const { context: { n }, children: { kid } } = actor.getSnapshot();
console.log(JSON.stringify({ m: { context: { n } }, "m/kid": { context: kid.getSnapshot().context } }));`;

/** The run `r` has GO, ADD and END as rows 0 to 2. */
function withRun(root, workflow = "m.ts") {
  const store = openStore(join(root, ".foldback/foldback.db"));
  const run = store.createRun({ id: "r", workflow });
  for (const name of ["GO", "ADD", "END"]) run.signal(name);
  store.close();
  return root;
}

const project = (files = {}) => withRun(committed(scratchProject({ "m.ts": machineFile(), ...files })));

/** Also holds that no temporary file is left. */
async function check(root, ref = "HEAD", env = {}) {
  const TMPDIR = scratchFolder();
  const { code, json, stderr } = await foldback(root, ["check", "--against", ref, "--json"], { TMPDIR, ...env });
  expect(readdirSync(TMPDIR)).toEqual([]);
  return { code, stderr, runs: json.runs, ...json.runs?.[0] };
}

const stepped = (before, after) => ({
  code: 1,
  verdict: "differs",
  seq: 1,
  machine: "m",
  paths: ["context.n"],
  before: { m: { value: "c", context: { n: before } } },
  after: { m: { value: "c", context: { n: after } } },
});

function stampsIn(folder) {
  const files = readdirSync(folder, { recursive: true }).filter((name) => !name.includes(".foldback"));
  return files.map((name) => [name, statSync(join(folder, name)).ctimeMs]);
}

describe.concurrent("check --against", () => {
  test("gives the first row that differs and both ends, and touches nothing", async () => {
    const root = project();
    editFile(root, "m.ts", 'END: "c"', 'END: "d"');
    git(root, "add", "m.ts");
    editFile(root, "package.json", "{}", "{}");
    const stamps = stampsIn(root);
    expect(await check(root)).toMatchObject({
      code: 1,
      seq: 2,
      paths: ["value"],
      before: { m: { value: "c" } },
      after: { m: { value: "d" } },
      message: expect.stringContaining("At row 2, m is in c at HEAD, but in d now."),
    });
    expect(stampsIn(root)).toEqual(stamps);
  });

  test("passes an edit that changes no state, though the code sees its own path and makes symbols", async () => {
    const root = project({ "m.ts": machineFile().replace("n: 0", "n: 0, tag: Symbol('t')") });
    editFile(root, "m.ts", "const step = 1", "\nconst step = 2 - 1");
    expect(await check(root)).toMatchObject({ code: 0, verdict: "matches" });
  });

  test("compares a what-if, and a list of events", async () => {
    const root = project({ "events.json": JSON.stringify(["GO", "ADD", "END"].map((type) => ({ type }))) });
    await foldback(root, ["import", "events.json", "--workflow", "m.ts"]);
    await foldback(root, ["what-if", "r", "--drop", "2", "--save"]);
    editFile(root, "m.ts", 'END: "c"', 'END: "d"');
    const { runs } = await check(root);
    expect(runs.map(({ verdict, after }) => `${verdict} ${after.m.value}`).sort()).toEqual([
      "differs d",
      "differs d",
      "matches b",
    ]);
  });

  test("follows tsconfig paths, and imports that were added, deleted or renamed", async () => {
    const tsconfig = (folder) => JSON.stringify({ compilerOptions: { paths: { "@/*": [`./${folder}/*`] } } });
    const root = project({
      "m.ts": machineFile('import { step } from "@/step";'),
      "tsconfig.json": tsconfig("old"),
      "old/step.ts": 'export { step } from "../same/step";',
      "same/step.ts": 'export { step } from "../value";',
      "value/index.ts": "export const step = 1;",
    });
    git(root, "mv", "old", "new");
    writeFiles(root, { "tsconfig.json": tsconfig("new"), "value.ts": "export const step = 5;" });
    expect(await check(root)).toMatchObject(stepped(1, 5));
  });

  test("reads the ref's data files and folders, and today's .env, packages and ignored files", async () => {
    const top = `import { readFileSync, readdirSync } from "node:fs"; import pkg from "pkg"; import built from "./built.js";
      const folders = readdirSync("data", { withFileTypes: true }).filter((entry) => entry.isDirectory());
      const step = Number(readFileSync("data/step.txt", "utf8")) + 10 * folders.length + Number(process.env.STEP) + pkg + built;`;
    const root = project({ "m.ts": machineFile(top), "data/step.txt": "1", "data/a/x": "", ".gitignore": "built.js" });
    writeFiles(root, {
      ".env": "STEP=100",
      "node_modules/pkg/package.json": "{}",
      "node_modules/pkg/index.js": "export default 1000",
      "built.js": "export default 10000",
      "data/step.txt": "2",
      "data/b/x": "",
    });
    expect(await check(root)).toMatchObject(stepped(11111, 11122));
  });

  test("takes a monorepo's linked packages from the ref too, also one that has moved", async () => {
    const top = writeFiles(join(scratchFolder(), "repository"), {
      "packages/app/package.json": "{}",
      "packages/app/m.ts": machineFile('import { step } from "@org/rules";'),
      "packages/rules/package.json": '{ "name": "@org/rules", "main": "index.ts" }',
      "packages/rules/index.ts": 'export { step } from "@org/limits";',
      "packages/limits/package.json": '{ "name": "@org/limits", "main": "old.ts" }',
      "packages/limits/old.ts": "export const step = 1;",
    });
    committed(top);
    rmSync(join(top, "packages/limits"), { recursive: true });
    writeFiles(top, {
      "packages/moved/package.json": '{ "name": "@org/limits", "main": "new.ts" }',
      "packages/moved/new.ts": "export const step = 7;",
    });
    mkdirSync(join(top, "node_modules/@org"), { recursive: true });
    symlinkSync("../../packages/rules", join(top, "node_modules/@org/rules"));
    symlinkSync("../../packages/moved", join(top, "node_modules/@org/limits"));
    expect(await check(withRun(join(top, "packages/app")))).toMatchObject(stepped(1, 7));
  });

  test("looks into a submodule", async () => {
    const root = scratchProject({ "m.ts": machineFile('import { step } from "./sub/step.ts";') });
    committed(writeFiles(join(root, "sub"), { "step.ts": "export const step = 1;" }));
    withRun(committed(root));
    editFile(root, "sub/step.ts", "1", "3");
    expect(await check(root)).toMatchObject(stepped(1, 3));
  });

  test("follows a workflow file that was renamed", async () => {
    const root = committed(scratchProject({ "old.ts": machineFile().replace("import.meta.url + ", "") }));
    git(root, "mv", "old.ts", "m.ts");
    editFile(root, "m.ts", "step = 1", "step = 2");
    expect(await check(withRun(root))).toMatchObject(stepped(1, 2));
  });

  test("names a machine that only one side has", async () => {
    const root = project();
    writeFiles(root, { "m.ts": machineFile().replace('id: "m"', 'id: "renamed"') });
    const result = await check(root);
    expect(result).toMatchObject({ code: 1, seq: -1, message: "The machine renamed is there now, and not at HEAD." });
    expect([result.before, result.after].map(Object.keys)).toEqual([["m"], ["renamed"]]);
  });

  test("says which side doesn't load", async () => {
    const root = project();
    writeFiles(root, { "m.ts": "export default {{" });
    expect(await check(root)).toMatchObject({ code: 1, message: expect.stringMatching(/no longer loads. m.ts:1/) });
    committed(root);
    expect(await check(root)).toMatchObject({ code: 0, verdict: "unchecked" });
    writeFiles(root, { "m.ts": machineFile() });
    expect(await check(root)).toMatchObject({
      code: 1,
      message: expect.stringMatching(/doesn't load at HEAD. m.ts:1/),
    });
    renameSync(join(root, "m.ts"), join(root, "gone.ts"));
    expect(await check(root, "HEAD~1")).toMatchObject({ code: 1, errors: { after: { code: "WORKFLOW_MISSING" } } });
  });

  test("doesn't pass a file that git ignores", async () => {
    expect(await check(project({ ".gitignore": "m.ts" }))).toMatchObject({ verdict: "unchecked" });
  });

  test("blames code that never ends on its own side", async () => {
    const root = project();
    editFile(root, "m.ts", "context.n + step", "{ for (;;); }");
    const result = await check(root);
    expect(result).toMatchObject({ code: 1, seq: 1, before: { m: { value: "c" } } });
    expect(result.errors).toEqual({ after: expect.objectContaining({ code: "FOLD_NEVER_ENDS" }) });
  });

  test("leaves nothing behind when it is interrupted", async () => {
    const root = project();
    editFile(root, "m.ts", "context.n + step", "{ for (;;); }");
    const TMPDIR = scratchFolder();
    const child = spawn(process.execPath, [CLI, "check", "--against", "HEAD"], { cwd: root, env: { ...ENV, TMPDIR } });
    // By the last of the links, git has ended, and can't write after the folder is gone.
    const isWritten = () => readdirSync(TMPDIR, { recursive: true }).some((name) => name.endsWith("package.json"));
    await vi.waitUntil(isWritten, 20_000);
    await sleep(200);
    child.kill("SIGINT");
    await once(child, "close");
    expect(readdirSync(TMPDIR)).toEqual([]);
  });

  test("names the Smithers runs that a lower limit of revisions changes", async () => {
    const root = committed(copyProject("release-desk"));
    editFile(
      root,
      ".smithers/workflows/release.tsx",
      "context.revision < context.maxRevisions",
      "context.revision < 1",
    );
    const { runs } = await check(root);
    const ends = Object.fromEntries(runs.map(({ run, before }) => [run, before.release]));
    const revisedTwice = Object.keys(ends).filter((run) => ends[run]?.context.revision > 1);
    expect(revisedTwice).toContain("three-revisions");
    expect(runs.filter(({ verdict }) => verdict === "differs").map(({ run }) => run)).toEqual(revisedTwice);
  });

  test("steps both versions over a recording's events, also where a step reads the clock", async () => {
    const root = linkPackages(committed(scratchProject({ "m.mjs": FAMILY, "app.mjs": APP })), "xstate");
    const live = async () => (await foldback(root, ["record", "--", "node", "app.mjs"])).json;
    const before = await live();
    expect(await check(root)).toMatchObject({ code: 0, verdict: "matches" });

    editFile(root, "m.mjs", "context.n + 1", "context.n + 2");
    editFile(root, "m.mjs", "k: 0", "k: 5");
    const after = await live();
    const { runs } = await check(root);
    expect(runs).toHaveLength(2);
    for (const run of runs) expect(run).toMatchObject({ verdict: "differs", machine: "m/kid", before, after });
  });

  test.each([
    ["a ref that doesn't exist", "nope", {}, 'no commit "nope"'],
    ["a ref that is no commit", "HEAD:m.ts", {}, 'no commit "HEAD:m.ts"'],
    ["an option", "--output=x", {}, '"--output=x" is no git ref'],
    ["a computer without git", "HEAD", { PATH: "" }, "needs git"],
  ])("refuses %s", async (_, ref, env, cause) => {
    expect(await check(project(), ref, env)).toMatchObject({ code: 2, stderr: expect.stringContaining(cause) });
  });

  test("refuses a project without a repository", async () => {
    const root = withRun(scratchProject({ "m.ts": machineFile() }));
    expect(await check(root)).toMatchObject({ code: 2, stderr: expect.stringContaining("no git repository") });
  });
});

test("an edit that changes only a finished machine's output differs", async () => {
  const root = project({ "m.ts": machineFile().replace("c: {}, d: {} }", 'c: { type: "final" } }, output: { n: 1 }') });
  editFile(root, "m.ts", "output: { n: 1 }", "output: { n: 2 }");
  expect(await check(root)).toMatchObject({ code: 1, seq: 2, paths: ["output.n"] });
});

test("a renamed task changes no state, and differs for as long as the ref agrees with more of the record", async () => {
  const root = committed(copyProject("release-desk"));
  const checkOne = () => foldback(root, ["check", "happy-path", "--against", "HEAD"]);
  editFile(root, RELEASE, '<Task id="upload"', '<Task id="push"');
  expect(await checkOne()).toMatchObject({ code: 1, stdout: expect.stringMatching(/No state differs.*mounts push/) });

  committed(root);
  const { code, stdout } = await checkOne();
  expect(code).toBe(0);
  expect(stdout).toMatch(/differs from its record, as it did before the edit.*mounts push/);
  expect(stdout).toContain("without --against, 1 more would differ");

  editFile(root, RELEASE, "<Task id={`research-", "<Task id={`study-");
  expect(await checkOne()).toMatchObject({ code: 1, stdout: expect.stringMatching(/No state differs.*mounts study/) });
});

test("a workflow without a machine differs where the edit contradicts its record", async () => {
  const root = committed(copyProject("release-desk"));
  editFile(root, ".smithers/workflows/backport.tsx", '<Task id="plan"', '<Task id="scheme"');
  const { code, runs } = await check(root);
  const shipped = runs.find(({ run }) => run === "backport-shipped");
  expect([code, shipped.verdict, shipped.message]).toEqual([1, "differs", expect.stringContaining("mounts scheme")]);
});

test("a recording whose send was removed has the same states, and differs from its record", async () => {
  const root = linkPackages(committed(scratchProject({ "m.mjs": FAMILY, "app.mjs": APP })), "xstate");
  await foldback(root, ["record", "--", "node", "app.mjs"]);
  editFile(root, "m.mjs", 'sendTo("kid", { type: "POKE" }), ', "");
  expect(await check(root)).toMatchObject({ code: 1, againstRecord: expect.stringContaining("sends none") });
});

describe.concurrent("the clock and random numbers are no difference", () => {
  const READS = "[Date.now(), new Date(), performance.now(), Math.random(), crypto.randomUUID()]";

  test("where the import reads them, or waits for the time to pass", async () => {
    const top = `const step = 1; const read = ${READS}; while (Date.now() < read[0] + 20);`;
    const root = project({ "m.ts": machineFile(top).replace("n: 0", "n: 0, read, other: Math.random()") });
    const result = await check(root);
    expect(result).toMatchObject({ code: 0, verdict: "matches", unseen: expect.arrayContaining([expect.any(String)]) });
    expect(result.after.m.context.other).not.toBe(result.after.m.context.read[3]);
    editFile(root, "m.ts", "step = 1", "step = 2");
    expect(await check(root)).toMatchObject(stepped(1, 2));
  });

  test("where a render gives them to a machine", async () => {
    const root = copyProject("release-desk");
    editFile(root, RELEASE, "input: ctx.input,", `input: { ...ctx.input, read: ${READS} },`);
    editFile(root, RELEASE, "version: input.version,", "version: input.version, read: input.read,");
    const { runs } = await check(committed(root));
    expect(runs.find(({ run }) => run === "happy-path").after.release.context.read).toHaveLength(5);
    expect(runs.filter(({ verdict }) => verdict === "differs")).toEqual([]);
  });
});
