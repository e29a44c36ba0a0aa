import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import Database from "better-sqlite3";
import { describe, expect, onTestFinished, test } from "vitest";
import { foldback } from "./support/inspector.ts";
import { loadDump, postgresUrl } from "./support/postgres.ts";
import { copyProject, expectedOf } from "./support/projects.ts";
import { withQueries } from "./support/with-queries.ts";

const night = copyProject("night-shift");
const shapes = copyProject("task-shapes");

const tasksOf = async (project, ...args) => (await foldback(project, ["tasks", ...args, "--json"])).json;
const runsOf = async (project, ...args) => (await foldback(project, ["runs", ...args, "--json"])).json.runs;
const brief = ({ tasks }) => tasks.map(({ id, state, tokens }) => `${id} ${state} ${tokens.input}`);

/** The first column of the printed tree. */
async function treeOf(project, run) {
  const [heading, ...lines] = (await foldback(project, ["tasks", run])).stdout.split("\n\n")[0].trimEnd().split("\n");
  return lines.map((line) => line.slice(0, heading.indexOf("STATE")).trimEnd());
}

// expected-tasks.json holds what `smithers node` prints for each task.
describe.each([
  ["night-shift", night],
  ["task-shapes", shapes],
])("the tasks of %s", (_, project) => {
  const expected = JSON.parse(readFileSync(join(project, "expected-tasks.json"), "utf8"));

  test.each(Object.keys(expected))("%s has the attempts and tokens that Smithers reports", async (run) => {
    const { tasks } = await tasksOf(project, run);
    const byName = (a, b) => (a.id === b.id ? a.iteration - b.iteration : a.id < b.id ? -1 : 1);
    // Smithers has no node for an approval until the run reaches it.
    const reached = tasks.filter(({ kind, state }) => kind !== "approval" || state !== "pending");
    expect(reached.toSorted(byName)).toMatchObject(expected[run]);
  });
});

test("a task has the row that it wrote, and the time of its attempts", async () => {
  const { tasks } = await tasksOf(night, "sweep-shipped");
  const rows = expectedOf("night-shift")["sweep-shipped"].rows;
  expect(tasks.map(({ id, iteration, seq }) => [seq, id, iteration])).toEqual(
    rows.map(({ seq, nodeId, iteration }) => [seq, nodeId, iteration]),
  );
  // Smithers gives the attempts of code-0 as 8 ms and 542 ms.
  expect((await tasksOf(night, "recovered")).tasks[1]).toMatchObject({ id: "code-0", kind: "agent", ms: 550 });
});

test("the tree has loops in loops, subflows and parallel groups, even where the workflow is gone", async () => {
  const project = copyProject("task-shapes");
  rmSync(join(project, ".smithers/workflows"), { recursive: true });
  const chapter = [
    "    loop",
    "      round 1",
    "        page",
    "      round 2",
    "        page",
    "    proof",
    "      read",
  ];
  expect(await treeOf(project, "book")).toEqual([
    "skipped",
    ...["chapters", "  round 1", ...chapter, "  round 2", ...chapter],
    ...["parallel", "  caption", "  sequence", "    count", "    index"],
  ]);
});

test("a group around a loop is the same group in every round", async () => {
  const coats = (side) => [`  ${side}-coats`, "    round 1", `      ${side}`, "    round 2", `      ${side}`];
  const subflow = ["sign", "  consent", "  stamp"];
  expect(await treeOf(shapes, "print")).toEqual(["parallel", ...coats("front"), ...coats("back"), ...subflow, "paper"]);
});

test("a subflow that parked was not retried, and its time stops where it ended", async () => {
  const [{ attempts, ms }] = (await tasksOf(shapes, "print", "sign")).tasks;
  expect(attempts.map(({ state, error }) => [state, error])).toEqual([
    ["resumed", undefined],
    ["finished", undefined],
  ]);
  expect(ms).toBe(attempts[1].finishedAtMs - attempts[0].startedAtMs);
  expect((await foldback(shapes, ["tasks", "print"])).stdout).not.toContain("attempts");
});

