import { cpSync, existsSync, mkdirSync, rmSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, test } from "vitest";
import * as newest from "xstate";
import * as oldest from "xstate-5.19";
import { foldback } from "./support/inspector.ts";
import { copyProject, editFile, REPOSITORY, scratchProject, writeFiles } from "./support/projects.ts";
import { projectOf } from "./support/signalled-project.ts";

const SECRET = "hunter2secret";

const machine = (context, go = '"b"') =>
  `createMachine({ id: "m", context: ${context}, initial: "a", states: { a: { on: { GO: ${go} } }, b: {} } })`;

/** `top` starts on line 1. */
const machineFile = (top, context = "{}", go = undefined) =>
  `${top}\nimport { assign, createMachine } from "xstate";\nexport default ${machine(context, go)};`;

function workflowFile({ top = "", context = "{}", input = "{}", event = "{}", render = "" }) {
  return `${top}
    import { createSmithers } from "smithers-orchestrator";
    import { eventReceived, useSmithersMachine } from "smithers-orchestrator/xstate";
    import { createMachine } from "xstate";
    const { Workflow, smithers } = createSmithers({});
    const m = ${machine(context)};
    function Body() {
      const events = [eventReceived("GO", null, {}, () => ({ type: "GO", ...${event} }))];
      const state = useSmithersMachine(m, { id: "m", input: ${input}, events });
      ${render}
      return null;
    }
    export default smithers(() => <Workflow name="w"><Body /></Workflow>);`;
}

const packageOf = (name, code, manifest = {}) => ({
  [`node_modules/${name}/package.json`]: JSON.stringify({ name, main: "index.js", ...manifest }),
  [`node_modules/${name}/index.js`]: code,
});

const state = (folder, run, args = [], env = {}) => foldback(folder, ["state", run, "--json", ...args], env);

async function machineOf(...args) {
  const { json } = await state(...args);
  expect(json.error ?? json.stderr).toBeUndefined();
  return json.machines.m;
}

const contextOf = async (...args) => (await machineOf(...args)).context;
const errorOf = async (...args) => (await state(...args)).json.error;

describe.concurrent("libraries", () => {
  test("the project's own XState folds its machines", async () => {
    const config = (guard) => ({
      id: "m",
      initial: "a",
      states: { a: { on: { GO: { guard, target: "b" }, "*": "c" } }, b: {}, c: {} },
    });
    const [then, now] = [oldest, newest].map(({ createActor, createMachine }) => {
      const actor = createActor(createMachine(config(() => false))).start();
      actor.send({ type: "GO" });
      return actor.getSnapshot().value;
    });
    expect(then).not.toBe(now);
    const source = JSON.stringify(config("GUARD")).replace('"GUARD"', "() => false");
    const folder = projectOf({ "m.ts": `import * as X from "xstate"; export default X.createMachine(${source})` });
    expect((await machineOf(folder, "m")).value).toBe(now);
    cpSync(join(REPOSITORY, "node_modules/xstate-5.19"), join(folder, "node_modules/xstate"), {
      recursive: true,
      dereference: true,
    });
    expect((await machineOf(folder, "m")).value).toBe(then);
    editFile(folder, "node_modules/xstate/package.json", '"version": "5.19.0"', '"version": "4.38.3"');
    expect((await errorOf(folder, "m")).code).toBe("XSTATE_UNSUPPORTED");
  });

  test("a guard can call an installed package, also a linked one", async () => {
    const folder = projectOf({
      ...packageOf("parity", `module.exports = (n) => n % 2 === 1 && require("./data.json").odd;`),
      "node_modules/parity/data.json": '{ "odd": true }',
      "../shared/package.json": '{ "main": "index.ts" }',
      "../shared/index.ts": 'export { one } from "./one";',
      "../shared/one.ts": "export const one: number = 1;",
      "m.ts": machineFile(
        'import isOdd from "parity"; import { one } from "shared";',
        "{}",
        '{ guard: ({ event }) => isOdd(event.n * one), target: "b" }',
      ),
    });
    symlinkSync(join(folder, "../shared"), join(folder, "node_modules/shared"));
    const { json } = await foldback(folder, ["trace", "m", "--json"]);
    expect(json.machines.m.map(({ value }) => value)).toEqual(["a", "a", "b"]);
  });

  test("a package that throws at import, or won't compile, is inert and the others stay real", async () => {
    const top = `import "common"; import { x } from "module-like"; import Client from "@api/client"; import "native";
      import { two } from "sound"; const client = new Client();`;
    const folder = projectOf({
      ...packageOf("common", 'exports.x = 1; throw new Error("needs Node");'),
      ...packageOf("module-like", 'export const x = 1; throw new Error("needs Node");', { type: "module" }),
      ...packageOf("@api/client", 'export default class { constructor() { throw new Error("no key"); } }'),
      ...packageOf("native", 'import "./build/absent.js";'),
      ...packageOf("sound", "export const two = 2;"),
      "m.ts": machineFile(top, "{ two }"),
      "uses.ts": machineFile(top, "{ x }"),
    });
    expect(await contextOf(folder, "m")).toEqual({ two: 2 });
    expect(await errorOf(folder, "uses")).toMatchObject({ message: expect.stringContaining("module-like.x") });
  });

  test("barrels pass on every name of a stand-in, and hide no real one", async () => {
    const folder = projectOf({
      "lib/inner.ts": 'export * from "not-installed"; export * from "smthrs"; export * from "react";',
      "lib/index.ts": 'export * from "./inner"; export * from "@smthrs/xstate";',
      "lib/db.mjs": 'import Database from "absent-driver"; export const db = new Database().prepare("x");',
      "m.tsx": `/** @jsxImportSource smthrs */
        import * as kit from "./lib"; import { FutureAgent, useMemo } from "./lib"; import "./lib/db.mjs";
        import { createMachine } from "xstate";
        const agents = [new kit.LaterAgent(), new FutureAgent()];
        const m = ${machine("({ input }) => input")};
        function Body() {
          const stored = kit.useSyncExternalStore(() => () => {}, () => 2);
          kit.useSmithersMachine(m, { id: "m", input: useMemo(() => ({ stored }), []) });
          return <kit.FutureComponent />;
        }
        export default kit.createSmithers({}).smithers(() => <Body />);`,
    });
    expect(await contextOf(folder, "m")).toEqual({ stored: 2 });
  });
});

