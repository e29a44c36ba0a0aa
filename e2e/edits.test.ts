// `foldback check` after edits to projects that real Smithers recorded, and to a recorded program.
// biome-ignore-all lint/suspicious/noTemplateCurlyInString: the strings are edits to source code
import { appendFileSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import Database from "better-sqlite3";
import { describe, expect, test } from "vitest";
import { foldback } from "./support/inspector.ts";
import { copyProject, editFile, REPOSITORY, scratchProject } from "./support/projects.ts";

const WORKFLOWS = ".smithers/workflows";

function edited(project, workflow, ...edits) {
  const folder = copyProject(project);
  for (const [from, to] of edits) editFile(folder, `${WORKFLOWS}/${workflow}.tsx`, from, to);
  return folder;
}

async function checked(folder, ...runs) {
  const { code, json } = await foldback(folder, ["check", ...runs, "--json"]);
  const differing = json.runs.filter(({ verdict }) => verdict === "differs");
  return { code, runs: json.runs, differing, reworded: json.runs.filter(({ prompts }) => prompts.length > 0) };
}

test.each(["release-desk", "edge-cases", "blockers", "rounds"])(
  "a comment changes nothing in %s, but that no run resumes",
  async (project) => {
    const folder = copyProject(project);
    for (const name of readdirSync(join(folder, WORKFLOWS)))
      appendFileSync(join(folder, WORKFLOWS, name), "\n// So.\n");
    const { code, runs, differing, reworded } = await checked(folder);
    expect({ code, differing, reworded }).toEqual({ code: 0, differing: [], reworded: [] });
    expect(new Set(runs.map(({ resumable }) => resumable ?? false))).toEqual(new Set([false]));
  },
);

test("a parked run of unedited code resumes, unless the project has moved", async () => {
  const folder = copyProject("blockers");
  expect((await checked(folder, "signalled")).runs).toMatchObject([{ resumable: true, basis: { openTasks: 1 } }]);
  mkdirSync(join(folder, ".smithers/executions"));
  expect((await checked(folder, "signalled")).runs).toMatchObject([{ resumable: false }]);
});

test("a schema that now rejects a stored signal differs at that row", async () => {
  const folder = edited("blockers", "essay", ["{ wish: z.string() }", "{ wish: z.string(), by: z.string() }"]);
  expect(await checked(folder, "signalled")).toMatchObject({ code: 1, differing: [{ seq: 1, resumable: false }] });
});

test.each([
  ["blockers", "trip", 'event="visa-issued"', 'event="visa"', "in today's code it waits for the signal visa."],
  ["blockers", "trip", '<Timer id="sale"', '<WaitForEvent event="sale" id="sale"', "In the run sale waits for a timer"],
  ["release-desk", "backport", "maxIterations={3}", "maxIterations={1}", "today's loop stops after 1 round"],
  ["release-desk", "backport", "verdict?.accepted === true", "verdict !== undefined", "today's loop ends before it"],
  ["release-desk", "backport", "verdict?.accepted === true", "verdict?.ok === true", "and today's goes on"],
  ["release-desk", "backport", '<Task id="plan"', '<Task skipIf id="plan"', "today's code skips that task"],
  ["release-desk", "backport", "output={outputs.pushed}", "output={outputs.plan}", "write to plan, and not to pushed"],
])("in %s, %s: %s to %s differs", async (project, workflow, from, to, message) => {
  const { differing } = await checked(edited(project, workflow, [from, to]));
  expect(differing.map((run) => run.message)).toContainEqual(expect.stringContaining(message));
});

test.each([
  [
    "blockers",
    "essay",
    'onTimeout="continue"',
    'onTimeout="skip"',
    /verdict-\d has onTimeout="continue", .* "skip"/,
    ["cites", "missed", "reading", "timed-out"],
  ],
  [
    "blockers",
    "budget",
    "onDeny={onDeny}",
    'onDeny="continue"',
    /grant has onDeny="(fail|skip)", .* "continue"/,
    ["denied"],
  ],
  [
    "release-desk",
    "release",
    'onTimeout="continue"',
    "",
    /has onTimeout="continue", .* "fail"/,
    ["awaiting-review", "early-sign-off", "review-timeout"],
  ],
  [
    "release-desk",
    "release",
    'onDeny="continue"',
    "",
    /has onDeny="continue", .* "fail"/,
    ["360b0899-e7da-405d-b7e1-50ce158a0499", "awaiting-approval", "three-revisions"],
  ],
])(
  "in %s, %s: an edit of %s differs where it came into play, or may",
  async (project, workflow, from, to, text, runs) => {
    const { differing } = await checked(edited(project, workflow, [from, to]));
    expect(differing.map(({ run }) => run).sort()).toEqual(runs);
    for (const { message } of differing) expect(message).toMatch(text);
  },
);

test("tasks that change places differ in a sequence, and not side by side", async () => {
  const plan = /<Task id="plan".*?<\/Task>/s;
  const folder = copyProject("release-desk");
  const backport = `${WORKFLOWS}/backport.tsx`;
  editFile(folder, backport, "{branches.map((branch) => (", "{branches.toReversed().map((branch) => (");
  expect((await checked(folder)).differing).toEqual([]);
  const [task] = readFileSync(join(folder, backport), "utf8").match(plan);
  editFile(folder, backport, task, "");
  editFile(folder, backport, "</Loop>", `</Loop>${task}`);
  expect((await checked(folder)).differing[0].message).toContain("the run had plan before review");
});

test("a fork that was never resumed differs with the past that it took over", async () => {
  const forks = async (folder) => (await checked(folder)).runs.filter(({ unseen }) => /never resumed/.test(unseen[0]));
  expect(await forks(copyProject("release-desk"))).toMatchObject([{ verdict: "matches", resumable: true }]);
  const renamed = edited("release-desk", "release", ["id={`research-", "id={`study-"]);
  expect(await forks(renamed)).toMatchObject([{ verdict: "differs", seq: -1, resumable: false }]);
});

describe("a prompt", () => {
  const FEEDBACK = 'feedback.join(" ") || "none"';

  test("that is reworded is listed, and passes", async () => {
    const folder = edited("release-desk", "release", ["Write the release notes", "Draft the release notes"]);
    const { code, stdout } = await foldback(folder, ["check", "revision-limit"]);
    expect(code).toBe(0);
    expect(stdout).toMatch(/The prompt of draft-r0.*:\n +- Write the release notes.*\n +\+ Draft the release notes/);
    expect(stdout).toContain("prompts change in 1 run");
  });

  test("that has lost a value differs, and an export has none of its words", async () => {
    const folder = edited("release-desk", "release", [FEEDBACK, 'feedback.length ? feedback[0].text : "none"']);
    const { code, differing } = await checked(folder, "revision-limit");
    expect(code).toBe(1);
    expect(differing[0].prompts[0]).toBe("draft-r1");
    expect(differing[0].promptChanges[0].after).toMatch(/Feedback: undefined$/);
    await foldback(folder, ["export", "revision-limit", "--format", "html", "--out", "run.html"]);
    const page = readFileSync(join(folder, "run.html"), "utf8");
    expect(page).toContain('"promptChanges":[]');
    expect(page).not.toContain("Feedback: undefined");
  });

  test("that differs while the code's hashes are the run's, as with a data file, is listed", async () => {
    const folder = copyProject("release-desk");
    const database = new Database(join(folder, "smithers.db"));
    database.exec("update _smithers_attempts set meta_json = replace(meta_json, 'Run one release', 'Run a release')");
    database.close();
    expect((await checked(folder, "happy-path")).runs).toMatchObject([
      {
        verdict: "matches",
        prompts: ["check-tests", "check-licenses"],
        unseen: [expect.stringContaining("data file")],
      },
    ]);
  });

  test("of an approval is its title and summary", async () => {
    const folder = edited("release-desk", "release", ["the risk as ${risk}", "the risk as ${state.context.risc}"]);
    const { differing } = await checked(folder, "revision-limit");
    expect(differing).toMatchObject([{ seq: 0, prompts: ["gate-1"], message: expect.stringContaining("undefined") }]);
  });

  test.each([
    ["Date.now()", "the clock or random numbers"],
    ["ctx.worktreePath()", "ctx.worktreePath()"],
    ["Bun.version", "Bun.version"],
  ])("that holds %s is not compared there", async (value, reason) => {
    const folder = edited("release-desk", "release", ["Check: ${name}", `Check: \${${value}}`]);
    const { runs } = await checked(folder, "revision-limit");
    expect(runs).toMatchObject([{ verdict: "matches", prompts: [], unseen: [expect.stringContaining(reason)] }]);
  });

  test("is the same as JSX from a function, and so is a person's question until it changes", async () => {
    const template = '{`Review these backports:\\n${summaries.join("\\n")}`}';
    const jsx = '{() => <>Review these backports:{"\\n"}{summaries.join("\\n")}</>}';
    expect((await checked(edited("release-desk", "backport", [template, jsx]))).reworded).toEqual([]);
    const { reworded } = await checked(edited("blockers", "trip", ["Where do we stay?", "Where do we sleep?"]));
    expect(reworded[0].promptChanges).toMatchObject([{ task: "hotel", after: "Where do we sleep?" }]);
  });
});

test("in a recording, the clock excuses only the fields that depend on it", async () => {
  const folder = scratchProject({
    "app.mjs": `import { createActor } from "xstate";
      import { till } from "./till.mjs";
      const actor = createActor(till).start();
      for (let sale = 0; sale < 20; sale++) actor.send({ type: "SELL" });`,
    "till.mjs": `import { assign, createMachine } from "xstate";
      const sell = assign(({ context }) => ({
        last: { at: new Date().toISOString(), price: 5 },
        byTime: { [Date.now()]: true },
        isLucky: Math.random() < 0.3,
        isThisDecade: Date.now() < ${Date.now()} + 3e11,
      }));
      export const till = createMachine({ id: "till", context: () => ({ opened: Date.now() }), on: { SELL: { actions: sell } } });`,
  });
  mkdirSync(join(folder, "node_modules"));
  symlinkSync(join(REPOSITORY, "node_modules/xstate"), join(folder, "node_modules/xstate"));
  await foldback(folder, ["record", "--", "node", "app.mjs"]);
  expect((await checked(folder)).runs).toMatchObject([
    { verdict: "matches", unseen: [expect.stringMatching(/^20 rows/)] },
  ]);
  editFile(folder, "till.mjs", "price: 5", "price: 6");
  const { differing } = await checked(folder);
  expect(differing).toMatchObject([{ seq: 0, message: expect.stringContaining("code last.price is 6, not 5.") }]);
});
