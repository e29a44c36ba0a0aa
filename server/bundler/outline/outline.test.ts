import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { build } from "esbuild";
import { afterAll, describe, expect, test } from "vitest";
import { createMachine } from "xstate";
import { readDefinition } from "../../../shared/library/definitions.ts";
import { Locator } from "../../../shared/machine/locate/locator.ts";
import { stateNodes } from "../../../shared/machine/xstate/implementations.ts";
import { outlineOf, outlineOfJson } from "./outline.ts";

const scratch = mkdtempSync(join(tmpdir(), "foldback-outline-"));
afterAll(() => rmSync(scratch, { recursive: true }));

const ANYTHING = `const any = new Proxy(function () {}, { get: (_, key) => key === "__esModule" ? false : any, apply: () => any, construct: () => any, getPrototypeOf: () => any });
module.exports = any;`;
const standIn = {
  name: "stand-in",
  setup(plugin) {
    plugin.onResolve({ filter: /^smithers|^node:|\.mdx$/ }, ({ path }) => ({ path, namespace: "stand-in" }));
    plugin.onLoad({ filter: /./, namespace: "stand-in" }, () => ({ contents: ANYTHING }));
  },
};

async function open(root, file, { run = true } = {}) {
  const { outputFiles } = await build({
    stdin: { contents: `import(${JSON.stringify(`./${file}`)}).then(loaded, failed)`, resolveDir: resolve(root) },
    absWorkingDir: resolve(root),
    nodePaths: [resolve("node_modules")],
    outfile: "bundle.js",
    format: "esm",
    bundle: true,
    sourcemap: "external",
    write: false,
    plugins: [standIn],
  });
  const [map, code] = outputFiles.map(({ text }) => text);
  const outline = JSON.parse(JSON.stringify(outlineOf(code, map)));
  const exports = run && (await new Promise((...settle) => new Function("loaded", "failed", code)(...settle)));
  /** The first line with the last needle, at or after the lines of those before it. */
  const lineOf = (...needles) => {
    const lines = readFileSync(join(root, file), "utf8").split("\n");
    const at = needles.reduce((from, needle) => lines.findIndex((line, n) => n >= from && line.includes(needle)), 0);
    expect(at).toBeGreaterThanOrEqual(0);
    return at + 1;
  };
  return { outline, exports, lineOf, locator: new Locator(outline, file) };
}

function project(files) {
  const root = mkdtempSync(join(scratch, "project-"));
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text);
  }
  return open(root, Object.keys(files)[0]);
}

const inStates = (...keys) => keys.flatMap((key) => ["states", key]);

describe("recorded projects", () => {
  test("hotfix's eight findings each land on their own line", async () => {
    const file = ".smithers/workflows/hotfix.tsx";
    const { locator, exports, lineOf, outline } = await open("examples/release-desk", file);
    const places = {
      'smithersTaskId: "patch"': ["patching", "meta", "smithersTaskId"],
      "invoke: {": ["smokeTesting", "invoke", 0],
      "after: {": ["soaking", "after", "600000"],
      'actions: "pageOnCall"': ["soaking", "on", "ERROR_SPIKE", 0, "actions", 0],
      "entry: raise(": ["promoting", "entry", 0],
      "actions: sendTo(": ["promoting", "on", "PROMOTED", 0, "actions", 0],
      "entry: log(": ["shipped", "entry", 0],
      "entry: enqueueActions(": ["rolledBack", "entry", 0],
    };
    for (const [needle, path] of Object.entries(places)) {
      const { line, excerpt, ...rest } = locator.place(exports.hotfixMachine.provide({}), ["states", ...path]);
      expect({ line, ...rest }).toEqual({ file, line: lineOf(needle) });
      expect(excerpt.lines[line - excerpt.firstLine]).toContain(needle);
    }
    expect(outline.files.map(({ path }) => path)).toEqual([file]);
    expect(locator.callback(exports.hotfixMachine.implementations.actions.pageOnCall).line).toBe(lineOf("pageOnCall"));
    expect(locator.callback(createMachine)).toBeNull();
  });

  test("sources are found past a spread, through a constant and under a computed id", async () => {
    const ballot = await open("e2e/projects/moving-sources", ".smithers/workflows/ballot.tsx", { run: false });
    const lines = (count) => [0, 1, 2, 3].map((index) => ballot.locator.source("ballot", index, count).line);
    const [list, panel, vote, tallied] = ["events: [", "outputs.panel", "...voters", "  tallied,"].map((needle) =>
      ballot.lineOf("useSmithersMachine(ballot", needle),
    );
    expect(lines(4)).toEqual([panel, vote, vote, tallied]);
    expect(lines(undefined)).toEqual([panel, list, list, list]);
    expect(ballot.locator.source("minutes", 0).line).toBe(ballot.lineOf('id: "minutes", input'));

    const { locator, lineOf } = await open("e2e/projects/edge-cases", ".smithers/workflows/nested-hooks.tsx", {
      run: false,
    });
    expect(locator.source("cleanup-workshop", 0).line).toBe(lineOf("function Cleanup", "events:"));
    expect(locator.source("job", 0).line).toBe(lineOf("function Job", "events:"));
    expect(locator.source("unknown", 0).line).toBe(1);
  });
});