describe.concurrent("files and paths", () => {
  test("imports, paths and reads inside the project are answered, however it was saved", async () => {
    const top = `import data from "./lib/data.json"; import note from "./lib/note.txt";
      import prompt from "./lib/prompt.mdx" with { type: "text" }; import raw from "./lib/data.json?raw";
      import { here } from "./lib/déjà vu"; import old from "./lib/old.cjs";
      import fs from "node:fs"; import { readFile } from "fs/promises"; import * as path from "node:path";
      import { fileURLToPath } from "node:url";
      const later = await readFile(new URL("./lib/note.txt", import.meta.url), "utf8");
      const task = () => import("./lib/generated-later.ts");`;
    const context = `{ data, note, prompt, raw, here, old, later, cwd: process.cwd(), file: fileURLToPath(import.meta.url),
      read: fs.readFileSync(path.join(import.meta.dirname, "lib", "note.txt"), "utf8"),
      bun: await Bun.file("lib/note.txt").text(), absent: fs.existsSync("nothing"),
      listed: fs.readdirSync("lib", { recursive: true }).filter((name) => name.includes("deep")) }`;
    const saved = (text) => `\ufeff${text.replaceAll("\n", "\r\n")}`;
    const folder = projectOf(
      {
        "lib/data.json": saved('{ "limit": 3 }'),
        "lib/note.txt": "é",
        "lib/prompt.mdx": "# Hi",
        "lib/deep/file": "",
        "lib/déjà vu.ts": saved("export const here = __dirname;\n"),
        "lib/old.cjs": "module.exports = __filename;",
        "été 1.ts": saved(machineFile(top, context)),
        "late.ts": saved(machineFile('\n\nthrow new Error("too late");')),
      },
      join(scratchProject({}), "mon café #1"),
    );
    expect(await contextOf(folder, "été 1")).toEqual({
      ...{ data: { limit: 3 }, raw: '{ "limit": 3 }', prompt: "# Hi", note: "é", later: "é", read: "é", bun: "é" },
      ...{ cwd: folder, here: join(folder, "lib"), old: join(folder, "lib/old.cjs"), file: join(folder, "été 1.ts") },
      ...{ absent: false, listed: ["deep", "deep/file"] },
    });
    expect((await errorOf(folder, "late")).message).toMatch(/^late\.ts:3: .*too late/);
  });

  /** A project with secrets in it and beside it. */
  function guardedProject(files) {
    const folder = projectOf({
      ".env": `${SECRET} = 1`,
      "config/.env.local": SECRET,
      ".git/config": SECRET,
      "../package.json": "{}",
      "../outside.txt": SECRET,
      "../outside.ts": `export default "${SECRET}";`,
      "../node_modules/unused/notes.txt": SECRET,
      "tsconfig.json": JSON.stringify({ compilerOptions: { paths: { "up/*": ["../*"], env: ["./.env"] } } }),
      ...files,
    });
    symlinkSync(join(folder, "../outside.txt"), join(folder, "link.txt"));
    symlinkSync(join(folder, ".env"), join(folder, "settings.txt"));
    symlinkSync(dirname(folder), join(folder, "parent"));
    return folder;
  }
  const PRIVATE = [".env", "config/.env.local", ".git/config", "../outside.txt", "link.txt", "settings.txt"];

  test("a read of a private or outside file gives an inert value", async () => {
    const reads = [...PRIVATE, "parent/outside.txt"].map((path) => `fs.readFileSync("${path}", "utf8")`);
    const top = 'import fs from "node:fs";';
    const context = `{ kinds: [${reads}].map((read) => typeof read), listed: fs.readdirSync("config") }`;
    const folder = guardedProject({
      "m.ts": machineFile(top, context),
      "uses.ts": machineFile(top, `{ a: ${reads[0]} }`),
    });
    expect(await contextOf(folder, "m")).toEqual({ kinds: reads.map(() => "function"), listed: [] });
    expect(await errorOf(folder, "uses")).toMatchObject({ message: expect.stringContaining("the file .env") });
  });

  test("an import of one is refused, and nothing of it is quoted", async () => {
    const imports = [
      ...[...PRIVATE, "../node_modules/unused/notes.txt"].map((path) => `"./${path}" with { type: "text" }`),
      ...['"./.env"', '"../outside.ts"', '"./parent/outside.ts"', '"up/outside"', '"env" with { type: "text" }'],
    ];
    const files = imports.map((from, n) => [`m${n}.ts`, machineFile(`import text from ${from};`, "{ text }")]);
    const folder = guardedProject(Object.fromEntries(files));
    const { code, stdout, stderr } = await foldback(folder, ["lint", ...files.map(([name]) => name)]);
    expect(code).toBe(2);
    for (const [name] of files) expect(stderr).toMatch(new RegExp(`${name}:1: .* is outside the project or private`));
    expect(stdout + stderr).not.toContain(SECRET);
  });

  test("neither a tsconfig nor a source map brings one into a message or an excerpt", async () => {
    const map = { version: 3, sources: ["../.env"], names: [], mappings: "AAAA;AAAA;AAAA" };
    const timed = machineFile("", "{}", '"b"').replace("b: {}", 'b: { after: { 5: "a" } }');
    const folder = guardedProject({
      "lib/mapped.js": `${timed}\n//# sourceMappingURL=mapped.js.map`,
      "lib/mapped.js.map": JSON.stringify(map),
      "extending/tsconfig.json": '{ "extends": "../.env" }',
      "extending/m.ts": machineFile(""),
    });
    const { stdout, stderr } = await foldback(folder, ["lint", "--durable", "lib/mapped.js", "extending/m.ts"]);
    expect(stdout).toContain("lib/mapped.js:3: error");
    expect(stdout + stderr).not.toContain(SECRET);
  });
});