test("a person's task has its question and answer, and a rewind undoes the wait for it", async () => {
  const [{ attempts }] = (await tasksOf(shapes, "print", "paper")).tasks;
  expect(attempts).toMatchObject([{ prompt: "Which paper?", response: '{"text":"matte"}' }]);
  const rewound = await tasksOf(shapes, "print-rewound");
  expect([rewound.waitedMs, rewound.tasks.at(-1)]).toMatchObject([0, { id: "paper", state: "pending", ms: 0 }]);
});

test("a subflow's tokens count for its task and for the run, and so do a failed attempt's", async () => {
  const { tasks, tokens } = await tasksOf(shapes, "book");
  expect(tasks.find(({ id }) => id === "proof")).toMatchObject({
    kind: "subflow",
    subflow: "book:child:proof:0",
    tokens: { input: 1000, output: 10 },
  });
  // Four pages, two proofs and two tries at the caption.
  expect(tokens).toEqual({ input: 8000, output: 80 });
});

test("after a rewind, an attempt has only its own events", async () => {
  // The agent used 1,000 input tokens before the rewind, and 2,000 after it.
  const whole = await tasksOf(shapes, "rewound");
  expect(brief(whole)).toEqual(["open finished 1000", "body finished 2000", "close finished 2000"]);
  expect(whole.discarded).toEqual({ input: 2000, output: 20 });
  const [{ attempts }] = (await tasksOf(shapes, "rewound", "body")).tasks;
  expect(attempts).toMatchObject([
    {
      prompt: "Write the body of a letter about folds.",
      response: '{"text":"take 2"}',
      model: "small-model",
      steps: [
        { kind: "tool", name: "lookUp", input: { word: "fold" }, result: '{"found":4}', ok: true },
        { kind: "thought", text: "Short is best." },
        { kind: "said", text: "Take 2: \u001b[31m<b>writing</b>\u001b[0m." },
      ],
    },
  ]);
});

test("a fork shows what it inherited, and counts only what it did itself", async () => {
  const resumed = await tasksOf(shapes, "resumed-fork");
  expect(brief(resumed)).toEqual(["open finished 0", "body finished 4000", "close finished 4000"]);
  expect(resumed.tasks[0]).toMatchObject({
    seq: 0,
    attempts: [],
    inherited: { run: "letter", tokens: { input: 1000 } },
  });
  expect(brief(await tasksOf(shapes, "idle-fork"))).toEqual(["open finished 0", "body finished 0", "close pending 0"]);
  const [{ inherited }] = (await tasksOf(shapes, "idle-fork", "body")).tasks;
  expect(inherited.attempts[0].prompt).toBe("Write the body of a letter about folds.");
});

test("a wait that the workflow unmounted is not said to be waiting", async () => {
  const demo = copyProject("release-desk");
  const waitsOf = async (run) => (await tasksOf(demo, run)).tasks.filter(({ state }) => state.startsWith("waiting"));
  expect(await waitsOf("three-revisions")).toEqual([]);
  expect(await waitsOf("adbc3374")).toEqual([]);
  expect(await waitsOf("awaiting-review")).toMatchObject([{ kind: "wait", state: "waiting-event" }]);
});

test("an imported run has the tasks that its rows and its render show", async () => {
  const from = copyProject("night-shift");
  await foldback(from, ["export", "sweep-at-gate", "--format", "jsonl", "--out", "run.jsonl"]);
  rmSync(join(from, "smithers.db"));
  await foldback(from, ["import", "run.jsonl"]);
  const [{ id }] = await runsOf(from);
  const round = ["    code-T-101", "    review"];
  expect(await treeOf(from, id)).toEqual([
    "plan",
    "polish",
    "  round 1",
    ...round,
    "  round 2",
    ...round,
    "gate",
    "ship",
  ]);
  expect((await tasksOf(from, id)).tasks.at(-2)).toMatchObject({ kind: "approval", state: "pending", attempts: [] });
});

