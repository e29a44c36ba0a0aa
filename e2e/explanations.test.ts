import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { openStore } from "../server/library/store.ts";
import { foldback } from "./support/inspector.ts";
import {
  copyProject,
  editFile,
  expectedOf,
  machineFile,
  RECORDED,
  scratchProject,
  writeFiles,
} from "./support/projects.ts";
import { projectOf } from "./support/signalled-project.ts";
import { smithersWriter } from "./support/smithers-writer.ts";

const RELEASE = ".smithers/workflows/release.tsx";
const demo = copyProject("release-desk");
const edges = copyProject("edge-cases");

const traceOf = async (project, run, machine) =>
  (await foldback(project, ["trace", run, "--json"])).json.machines[machine].slice(1);
const findingsOf = async (project, run) => (await foldback(project, ["why", run, "--json"])).json.findings;
const kindsOf = async (project, run) => (await findingsOf(project, run)).map(({ kind }) => kind);

/** The words that a shell would hand to each `smithers` in the command. */
function wordsOf(command) {
  const script = `smithers() { node -p 'JSON.stringify(process.argv.slice(1))' -- "$@"; }; ${command}`;
  return execFileSync("bash", ["-c", script], { encoding: "utf8" }).trim().split("\n").map(JSON.parse);
}

describe("fates", () => {
  test.each([
    ["early-sign-off", 1, "ignored", /handles SIGN_OFF\. preparing\.notes\.inReview does, and was entered at row 4/],
    ["malformed-revise", 5, "invalid", /feedback/],
    ["revision-limit", 7, "blocked", /hasRevisionsLeft said no \(context\.revision = 1, context\.maxRevisions = 1\)/],
    ["late-signals", 9, "late", /finished at row 8/],
    ["late-signals", 10, "late", /finished at row 8/],
  ])("%s row %i is %s", async (run, seq, fate, explanation) => {
    expect((await traceOf(demo, run, "release"))[seq]).toMatchObject({
      seq,
      fate,
      explanation: expect.stringMatching(explanation),
    });
  });

  test("a row is moved or updated exactly where the recording's state changes", async () => {
    const states = expectedOf("release-desk")["three-revisions"].machines.release;
    const changed = (index, part) => JSON.stringify(states[index][part]) !== JSON.stringify(states[index + 1][part]);
    (await traceOf(demo, "three-revisions", "release")).forEach(({ fate }, index) => {
      expect(fate === "moved").toBe(changed(index, "value"));
      expect(fate === "updated").toBe(!changed(index, "value") && changed(index, "context"));
    });
  });

  test("an unread row names the nearest miss", async () => {
    expect((await traceOf(edges, "signals", "player"))[1]).toMatchObject({
      fate: "unread",
      explanation: expect.stringMatching(/kitchen.*garage/),
    });
    const project = copyProject("release-desk");
    smithersWriter(project).signal("awaiting-review", 7, "sign-off", {});
    expect((await traceOf(project, "awaiting-review", "release"))[7].explanation).toMatch(
      /wants the name SIGN_OFF, and this is sign-off/,
    );
  });

  test("a row that its mapper drops is skipped", async () => {
    const project = copyProject("release-desk");
    editFile(project, RELEASE, '({ type: "REVISE", feedback })', "null");
    expect((await traceOf(project, "launch", "release"))[5]).toMatchObject({
      fate: "skipped",
      explanation: expect.stringContaining("eventReceived(REVISE)"),
    });
  });
});

