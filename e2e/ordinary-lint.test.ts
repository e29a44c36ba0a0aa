import { describe, expect, test } from "vitest";
import { foldback } from "./support/inspector.ts";
import { scratchProject } from "./support/projects.ts";
import { withQueries } from "./support/with-queries.ts";

const IMPORTS = 'import { createMachine, fromPromise } from "xstate"; import { defineFold } from "foldback/xstate";';
const TIMED = `${IMPORTS}
  export const m = createMachine({ id: "m", initial: "a", states: { a: { entry: () => {}, after: { 5: "a" } } } });`;
const DURABLE_ERRORS = ["XSTATE_AFTER_UNSUPPORTED", "XSTATE_ACTION_UNSUPPORTED"];

const lint = (files, options = {}) =>
  withQueries(scratchProject(files), (queries) => queries.lint({ files: [Object.keys(files)[0]], ...options }));

describe("the rules for durable machines", () => {
  const manifest = (name) => JSON.stringify({ devDependencies: { [name]: "1" } });

  test.each([
    ["an ordinary project", { "m.ts": TIMED, "package.json": manifest("smithers-like") }, {}, "don't apply"],
    ["a .smithers folder", { "m.ts": TIMED, ".smithers/notes.md": "" }, {}, "speak of Smithers"],
    ["a dependency", { "m.ts": TIMED, "package.json": manifest("smithers-orchestrator") }, {}, "speak of Smithers"],
    ["a package's dependency", { "p/m.ts": TIMED, "p/package.json": manifest("@smthrs/x") }, {}, "speak of Smithers"],
    ["defineFold", { "m.ts": `${TIMED} defineFold(m, { id: "m" });` }, {}, "apply"],
    ["a request", { "m.ts": TIMED }, { durable: true }, "apply"],
  ])("with %s", async (_, files, options, rules) => {
    const { findings } = await lint(files, options);
    expect(findings.map(({ code }) => code)).toEqual(rules === "don't apply" ? [] : DURABLE_ERRORS);
    expect(findings.some(({ instead }) => /<\w+/.test(instead))).toBe(rules === "speak of Smithers");
  });

  test("decide the exit code only with --durable", async () => {
    const folder = scratchProject({ "m.ts": TIMED });
    expect((await foldback(folder, ["lint"])).code).toBe(0);
    expect((await foldback(folder, ["lint", "--durable"])).code).toBe(1);
  });
});

test("a child's error may be left to a parent that handles it", async () => {
  const file = (handler) => `${IMPORTS}
    const child = createMachine({ id: "child", invoke: { src: fromPromise(async () => {}) } });
    export const parent = createMachine({ id: "parent", invoke: { src: child, ${handler}: { actions: "note" } } });`;
  expect((await lint({ "m.ts": file("onError") })).findings).toEqual([]);
  expect((await lint({ "m.ts": file("onDone") })).findings).toMatchObject([{ code: "INVOKE_ERROR_UNHANDLED" }]);
});

test("a mistyped name points to its own line", async () => {
  const mistakes = {
    sibling: 'on: { STAY: "a",\nGO: "bb" }',
    branch: 'always: [{ guard: "g", target: "b" },\n{ target: ".b" }]',
    id: 'invoke: { src: "x", onDone: "#m.b",\nonError: { target: "#bb" } }',
    delayed: 'after: { 5: { guard: "g",\ntarget: ["b.c"] } }',
    initial: 'states: { x: {} },\ninitial: "xx"',
    initialObject: 'states: { x: {} }, initial: {\ntarget: "xx" }',
  };
  const sources = Object.entries(mistakes).map(([name, a]) => [
    `${name}.ts`,
    `${IMPORTS}\nexport default createMachine({ id: "m", initial: "a", states: {\nb: {},\na: { ${a} } } });`,
  ]);
  const files = sources.map(([name]) => name);
  const folder = scratchProject(Object.fromEntries(sources));
  const { failures } = await withQueries(folder, (queries) => queries.lint({ files }));
  expect(failures.map((failure) => failure.split(": ")[0])).toEqual(files.map((file) => `${file}:5`));
});

test("a re-entry finding points to its state, and not to a shared constant", async () => {
  const source = `${IMPORTS}
    const meta = { smithersTaskId: "shared" }; const working = { meta };
    export default createMachine({ id: "m", initial: "a", states: {
      a: { on: { GO: "b" }, meta },
      b: { on: { GO: "c" }, ...working },
      c: { on: { GO: "d" }, meta: { ...meta } },
      d: { on: { GO: "a" },
        meta: { smithersTaskId: "own" } },
    } });`;
  const { findings } = await lint({ "m.ts": source }, { durable: true });
  expect(findings.map(({ line }) => line)).toEqual([4, 5, 6, 8]);
});

test("lint exits 2 for a named file without a machine, and still lints the others", async () => {
  const folder = scratchProject({ "m.ts": TIMED, "plain.ts": "export const n = 1;" });
  const { code, stdout, stderr } = await foldback(folder, ["lint", "plain.ts", "m.ts"]);
  expect([code, stderr]).toEqual([2, "foldback: Found no machine to lint in plain.ts.\n"]);
  expect(stdout).toContain("in 1 machine");
});

test.each([
  ["gone.ts", "gone.ts doesn't exist"],
  ["page.astro", "page.astro is not a .ts"],
  ["broken.ts", "broken.ts:1: "],
])("export says why it can't open %s", async (name, reason) => {
  const folder = scratchProject({ "page.astro": "", "broken.ts": "const const" });
  const { code, stderr } = await foldback(folder, ["export", name, "--format", "mermaid"]);
  expect([code, stderr]).toEqual([2, expect.stringContaining(reason)]);
});
