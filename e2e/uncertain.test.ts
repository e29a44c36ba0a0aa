import { describe, expect, test } from "vitest";
import { foldback } from "./support/inspector.ts";
import { copyProject, editFile, RECORDED } from "./support/projects.ts";
import { projectOf } from "./support/signalled-project.ts";

const IMPORTS = `import { exec, execSync } from "node:child_process"; import fs from "node:fs";
  import * as absent from "not-installed"; import { createMachine } from "xstate";
  import { ClaudeCodeAgent, createSmithers } from "smithers-orchestrator";
  import { eventReceived, useSmithersMachine } from "smithers-orchestrator/xstate";
  import { createContext, useContext } from "react";`;

/** `top` declares `OK`, which a guard reads. `inRender` may use `props`, and `given` are the component's props. */
function workflow({ top = "const OK = true;", inRender = "", input = "{}", given = "", around = "Workflow" }) {
  return `${IMPORTS}
    ${top}
    const { Workflow, Task, smithers } = createSmithers({});
    const GO = [{ guard: () => OK, target: "yes" }, { target: "no" }];
    const m = createMachine({ id: "m", initial: "a", states: { a: { on: { GO } }, yes: {}, no: {} } });
    function Body(props) {
      const state = useSmithersMachine(m, { id: "m", input: ${input}, events: [eventReceived("GO", null, {}, () => ({ type: "GO" }))] });
      ${inRender}
      return null;
    }
    export default smithers(() => <${around}><Body ${given} /></${around.split(" ")[0]}>);`;
}

const EXEC = "child_process.execSync()";
const KEY = "process.env.API_KEY";

const GUESSED = {
  "global-clock": ["Date.now()", "const OK = globalThis.Date.now() > 5;"],
  "read-back": ["the file mark", 'fs.writeFileSync("mark", "x"); const OK = fs.existsSync("mark");'],
  "found-by-listing": [
    KEY,
    'const OK = !!process.env[Object.keys(process.env).find((name) => name.endsWith("I_KEY"))];',
  ],
  worktree: [
    "ctx.worktreePath()",
    { top: "const OK = true; const { useCtx } = createSmithers({});", input: '{ in: useCtx().worktreePath("t") }' },
  ],
  comparison: [EXEC, 'const OK = execSync("git branch").toString().trim() === "main";'],
  conversion: [EXEC, 'const OK = Number(execSync("nproc")) > 2;'],
  parse: [EXEC, 'const { OK } = JSON.parse(execSync("cat x"));'],
  helper: [
    EXEC,
    'const sh = (line) => execSync(line); function load() { return { a: !!sh("a") }; } const OK = load().a;',
  ],
  caught: [EXEC, 'function probe() { execSync("which x"); } let OK = false; try { probe(); OK = true; } catch {}'],
  "early-return": [EXEC, 'let OK = true; function init() { if (execSync("a")) return; OK = false; } init();'],
  "filled-in": [EXEC, 'const c = {}; function fill(into) { into.ok = !execSync("a"); } fill(c); const OK = c.ok;'],
  pushed: [
    EXEC,
    'const all = []; for (const line of ["a"]) if (execSync(line)) all.push(line); const OK = all.length > 0;',
  ],
  method: [EXEC, 'const c = { load() { this.ok = !execSync("a"); } }; c.load(); const OK = c.ok;'],
  instance: [EXEC, 'class C { load() { this.ok = !execSync("a"); } } const c = new C(); c.load(); const OK = c.ok;'],
  "method-with-result": [
    EXEC,
    'class C { load() { this.ok = !execSync("a"); return 1; } } const c = new C(); const n = c.load(); const OK = c.ok;',
  ],
  held: [EXEC, 'const c = {}; const all = { c }; all.c.ok = !execSync("a"); const OK = c.ok;'],
  listed: [EXEC, 'const c = {}; for (const each of [c]) each.ok = !execSync("a"); const OK = c.ok;'],
  visited: [
    EXEC,
    'const c = {}; function fill(into) { into.ok = !execSync("a"); } [c].forEach(fill); const OK = c.ok;',
  ],
  found: [EXEC, 'const all = [{}]; const one = all.find(Boolean); one.ok = !execSync("a"); const OK = all[0].ok;'],
  returned: [EXEC, 'const c = {}; const config = () => c; config().ok = !execSync("a"); const OK = c.ok;'],
  chosen: [EXEC, 'const c = {}; let one; one = c ?? {}; one.ok = !execSync("a"); const OK = c.ok;'],
  validated: [KEY, 'import { z } from "zod"; const OK = z.string().parse(process.env.API_KEY) === "a";'],
  "through-env": [EXEC, 'if (execSync("a")) process.env.MODE = "x"; const OK = process.env.MODE === "x";'],
  callback: ["child_process.exec()", 'let OK = false; exec("a", (error) => { OK = !error; });'],
  network: ["fetch()", 'const OK = (await fetch("https://example.invalid")).status === 200;'],
  file: ["the file outside", 'const OK = fs.existsSync("../outside");'],
  credential: [KEY, "const { API_KEY } = process.env; const OK = API_KEY ? true : false;"],
  clock: ["Date.now()", "const OK = Date.now() > 5;"],
  date: ["new Date()", "const OK = new Date().getDay() === 5;"],
  random: ["Math.random()", "const OK = Math.random() < 2;"],
  package: ["not-installed.FLAG", "const OK = absent.FLAG === 1;"],
  argv: ["process.argv", 'const OK = process.argv.includes("--fast");'],
  "in-render": [KEY, { input: "{ live: Boolean(process.env.API_KEY) }" }],
  prop: [EXEC, { input: "{ a: props.a }", given: 'a={execSync("a") === "b"}' }],
  provided: [
    EXEC,
    {
      top: "const OK = true; const Flag = createContext();",
      input: "{ a: useContext(Flag) }",
      around: 'Flag.Provider value={!execSync("a")}',
    },
  ],
};