describe.concurrent("what is inert", () => {
  test("process.env is the shell's and --env's, but for credentials", async () => {
    const context = `{ shell: env.FROM_SHELL, both: Bun.env.BOTH, unset: env.NOT_SET ?? "default",
      kinds: ["API_KEY", "my_token", "DB_URL"].map((name) => typeof env[name]) }`;
    const folder = projectOf({
      "m.ts": machineFile("const { env } = process;", context),
      "uses.ts": machineFile("", '{ header: "Bearer " + process.env.API_KEY }'),
    });
    const env = { FROM_SHELL: "1", BOTH: "shell", API_KEY: SECRET, my_token: SECRET, DB_URL: `pg://me:${SECRET}@db/x` };
    const args = ["--env", "BOTH=a=b"];
    const kinds = Array(3).fill("function");
    expect(await contextOf(folder, "m", args, env)).toEqual({ shell: "1", both: "a=b", unset: "default", kinds });
    const { stdout } = await state(folder, "uses", [], env);
    expect(stdout).toContain("process.env.API_KEY");
    expect(stdout).not.toContain(SECRET);
  });

  test("a workflow that writes files and starts processes at import does neither", async () => {
    const top = `import fs from "node:fs"; import { writeFile } from "node:fs/promises"; import { join } from "path";
      import { execSync, spawn } from "node:child_process"; import { homedir } from "node:os";
      import { Database } from "bun:sqlite"; import { $ } from "bun";
      const made = join(process.cwd(), "made");
      fs.writeFileSync(made, ""); fs.mkdirSync(made); await writeFile(made, ""); await Bun.write(made, "");
      execSync("touch " + made); spawn("touch", [made]).on("exit", () => {}); await $\`touch \${made}\`;
      new Database(made).run("create table t (a)"); fs.rmSync(join(process.cwd(), "package.json"));
      const { version } = JSON.parse(execSync("node -p 1"));
      const { model } = JSON.parse(fs.readFileSync(join(homedir(), ".tool.json"), "utf8"));
      process.exit(1);`;
    const folder = projectOf({ "m.tsx": workflowFile({ top }) });
    expect((await machineOf(folder, "m")).value).toBe("b");
    expect([existsSync(join(folder, "made")), existsSync(join(folder, "package.json"))]).toEqual([false, true]);
  });

  const top = 'import { execSync } from "node:child_process"; const head = execSync("git rev-parse HEAD");';
  test.for([
    ["input", workflowFile({ top, input: "{ head }" })],
    ["an event", workflowFile({ top, event: "{ head }" })],
    ["context", workflowFile({ top, context: "{ deep: [{ head }] }" })],
    ["a guard", machineFile(top, "{}", '{ guard: () => head.includes("a"), target: "b" }')],
    ["an assigner", machineFile(top, "{}", "{ actions: assign({ n: () => head + 1 }) }")],
  ])("an inert value in %s is a named error", async ([, source]) => {
    const error = await errorOf(projectOf({ "m.tsx": source }), "m");
    expect(error?.message).toMatch(/child_process\.execSync\(\).* is inert in a replay/);
  });
});