describe("why", () => {
  test("only the runs that are stuck, broken or not resumed need attention", async () => {
    const flagged = {};
    for (const name of RECORDED.slice(0, 3)) {
      const { runs } = (await foldback(copyProject(name), ["runs", "--json"])).json;
      for (const { id, label, attention } of runs) if (attention) flagged[label ?? id] = attention;
    }
    expect(flagged).toEqual({
      "backport-failed": "task-failed",
      "backport-killed": "orphaned",
      "backport-out-of-quota": "out-of-quota",
      "backport-overdue": "overdue",
      "translate-stalled": "stranded",
      "early-sign-off": "missed-event",
      "hotfix-lint-failure": "lint-failed",
      "guard-throws": "fold-failed",
      "mapper-throws": "fold-failed",
      "rewound-not-resumed": "not-resumed",
      "never-resumed": "not-resumed",
      "override-never-resumed": "not-resumed",
      "reset-node-never-resumed": "not-resumed",
      "shapes-never-resumed": "not-resumed",
    });
  });

  test("names the reused task, the missed row, and the line that threw", async () => {
    expect(await findingsOf(demo, "translate-stalled")).toMatchObject([
      { kind: "stranded", machine: "translate", message: expect.stringContaining("the task translate was reused") },
      { kind: "task-id-reused", seq: 0 },
    ]);
    expect(await findingsOf(demo, "early-sign-off")).toMatchObject([
      { kind: "missed-event", seq: 1 },
      { kind: "waiting" },
    ]);
    expect(await findingsOf(edges, "guard-throws")).toMatchObject([
      {
        kind: "fold-failed",
        seq: 1,
        message: expect.stringContaining('"tooHot"'),
        file: ".smithers/workflows/throwing.tsx",
        line: 14,
      },
    ]);
  });

  test("knows a fork or a rewind that nobody resumed, whatever its status", async () => {
    for (const run of ["never-resumed", "rewound-not-resumed"])
      expect(await kindsOf(demo, run)).toEqual(["not-resumed", "waiting"]);
    expect(await kindsOf(demo, "rewound")).toEqual(["final"]);
  });

  test("suggests commands that a shell reads as meant, with a placeholder for what only a person knows", async () => {
    const project = copyProject("release-desk");
    const id = `it's "$(touch pwned)" \`x\`\n\u001b`;
    const writer = smithersWriter(project);
    writer.addRun(id, "awaiting-review");
    for (const table of ["_smithers_output_provenance", "_smithers_signals", "research", "gate", "draft", '"check"']) {
      writer.db.prepare(`update ${table} set run_id = ? where run_id = 'awaiting-review'`).run(id);
    }
    const [{ command, template, awaits }] = await findingsOf(project, id);
    expect(awaits.map(({ event }) => event)).toEqual(["REVISE", "SIGN_OFF", "REVIEW_TIMEOUT"]);
    expect(command).toBeUndefined();
    const [signal, resume] = wordsOf(template.replace("<reviewer>", "Kim"));
    expect(signal.slice(0, 4)).toEqual(["signal", id, "SIGN_OFF", "--data"]);
    expect(resume).toEqual(["up", RELEASE, "--run-id", id, "--resume", "true"]);
    writer.signal(id, 7, "SIGN_OFF", JSON.parse(signal[4]));
    expect((await traceOf(project, id, "release"))[7].fate).toBe("moved");
    const [approval] = await findingsOf(demo, "awaiting-approval");
    expect(wordsOf(approval.command)[0]).toEqual(["approve", "awaiting-approval", "--node", "gate-1"]);
  });
});

describe("check", () => {
  test.each([
    [
      "context.revision < context.maxRevisions",
      "context.revision <= context.maxRevisions",
      ({ machines }) => machines.release?.at(-1).context.maxRevisions === 1,
    ],
    [
      "context.revision < context.maxRevisions",
      "context.revision < 1",
      ({ machines }) => machines.release?.at(-1).context.revision > 1,
    ],
    ['context.channel === "stable"', "true", ({ machines }) => machines.release?.at(-1).context.links.length === 2],
  ])("finds exactly the runs that %s → %s affects", async (from, to, affected) => {
    const project = copyProject("release-desk");
    editFile(project, RELEASE, from, to);
    const expected = Object.entries(expectedOf("release-desk")).filter(([, run]) => affected(run));
    const { code, json } = await foldback(project, ["check", "--json"]);
    const differing = json.runs.filter(({ verdict }) => verdict === "differs");
    expect(differing.map(({ run }) => run).sort()).toEqual(expected.map(([id]) => id).sort());
    expect(differing[0]).toMatchObject({
      frame: expect.any(Number),
      message: expect.stringContaining("has changed since the run"),
    });
    expect(code).toBe(1);
  });
});