const HARMLESS = {
  agent: "const OK = true; const agent = new ClaudeCodeAgent({ env: { ...process.env }, key: process.env.API_KEY });",
  client: "const OK = true; const client = process.env.API_KEY ? new absent.Client().connect() : undefined;",
  logging: 'function load() { console.log("at " + Date.now(), execSync("a")); return true; } const OK = load();',
  required: 'if (!process.env.API_KEY) throw new Error("no key"); const OK = !process.env.OTHER;',
  "beside-it": "const config = { key: process.env.API_KEY, at: Date.now(), ok: true }; const OK = config.ok;",
  "held-beside": 'const c = { ok: true }; const all = { c }; all.branch = execSync("a"); const OK = c.ok;',
  destructured: "const { API_KEY, OTHER } = process.env; const OK = !OTHER;",
  copied: "const all = { ...process.env }; const OK = !all.OTHER;",
  "shared-helper": "const twice = (n) => n * 2; const later = twice(Date.now()); const OK = twice(1) === 2;",
  written: 'fs.writeFileSync("log", String(Date.now())); const OK = fs.existsSync("package.json");',
  task: { inRender: 'return <Task id="t">{() => execSync("a")}</Task>;' },
  prompt: { inRender: 'return <Task id="t">{"on " + execSync("a").toString().trim() + Date.now()}</Task>;' },
  "other-prop": { input: "{ a: props.a }", given: 'a={1} branch={execSync("a") === "b"}' },
};

const fileOf = (parts) => workflow(typeof parts === "string" ? { top: parts } : parts);

async function reasonsByRun(cases) {
  const folder = projectOf(Object.fromEntries(cases.map(([name, parts]) => [`${name}.tsx`, fileOf(parts)])));
  const { json } = await foldback(folder, ["runs", "--json"], { API_KEY: "hunter2secret" });
  return Object.fromEntries(
    json.runs.map(({ id, machines }) => [id, machines.m?.value && (machines.m.uncertain ?? [])]),
  );
}