describe.concurrent("broken workflows", () => {
  test("each is named with its file and line, and takes no other down", async () => {
    const folder = projectOf({
      "gone.ts": "",
      "syntax.ts": machineFile('import "./lib/syntax";'),
      "lib/syntax.ts": "\nconst = 1;",
      "throws.ts": machineFile('import { check } from "./lib/check"; check();'),
      "lib/check.ts": 'export function check() {\n\n  throw new Error("not ready");\n}',
      "lacks.ts": machineFile('\nimport "./lib/absent";'),
      "sound.tsx": workflowFile({}),
    });
    rmSync(join(folder, "gone.ts"));
    const causes = {
      gone: "gone.ts is missing",
      syntax: "lib/syntax.ts:2: ",
      throws: "lib/check.ts:3: the import failed: not ready",
      lacks: `lacks.ts:2: can't find "./lib/absent"`,
    };
    for (const [run, cause] of Object.entries(causes)) {
      const { code, stderr, json } = await foldback(folder, ["trace", run, "--json"]);
      expect([code, stderr, json.rows.length]).toEqual([2, expect.stringContaining(cause), 2]);
    }
    const { runs } = (await foldback(folder, ["runs", "--json"])).json;
    expect(runs.filter(({ machines }) => machines.m?.value === "b").map(({ id }) => id)).toEqual(["sound"]);
    expect(runs).toHaveLength(5);
  });

  test("an endless loop at import is blamed on its own file", async () => {
    const folder = projectOf({
      "spins.ts": machineFile("await new Promise((resolve) => setTimeout(resolve, 5)); for (;;);"),
      "sound.ts": machineFile("await new Promise((resolve) => setTimeout(resolve, 5));"),
    });
    const [linted, listed] = await Promise.all([
      foldback(folder, ["lint", "--json"]),
      foldback(folder, ["runs", "--json"]),
    ]);
    expect(linted.stderr).toMatch(/^foldback: Importing spins\.ts did not end.*\n$/);
    const values = Object.fromEntries(listed.json.runs.map(({ id, machines }) => [id, machines.m?.value]));
    expect(values).toEqual({ spins: undefined, sound: "b" });
  });

  test("an endless loop in a render leaves the earlier rows, and other runs", async () => {
    const folder = projectOf({
      "spins.tsx": workflowFile({ render: 'while (state.matches("b"));' }),
      "sound.tsx": workflowFile({}),
    });
    const [traced, listed] = await Promise.all([
      foldback(folder, ["trace", "spins", "--json"]),
      foldback(folder, ["runs", "--json"]),
    ]);
    expect(traced.json.error).toMatchObject({ code: "WORKFLOW_NEVER_ENDS", seq: 0 });
    expect(traced.json.machines.m[0].value).toBe("a");
    const attention = Object.fromEntries(listed.json.runs.map(({ id, attention }) => [id, attention]));
    expect(attention).toEqual({ spins: "workflow-failed", sound: null });
  });
});