test("TASK names every round or one, and an unknown one lists the others", async () => {
  const rounds = async (name) => (await tasksOf(night, "sweep-shipped", name)).tasks.map(({ iteration }) => iteration);
  expect(await rounds("review")).toEqual([0, 1]);
  expect(await rounds("review::1")).toEqual([1]);
  const { code, stderr } = await foldback(night, ["tasks", "smooth", "code"]);
  expect([code, stderr]).toEqual([2, expect.stringContaining('no task "code". It has plan, code-0, review-0')]);
});

test("a transcript is printed as text, with each call's result", async () => {
  expect((await foldback(night, ["tasks", "sweep-failed", "code-T-103"])).stdout).toMatch(
    /Edit src\/sesion\.ts \(failed\)\n +No such file: src\/sesion\.ts\n {2}Failed\n +The patch does not apply/,
  );
  const { stdout } = await foldback(shapes, ["tasks", "letter", "open"]);
  expect(stdout).toContain("Take 1: \\u001b[31m<b>writing</b>");
  expect(stdout).not.toContain("\u001b");
});

test("a transcript of many pages comes whole and in order", async () => {
  const project = copyProject("night-shift");
  const db = new Database(join(project, "smithers.db"));
  const add = db.prepare("insert into _smithers_events values ('killed', ?, 1798890599999, 'NodeOutput', ?)");
  const texts = Array.from({ length: 1200 }, (_, index) => `${index}${index % 400 === 0 ? "x".repeat(1e6) : ""}\n`);
  db.transaction(() => {
    for (const [index, text] of texts.entries()) {
      add.run(1000 + index, JSON.stringify({ nodeId: "code-0", iteration: 0, attempt: 1, text, stream: "stderr" }));
    }
  })();
  db.close();
  const { steps } = (await tasksOf(project, "killed", "code-0")).tasks[0].attempts[0];
  const printed = steps.filter(({ kind }) => kind === "stderr").map(({ text }) => text);
  expect(printed.join("") === texts.join("")).toBe(true);
});

test("a mounted task whose process has died is cut off, and not running", async () => {
  const { tasks } = await withQueries(night, async (queries) => {
    await queries.history({ run: "killed" });
    return queries.moment({ run: "killed", opened: {} });
  });
  expect(tasks.find(({ id }) => id === "code-0").attempts).toMatchObject([{ state: "cut-off" }]);
});

describe("runs", () => {
  test("has each run's time and tokens, which are those of its tasks", async () => {
    expect(await runsOf(night, "smooth")).toMatchObject([{ tokens: { input: 33_000, output: 2350 } }]);
    for (const { id, ms, tokens } of await runsOf(shapes))
      expect(await tasksOf(shapes, id)).toMatchObject({ ms, tokens });
  });

  test("takes the run list's filter", async () => {
    const ids = async (...filter) => (await runsOf(night, ...filter)).map(({ id }) => id).sort();
    expect(await ids("workflow:sweep", "status:waiting")).toEqual(["sweep-at-gate"]);
    expect(await ids("workflow:sweep status:waiting")).toEqual(["sweep-at-gate"]);
    expect(await ids("state:merged")).toEqual(["corrected", "recovered", "smooth"]);
    expect(await ids("SHIPPED")).toEqual(["sweep-shipped"]);
    expect(await ids("nothing-of-the-kind")).toEqual([]);
  });
});

test.skipIf(!postgresUrl)("Postgres gives the same tasks, transcripts and totals as SQLite", async () => {
  const { url, drop } = await loadDump("task-shapes");
  onTestFinished(drop);
  for (const args of [
    ["book"],
    ["print", "paper"],
    ["book", "caption"],
    ["rewound", "body"],
    ["resumed-fork"],
    ["idle-fork", "open"],
  ]) {
    const expected = await tasksOf(shapes, ...args);
    expect(expected.tasks.length).toBeGreaterThan(0);
    expect(await tasksOf(shapes, ...args, "--db", url)).toEqual(expected);
  }
  expect(await runsOf(shapes, "--db", url)).toEqual(await runsOf(shapes));
});