describe("look-alike and computed machines", () => {
  test("every lint case is told from the others, and a factory's argument is placed at its caller", async () => {
    const { locator, exports, lineOf } = await open("e2e/machines", "lint-cases.ts");
    for (const [name, machine] of Object.entries(exports)) {
      expect(locator.place(machine, ["id"]).line, name).toBe(lineOf(`export const ${name} `, `"${name}"`));
    }
    expect(locator.place(exports.emits, ["states", "a", "entry", 0]).line).toBe(lineOf("export const emits"));
    expect(locator.place(exports.emits, ["states", "b"]).line).toBe(lineOf("const withEntry"));
    expect(locator.place(exports.selfLoop, ["states", "a", "meta", "smithersTaskId"]).line).toBe(
      lineOf("const constantId"),
    );
    expect(locator.place(exports.initialAction, ["initial", "actions", 0]).line).toBe(lineOf('log("starting")'));
  });

  test("every state of every shape is placed on the line that makes it", async () => {
    const { locator, exports, lineOf } = await open("e2e/machines", "shapes.ts");
    for (const [name, machine] of Object.entries(exports)) {
      for (const { key, path } of stateNodes(machine.root).slice(1)) {
        const { line, excerpt } = locator.place(machine, inStates(...path));
        expect(line).toBeGreaterThanOrEqual(lineOf(`export const ${name} `));
        expect(excerpt.lines[line - excerpt.firstLine]).toContain(
          name === "threeLevels" ? `\`${key.slice(0, -1)}` : key,
        );
      }
    }
  });
});