describe.concurrent("the bundle cache", () => {
  async function expectAfterEach(folder, steps) {
    for (const [files, n] of steps) {
      writeFiles(folder, files);
      expect(await contextOf(folder, "m"), Object.keys(files).join()).toEqual({ n });
    }
  }
  const using = (from) => machineFile(`import { n } from "${from}";`, '{ n: typeof n === "number" ? n : "inert" }');
  const exporting = (n) => `export const n = ${n};`;

  test("follows edits to files and to a tsconfig", async () => {
    const paths = (folder) => `{ "compilerOptions": { "paths": { "~/*": ["./${folder}/*"] } } }`;
    const folder = projectOf({ "m.ts": using("~/n"), "tsconfig.json": '{ "extends": "./base" }' });
    await expectAfterEach(folder, [
      [{ "base.json": paths("one"), "two/n.ts": exporting(4) }, "inert"],
      [{ "one/n/index.ts": exporting(1) }, 1],
      [{ "one/n/index.ts": exporting(2) }, 2],
      [{ "one/n.ts": exporting(3) }, 3],
      [{ "base.json": paths("two") }, 4],
    ]);
  });

  test("follows packages as they are installed and patched", async () => {
    const folder = projectOf({ "m.ts": using("@scope/n") });
    mkdirSync(join(folder, "node_modules/@scope"), { recursive: true });
    const hoisted = Object.entries(packageOf("@scope/n", exporting(1))).map(([name, text]) => [`../${name}`, text]);
    await expectAfterEach(folder, [
      [{}, "inert"],
      [Object.fromEntries(hoisted), 1],
      [packageOf("@scope/n", exporting(2)), 2],
      [{ "node_modules/@scope/n/index.js": exporting(3) }, 3],
    ]);
  });
});

describe.concurrent("workflows in other styles", () => {
  test("raise no false alarm", async () => {
    const folder = copyProject("styles");
    expect((await foldback(folder, ["lint", "--json"])).json.findings).toEqual([]);
    const { runs } = (await foldback(folder, ["runs", "--json"])).json;
    expect(runs.filter(({ attention }) => attention !== null)).toEqual([]);
    const checked = (await foldback(folder, ["check", "--json"])).json.runs;
    expect(checked.map(({ verdict }) => verdict)).toEqual(runs.map(() => "matches"));
  });

  test("differ where an edit changes what they mount", async () => {
    const folder = copyProject("styles");
    editFile(folder, ".smithers/hooks/use-order.tsx", "> input.vetAbove", "> 2 * input.vetAbove");
    editFile(folder, ".smithers/workflows/fleet.tsx", 'counterTo("quorum", 2)', 'counterTo("quorum", 0)');
    editFile(folder, ".smithers/workflows/leg.tsx", 'counterTo("laps", 2)', 'counterTo("laps", 1)');
    const { code, json } = await foldback(folder, ["check", "--json"]);
    const differing = json.runs.filter(({ verdict }) => verdict === "differs").map(({ run }) => run);
    expect([code, ...differing.sort()]).toEqual([1, "fleet", "order-shipped", "relay:child:first-leg:0"]);
  });

  test("a source that stops selecting a row takes back that row's event", async () => {
    const source = workflowFile({ top: 'const name = (ctx) => (ctx.signalRows("GO").length < 2 ? "GO" : "OTHER");' })
      .replace("{ Workflow, smithers }", "{ Workflow, smithers, useCtx }")
      .replace('eventReceived("GO"', "eventReceived(name(useCtx())");
    const { json } = await foldback(projectOf({ "m.tsx": source }), ["trace", "m", "--json"]);
    expect(json.machines.m.map(({ value }) => value)).toEqual(["a", "b", "a"]);
  });

  test("a run parked at the start of a loop's round waits for that round's approval", async () => {
    const { json } = await foldback(copyProject("styles"), ["why", "polish-second-round", "--json"]);
    expect(json.findings).toMatchObject([{ kind: "waiting", command: expect.stringContaining("--node read-1") }]);
  });
});