describe.concurrent("a state is uncertain", { timeout: 120_000 }, () => {
  test("where a guess could have reached it", async () => {
    const cases = Object.entries(GUESSED);
    const expected = cases.map(([name, [guess]]) => [name, [expect.stringContaining(`depend on ${guess},`)]]);
    expect(await reasonsByRun(cases.map(([name, [, parts]]) => [name, parts]))).toEqual(Object.fromEntries(expected));
  });

  test("and nowhere else", async () => {
    const cases = Object.entries(HARMLESS);
    expect(await reasonsByRun(cases)).toEqual(Object.fromEntries(cases.map(([name]) => [name, []])));
  });

  test("in every command that shows it", async () => {
    const source = fileOf(GUESSED.comparison[1]);
    const folder = projectOf({ "a.tsx": source, "b.tsx": source });
    const reasons = [`The state may depend on ${EXEC}, which a replay can't know.`];
    const shown = [
      [["state", "a"], ({ machines }) => machines.m.uncertain],
      [["trace", "a"], ({ machines }) => machines.m[1].uncertain],
      [["why", "a"], ({ uncertain }) => uncertain.m],
      [["diff", "a", "b"], ({ uncertain }) => uncertain.b.m],
      [["runs"], ({ runs }) => runs[0].machines.m.uncertain],
    ];
    for (const [args, pick] of shown) {
      expect(pick((await foldback(folder, [...args, "--json"])).json)).toEqual(reasons);
      expect((await foldback(folder, args)).stdout).toContain(`: ${reasons[0]}`);
    }
  });
});

describe.concurrent("frames", () => {
  const GUESS = 'import { execSync } from "node:child_process";\nconst OK = execSync("git branch") !== "none";';

  /** The recorded rollout, whose first transition now rests on a guess. `at` is a seq. */
  async function rolloutAt(at, edits = []) {
    const folder = copyProject("night-shift");
    const guarded = [
      ["const rolloutMachine", `${GUESS}\nconst rolloutMachine`],
      ['SOAKED: "ready"', 'SOAKED: { guard: () => OK, target: "ready" }'],
    ];
    for (const [from, to] of [...guarded, ...edits]) editFile(folder, ".smithers/workflows/rollout.tsx", from, to);
    const { json } = await foldback(folder, ["state", "signalled-not-resumed", "--at", String(at), "--json"]);
    const { value, uncertain = [] } = json.machines.rollout;
    return [value, ...uncertain];
  }
  const unconfirmed = expect.stringMatching(/^The state may depend on child_process/);

  test("confirm a state that alone mounts their tasks", async () => {
    expect(await rolloutAt(0)).toEqual(["ready"]);
  });

  test("confirm no context", async () => {
    expect(await rolloutAt(0, [['initial: "soaking",', 'initial: "soaking", context: { OK },']])).toEqual([
      "ready",
      expect.stringContaining("its context may depend on child_process"),
    ]);
  });

  test("confirm nothing after the last of them", async () => {
    expect(await rolloutAt(1)).toEqual(["live", unconfirmed]);
  });

  test("confirm nothing where another state mounts the same tasks", async () => {
    const alike = ['{state.matches("ready") &&', '{!state.matches("soaking") &&'];
    expect(await rolloutAt(0, [alike])).toEqual(["ready", unconfirmed]);
  });

  test("confirm nothing where the replay differs from them", async () => {
    expect(await rolloutAt(0, [['id="probe"', 'id="renamed"']])).toEqual(["ready", unconfirmed]);
  });
});

test.concurrent.for(RECORDED)("no run of %s is uncertain", async (name) => {
  const { json } = await foldback(copyProject(name), ["runs", "--json"], { ANTHROPIC_API_KEY: "hunter2secret" });
  const machines = json.runs.flatMap((run) => Object.values(run.machines));
  expect(machines).not.toEqual([]);
  expect(machines.filter(({ uncertain }) => uncertain)).toEqual([]);
});