describe("other styles", () => {
  test("constants and spreads are followed across files with awkward names", async () => {
    const { locator, exports, lineOf } = await project({
      "flow.ts": `import * as x from "xstate";
        import { common, table } from "./mes pièces/100% parts.ts";
        const KEY = "named";
        const prompt = \`
// node_modules/some/text.js
\`;
        export const machine = x.setup({}).createMachine({
          initial: "named",
          description: prompt,
          states: {
            ...common,
            [KEY]: table.idle,
            hidden: JSON.parse('{"on":{"GO":"named"}}'),
          },
        });`,
      "mes pièces/100% parts.ts": `export const common = {
          failed: {
            entry: ["first",
              "second"],
          },
        };
        export const table = { idle: {
          on: { GO: "failed" } } };`,
    });
    const place = (...path) => locator.place(exports.machine, ["states", ...path]);
    expect(place("failed", "entry", 1)).toMatchObject({ file: "mes pièces/100% parts.ts", line: 4 });
    expect(place("named", "on", "GO", 0, "target")).toMatchObject({ file: "mes pièces/100% parts.ts", line: 8 });
    expect(place("named")).toMatchObject({ file: "flow.ts", line: lineOf("[KEY]") });
    expect(place("hidden", "on", "GO", 0).line).toBe(lineOf("hidden:"));
    expect(locator.place(createMachine({ id: "stranger" }), ["id"])).toMatchObject({ file: "flow.ts", line: 1 });
  });

  test("a custom hook's sources are placed at its callers", async () => {
    const { locator, lineOf } = await project({
      "flow.ts": `import { useSmithersMachine as useFold } from "smithers-orchestrator/xstate";
        function useNamed({ id, sources }) { return useFold(null, { id, events: sources }); }
        export function Both(a, b) {
          useNamed({ id: "one", sources: [a.first] });
          useNamed({ id: "two", sources: [
            b.first,
            b.second] });
        }`,
    });
    expect(locator.source("one", 0).line).toBe(lineOf("a.first"));
    expect(locator.source("two", 1).line).toBe(lineOf("b.second"));
  });

  test("identical callbacks are told apart by where they are used", async () => {
    const machine = (id) => `export const ${id} = setup({ guards: {
        ok({ context }) { return context.ok; },
      } }).createMachine({ id: "${id}", initial: "a", states: {
        a: { entry: assign({ n: () => 1 }) },
        b: { entry: assign({ n: () => 1 }), always: { guard: "ok", target: "a" } },
      } });\n`;
    const { locator, exports, lineOf } = await project({
      "flow.ts": `import { assign, setup } from "xstate";\n${machine("one")}${machine("two")}`,
    });
    for (const [id, machine] of Object.entries(exports)) {
      const near = { machine, path: ["states", "b"] };
      expect(locator.callback(machine.implementations.guards.ok, near).line).toBe(lineOf(`const ${id}`, "ok("));
      expect(locator.callback(machine.config.states.b.entry.assignment.n, near).line).toBe(
        lineOf(`const ${id}`, "b: {"),
      );
    }
  });

  test("Solmyr definitions in one module are told apart", async () => {
    const lone = (name) => `export const ${name} = { description: "${name}", meta: { ai: true },
      on: { go: { target: "next" } } };\n`;
    const { locator, exports, lineOf } = await project({
      "flow.ts": `${lone("one")}${lone("two")}export const whole = { workflow: {
        guards: { bad: "1 +" },
        machine: { initial: "one", states: { one, next: { description: "Next." } } } } };`,
    });
    const lines = (name) => {
      const { fold, findings } = readDefinition(exports[name], name);
      return [...new Set(findings.map(({ place }) => locator.place(fold.machine, place).line))];
    };
    expect(lines("two")).toEqual([lineOf("const two", "go:")]);
    expect(lines("whole")).toEqual([lineOf("const one", "go:"), lineOf("bad:")]);
  });

  test("a definition that was imported from JSON is placed in that file", async () => {
    const { locator, exports } = await project({
      "flow.ts": `import { createMachine } from "xstate"; import config from "./m.json"; export default createMachine(config);`,
      "m.json": JSON.stringify({ initial: "a", states: { a: {} } }, null, 1),
    });
    expect(locator.place(exports.default, ["states", "a"])).toMatchObject({ file: "m.json", line: 4 });
  });
});

describe("JSON", () => {
  test("a config's parts are placed, and a long line is clipped", () => {
    const config = { initial: "a", states: { a: { description: "x".repeat(900), on: { GO: [{}, { target: "a" }] } } } };
    const text = JSON.stringify(config, null, 2).replaceAll("\n", "\r\n");
    const locator = new Locator(outlineOfJson(text, "m.json"), "m.json");
    const place = (...path) => locator.place(createMachine(config), ["states", "a", ...path]);
    expect(place("on", "GO", 1, "target").line).toBe(text.split("\n").findIndex((line) => line.includes("target")) + 1);
    expect(place("description").excerpt.lines[2]).toMatch(/^.{200}…$/);
  });
});

describe("header values", () => {
  const desk = readFileSync("e2e/machines/support-desk.solmyr.json", "utf8");

  test.each([
    ["whole", desk],
    ["cut short", desk.slice(0, desk.indexOf("-never-shown"))],
    ["spread over lines", JSON.stringify(JSON.parse(desk), null, 2)],
    ["repeated in a tool", desk.replace('"findOrder": null', '"findOrder": "() => get(`example-secret-never-shown`)"')],
    ["very long", desk.replace("Bearer ", `${"x".repeat(2e7)} `)],
    ["escaped", desk.replace("Bearer ", 'Bearer \\"\\u0041 ')],
  ])("are masked in JSON that is %s", (_name, text) => {
    const outline = outlineOfJson(text, "desk.json");
    expect(JSON.stringify(outline)).not.toContain("example-secret");
    expect(outline.files[0].text).toContain('"Authorization": "•••');
    expect(outline.files[0].text.split("\n")).toHaveLength(text.split("\n").length);
  });

  test("are masked in modules, behind constants and in dropped code", async () => {
    const { outline } = await project({
      "flow.ts": `const TOKEN = "secret-one";
        const shared: Record<string, string> = { "X-Key": 'secret-2' }
        const unused = { headers: { A: globalThis.flag ? "secret-3" : "secret-4" } };
        export default { server: { headers: { ...shared, B: \`Bearer \${TOKEN}\` }, domain: "kept.example" }, machine: {} };`,
    });
    expect(JSON.stringify(outline)).not.toContain("secret");
    expect(outline.files[0].text).toContain("kept.example");
  });
});