describe("callbacks that break the fold's rules", () => {
  const project = scratchProject({
    "shapes.ts": machineFile("shapes.ts"),
    "loops.ts": `import { assign, createMachine } from "xstate";
      export const loops = createMachine({ id: "loops", context: { n: 0 }, on: {
        ADD: { actions: assign({ n: ({ context }) => context.n + 1 }) },
        HANG: { guard: () => { for (;;); } } } });`,
  });

  async function runOf(file, machine, types) {
    writeFiles(project, { [`${machine}.json`]: JSON.stringify(types.map((type) => ({ type }))) });
    const { run } = (
      await foldback(project, ["import", `${machine}.json`, "--workflow", file, "--machine", machine, "--json"])
    ).json;
    return { run, trace: (await foldback(project, ["trace", run, "--json"])).json };
  }

  test("one that mutates is named, and the past stays as it was", async () => {
    const { run, trace } = await runOf("shapes.ts", "mutates", ["ADD", "ADD", "ADD"]);
    expect(trace.machines.mutates.map(({ context }) => context.items)).toEqual([[], [1], [1, 1], [1, 1, 1]]);
    expect((await findingsOf(project, run))[0]).toMatchObject({
      code: "FOLD_MUTATES_INPUT",
      seq: 0,
      message: expect.stringContaining("context.items"),
      file: "shapes.ts",
    });
  });

  test("one that changes an instance with private fields is named, and each state is a live actor's", async () => {
    writeFiles(project, {
      "cart.ts": `import { assign, createMachine } from "xstate";
        class Cart { #items = []; add() { this.#items.push(1); return this; } get size() { return this.#items.length; } }
        const put = assign(({ context }) => ({ size: context.cart.add().size }));
        export const cart = createMachine({ id: "cart", context: () => ({ cart: new Cart(), size: 0 }), on: { ADD: { actions: "put" } } }, { actions: { put } });`,
    });
    const { run, trace } = await runOf("cart.ts", "cart", ["ADD", "ADD", "ADD"]);
    expect(trace.machines.cart.map(({ context }) => context.size)).toEqual([0, 1, 2, 3]);
    const [finding] = await findingsOf(project, run);
    expect(finding).toMatchObject({ code: "FOLD_MUTATES_INPUT", seq: 0, file: "cart.ts", line: 3 });
    expect(finding.message).toMatch(/assigner "put".*context\.cart/);
  });

  test.each([
    ["mapper", "null", "({ items }) => ({ type: 'SET', last: items.pop() })"],
    ["schema", "z.any().transform(({ items }) => items.pop())", "(last) => ({ type: 'SET', last })"],
  ])("a %s that changes its payload is named, and the row stays as it was", async (role, schema, map) => {
    writeFiles(project, {
      [`${role}.ts`]: `import { assign, createMachine } from "xstate"; import { z } from "zod";
        import { defineFold, eventReceived } from "foldback/xstate";
        const machine = createMachine({ on: { SET: { actions: assign({ last: ({ event }) => event.last }) } } });
        export const fold = defineFold(machine, { id: "m", events: [eventReceived("batch", ${schema}, {}, ${map})] });`,
    });
    const store = openStore(join(project, ".foldback/foldback.db"));
    store.createRun({ id: role, workflow: `${role}.ts` }).signal("batch", { items: ["a", "b"] });
    store.close();
    const run = role;
    const { rows, machines } = (await foldback(project, ["trace", run, "--json"])).json;
    expect([rows[0].payload.items, machines.m[1].context]).toEqual([["a", "b"], { last: "b" }]);
    const [finding] = await findingsOf(project, run);
    expect(finding).toMatchObject({ code: "FOLD_MUTATES_INPUT", seq: 0, line: 4 });
    expect(finding.message).toContain(`The ${role} mutates its input: it changes payload.items[1]`);
  });

  test("one that reads the clock is named", async () => {
    const { run } = await runOf("shapes.ts", "readsClock", ["OTHER", "STAMP"]);
    expect((await findingsOf(project, run))[0]).toMatchObject({
      code: "FOLD_NOT_DETERMINISTIC",
      seq: 1,
      message: expect.stringContaining("Date.now()"),
    });
  });

  test("a context initializer that throws is named", async () => {
    const { trace } = await runOf("shapes.ts", "failsToStart", ["GO"]);
    expect(trace.error).toMatchObject({
      code: "XSTATE_FOLD_FAILED",
      seq: -1,
      message: expect.stringContaining("no input"),
    });
  });

  test.each([
    ["shapes.ts", "spins", ["OTHER", "GO", "OTHER"], /cycle/],
    ["loops.ts", "loops", ["ADD", "HANG", "ADD"], /the guard.*did not return/],
  ])("%s %s never ends, and keeps its states up to there", async (file, machine, types, message) => {
    const { trace } = await runOf(file, machine, types);
    expect(trace.error).toMatchObject({ code: "FOLD_NEVER_ENDS", seq: 1, message: expect.stringMatching(message) });
    expect(trace.machines[machine].map(({ seq }) => seq)).toEqual([-1, 0]);
  });

  test("values that JSON can't hold print and diff", async () => {
    const { run, trace } = await runOf("shapes.ts", "oddValues", ["ADD", "TIE", "BLOAT"]);
    const { blob, ...rest } = trace.machines.oddValues.at(-1).context;
    expect(blob).toHaveLength(5_000_000);
    expect(rest).toEqual({
      seen: { $set: [0] },
      byName: { $map: [["a", { n: 1 }]] },
      big: { $bigint: String(2n ** 70n) },
      when: "1970-01-01T00:00:00.000Z",
      ratio: { $number: "NaN" },
      loop: { self: { $cycle: "$.loop" }, call: { $function: "call" } },
    });
    const { stdout } = await foldback(project, ["state", run]);
    for (const text of ["Set {0}", "Map {a: {n: 1}}", `${2n ** 70n}n`, "undefined", "NaN", "5,000,000 characters"])
      expect(stdout).toContain(text);
    const other = await runOf("shapes.ts", "oddValues", ["ADD", "ADD"]);
    const { context } = (await foldback(project, ["diff", run, other.run, "--json"])).json.machines.oddValues;
    expect(context.map(({ path }) => path)).toEqual(["seen[1]", "big", "loop", "blob"]);
  });
});

test("a guard is quoted with its author's names and numbers, whatever the bundler made of them", async () => {
  // XState and zod have these names too.
  const guard = 'context.n > 10000 && event.tag !== undefined && array.length < not && event.tag !== "1e4 void 0"';
  const project = projectOf({
    "gate.ts": `import { createMachine } from "xstate";
      const not = 2, array = [1];
      export const gate = createMachine({ id: "gate", context: { n: 0 }, on: { GO: { guard: ({ context, event }) => ${guard} } } });`,
  });
  expect((await traceOf(project, "gate", "gate"))[0].explanation).toContain(guard);
});

test("a guard's regular expression is quoted as it is", async () => {
  const guard = "/[1e3]/.test(event.tag) && context.n / 1000 > context.n / 2";
  const project = projectOf({
    "gate.ts": `import { createMachine } from "xstate";
      export const gate = createMachine({ id: "gate", context: { n: 0 }, on: { GO: { guard: ({ context, event }) => ${guard} } } });`,
  });
  expect((await traceOf(project, "gate", "gate"))[0].explanation).toContain(guard);
});
