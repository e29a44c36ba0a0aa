import { execFileSync } from "node:child_process";
import { appendFileSync, mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { afterAll, describe, expect, test } from "vitest";
import { findProject } from "../server/project/find.ts";
import { startWorker } from "../server/project/start-worker.ts";
import { textOf } from "../shared/values/sentence.ts";
import { foldback } from "./support/inspector.ts";
import { copyProject, editFile } from "./support/projects.ts";
import { smithersWriter } from "./support/smithers-writer.ts";

// bench/conformance/commands.mjs runs these commands under real Smithers, on runs that are made the same way.

const ESSAY = ".smithers/workflows/essay.tsx";
const workers = [];
afterAll(() => Promise.all(workers.map((worker) => worker.stop())));

/** A copy that Smithers would take for the project that made the runs. */
function copyInPlace(name) {
  const folder = copyProject(name);
  const { db } = smithersWriter(folder);
  const moved = (column) => `${column} = replace(${column}, '/home/dev/${name}', '${folder}')`;
  db.exec(`update _smithers_runs set ${moved("workflow_path")}, ${moved("config_json")}, runtime_owner_id = null`);
  db.close();
  return folder;
}

/** Asks as a user in that folder would. */
function inside(folder) {
  const worker = startWorker(findProject(folder, {}));
  workers.push(worker);
  async function ask(name, input) {
    process.chdir(folder);
    return worker.queries[name](input);
  }
  return {
    ask,
    findings: async (run) => (await ask("why", { run })).json.findings,
    cause: async (run) => (await ask("why", { run })).json.findings[0],
    async recipes(run, seq, change) {
      const { suggestions } = await ask("recipes", { run, seq, change });
      return suggestions.map((suggestion) => ({ ...suggestion, outcome: textOf(suggestion.outcome) }));
    },
  };
}

const project = copyInPlace("blockers");
const blockers = inside(project);
const nightShift = inside(copyProject("night-shift"));
const demo = inside(copyProject("release-desk"));
const resume = (workflow, run) => `smithers up .smithers/workflows/${workflow}.tsx --run-id ${run} --resume true`;

describe("the first finding is the cause", () => {
  test.each([
    ["killed", "orphaned", /^In writing, nothing is running this run.* during write-0/],
    ["signalled", "not-resumed", /rewrite is stored at row 1/],
    ["approved", "not-resumed", /^In deciding, the approval "Spend 900 euros\?" \(grant\) was granted by treasurer/],
    ["answered", "not-resumed", /^"Where do we stay\?" \(hotel\) has its answer/],
    ["timed-out", "overdue", /^In reading, the wait verdict-0 for rewrite timed out at 20\d\d-/],
    [
      "exhausted",
      "task-failed",
      /^In writing, the task write-0 failed both its attempts: The printer is out of ink\.$/,
    ],
    ["swallowed", "task-failed", /and the run finished without it: The printer is out of ink\.$/],
    ["denied", "denied", /was denied by treasurer, which ended the run: Too dear\.$/],
    ["sent-back", "stranded", /stranded in estimating, because the task estimate was reused/],
    ["signed-once", "stranded", /stranded in collecting, because its listener signature was used up at row 1/],
    ["missed", "missed-event", /^REWRITE arrived at row 2/],
    ["deciding", "waiting", /^Waiting in deciding for the approval "Spend 900 euros\?"/],
    ["selection", "waiting", /a choice of Along the coast or Over the pass in the approval "Which way\?"/],
    ["question", "waiting", /^Waiting for a person's answer to "Where do we stay\?"/],
    ["visa", "waiting", /^Waiting for the signal visa-issued/],
    ["nested-approval", "waiting", /the subflow book, which is waiting for the approval "Take a week off\?"/],
    ["nested-timer", "overdue", /^The subflow book is held up, as the timer sale was due/],
    ["nested-failure", "task-failed", /^The subflow book failed, as the task buy failed: The train is sold out\.$/],
    ["nested-quota", "out-of-quota", /the task buy had to wait for its provider's quota until 20\d\d-/],
  ])("%s: %s", async (run, kind, message) => {
    expect(await blockers.cause(run)).toMatchObject({ kind, message: expect.stringMatching(message) });
  });

  test.each([
    ["exhausted", "task-failed", "The patch does not apply"],
    ["sweep-failed", "task-failed", "code-T-103 failed both its attempts: The patch does not apply"],
    ["swallowed", "task-failed", "The patch does not apply"],
    ["killed", "orphaned", "nothing is running"],
    ["out-of-quota", "out-of-quota", "quota until 2027-01-0"],
    ["timer-overdue", "overdue", "the timer soak"],
    ["signalled-not-resumed", "not-resumed", "needs only a resume"],
    ["sweep-at-gate", "waiting", '"Ship these fixes?"'],
    ["cancelled", "ended", "cancelled during code-0"],
    ["recovered", "final", "Finished in merged"],
    ["sweep-shipped", "ended", "The run finished."],
  ])("night-shift's %s: %s", async (run, kind, message) => {
    expect(await nightShift.cause(run)).toMatchObject({ kind, message: expect.stringContaining(message) });
  });

  test("even where the workflow no longer loads, and then no command is suggested", async () => {
    const folder = copyInPlace("blockers");
    rmSync(join(folder, ESSAY));
    const { stdout, stderr } = await foldback(folder, ["why", "exhausted"]);
    expect(stdout).toMatch(/^task-failed: The task write-0 failed both its attempts: The printer is out of ink\./);
    expect(stdout).not.toContain("smithers ");
    expect(stderr).toContain("essay.tsx");
  });
});

describe("a failed task that is not the cause", () => {
  const folder = copyInPlace("setbacks");
  const { db } = smithersWriter(folder);
  // These runs were killed. With a heartbeat they are as they were just before.
  db.exec("update _smithers_runs set heartbeat_at_ms = 9e12 where status = 'running'");
  db.close();
  const setbacks = inside(folder);

  test.each([
    [
      "tolerated",
      ["The task build failed: The build broke.", "The task lint failed, and the run went on without it: No linter."],
    ],
    ["cut-short", ["The task build failed: The build broke."]],
    [
      "out-of-rounds",
      [/^The run failed: Ralph tidy reached/, /in round 2, and the run went on/, /and the run went on/],
    ],
    ["parked-between-attempts", [/^Waiting for the approval "Publish\?" \(ask\) and another attempt of fetch/]],
    ["wrong-shape", ["Waiting for the task upload, which is running.", /^The task count failed, and the run went on/]],
    ["in-subflow", ["Waiting for the subflow mirror, which is waiting for the task upload, which is running."]],
  ])("%s", async (run, messages) => {
    const findings = (await setbacks.findings(run)).filter(({ kind }) => kind !== "no-machine");
    const expected = messages.map((message) => (message instanceof RegExp ? expect.stringMatching(message) : message));
    expect(findings.map(({ message }) => message)).toEqual(expected);
  });

  // Each is what Smithers went on to run, given that command.
  test.each([
    ["cut-short", "Retry", "It runs build again."],
    ["parked-between-attempts", "Approve ask", "It runs fetch."],
    ["left-mid-round", "Approve ask", "It runs publish."],
    ["denial-in-try", "Deny ask", "It runs publish."],
  ])("%s: %s", async (run, title, outcome) => {
    expect((await setbacks.cause(run)).suggestions).toContainEqual(expect.objectContaining({ title, outcome }));
  });

  test("a process that died in a subflow is said to have died there", async () => {
    const { message } = await inside(copyProject("setbacks")).cause("in-subflow");
    expect(message).toContain("its process died during mirror");
  });
});

test("the list tells trouble from a wait for a person, and leaves a cancelled run alone", async () => {
  const runs = ["cancelled", "smooth", "sweep-at-gate", "sweep-failed", "timer-overdue"];
  const summaries = await nightShift.ask("summaries", { runs });
  expect(summaries.map(({ attention, waitsForPerson, caption }) => [attention, waitsForPerson, caption])).toEqual([
    [null, false, null],
    [null, false, null],
    [null, true, "Ship these fixes?"],
    ["task-failed", false, "task failed · code-T-103"],
    ["overdue", false, "timer overdue"],
  ]);
  const [nested] = await blockers.ask("summaries", { runs: ["nested-approval"] });
  expect(nested).toMatchObject({ waitsForPerson: true, caption: "Take a week off?" });
});

describe("a suggested command", () => {
  test.each([
    ["signalled", resume("essay", "signalled")],
    ["timed-out", resume("essay", "timed-out")],
    ["killed", `${resume("essay", "killed")} --force`],
    ["exhausted", `smithers retry-task ${ESSAY} --run-id exhausted --node-id write-0 --no-deps`],
    ["nested-timer:child:book:0", resume("trip", "nested-timer")],
    [
      "nested-approval",
      `smithers approve nested-approval:child:book:0 --node leave && ${resume("trip", "nested-approval")}`,
    ],
    [
      "nested-failure",
      "smithers retry-task .smithers/workflows/trip.tsx --run-id nested-failure --node-id book --no-deps",
    ],
  ])("fits %s", async (run, command) => {
    expect((await blockers.cause(run)).command).toBe(command);
  });

  test("sends a missed signal again with its own payload", async () => {
    const { command } = await blockers.cause("missed");
    const data = execFileSync("sh", ["-c", `smithers() { [ $1 = up ] || printf %s "$5"; }; ${command}`], {
      encoding: "utf8",
    });
    expect(JSON.parse(data)).toEqual({ wish: `And don't say "$HOME".` });
  });

  test("is a template where a person must supply a value, and only there", async () => {
    const reading = await blockers.cause("reading");
    expect(reading.command).toBeUndefined();
    expect(reading.suggestions).toMatchObject([
      { template: expect.stringContaining(`rewrite --data '{"wish":"<wish>"}'`), leadsTo: { tasks: ["write-1"] } },
      {
        command: expect.stringContaining("accept --data '{}'"),
        outcome: "It leads to accepted, and finishes the run.",
      },
    ]);
    expect((await blockers.cause("question")).template).toContain(`--value '{"city":"<city>","nights":<nights>}'`);
  });

  test.each([
    ["deciding", "Deny grant", /would strand the run in estimating: estimate has finished/],
    ["collecting", "Send sign", /would strand the run in collecting: it uses up the listener signature/],
    ["selection", "Choose", /can't make a choice/],
  ])("gives way to the reason for %s: %s", async (run, title, outcome) => {
    const { suggestions, awaits = [] } = await blockers.cause(run);
    const { command, template, ...withheld } = suggestions.find((suggestion) => suggestion.title === title);
    expect([command, template, withheld.outcome]).toEqual([undefined, undefined, expect.stringMatching(outcome)]);
    expect(JSON.stringify(awaits)).not.toMatch(/smithers (deny|signal)/);
  });

  test("lets a wait time out as it was set to when it started, whatever the code says now", async () => {
    const folder = copyInPlace("blockers");
    editFile(folder, ESSAY, 'onTimeout="continue"', 'onTimeout="fail"');
    const { suggestions } = await inside(folder).cause("timed-out");
    expect(suggestions[0].outcome).toMatch(/^It leads to dropped, and finishes the run/);
  });

  test("accepts an edit, and says what that does to the run", async () => {
    const folder = copyInPlace("blockers");
    appendFileSync(join(folder, ESSAY), "// A comment.\n");
    const [cause, edit] = await inside(folder).findings("signalled");
    expect(cause.command).toBe(`${resume("essay", "signalled")} --accept-workflow-change`);
    expect(edit).toMatchObject({
      kind: "workflow-changed",
      message: expect.stringContaining("changes none of the tasks"),
    });

    editFile(folder, ESSAY, "{ wish: z.string() }", "{ wish: z.string(), by: z.string() }");
    const stricter = inside(folder);
    const { command, suggestions } = await stricter.cause("signalled");
    expect(command).toBeUndefined();
    expect(suggestions[0].outcome).toMatch(/would strand the run in reading.*now reject row 1/);
    expect((await stricter.findings("cites")).at(-1).message).toContain("changes the run's course from row 1 on");
  });

  test("works from the user's folder", async () => {
    const { json } = await foldback(join(project, ".smithers"), ["why", "signalled", "--json"]);
    expect(json.findings[0].command).toBe(
      `(cd .. && smithers up ${join(project, ESSAY)} --run-id signalled --resume true)`,
    );
  });

  test("goes on in a fork where the project has moved, and names the place where only the database has", async () => {
    const folder = copyProject("blockers");
    expect(await inside(folder).cause("signalled")).toMatchObject({
      command: resume("essay", "signalled"),
      caveat: expect.stringContaining("only where it was started, in /home/dev/blockers"),
    });
    mkdirSync(join(folder, ".smithers/executions"));
    expect((await inside(folder).cause("signalled")).command).toMatch(
      /^fork=\$\(smithers fork .* --frame 2 .* signal "\$fork" rewrite --data '{"wish":"Shorter."}' && .* --root \.$/,
    );
  });
});

describe("going back", () => {
  test("offers a labelled fork first, and a rewind that asks and says what it undoes", async () => {
    expect(await blockers.recipes("missed", 0)).toMatchObject([
      { command: `smithers fork ${ESSAY} --run-id missed --frame 2 --label missed-row-0` },
      { command: "smithers rewind missed 2", outcome: expect.stringMatching(/compensations.*working copy/) },
    ]);
  });

  test("names the frame that was chosen among those of one row, and says why where it names another", async () => {
    const back = async (project, run, way, seq, frame) =>
      (await project.ask("goBack", { run, way, seq, frame })).suggestions[0];
    expect((await back(demo, "launch", "rewind", 0)).command).toBe("smithers rewind launch 2");
    expect((await back(demo, "launch", "rewind", 0, 3)).command).toBe("smithers rewind launch 3");
    expect((await back(demo, "launch", "fork", 0, 3)).command).toContain("--run-id launch --frame 3 ");
    const afterFailure = await back(blockers, "exhausted", "fork", -1, 2);
    expect(afterFailure.command).toContain("--frame 1 ");
    expect(textOf(afterFailure.outcome)).toMatch(/^At frame 2 a task had failed.*Frame 1 is used instead/);
    const beforeRetry = await back(demo, "flaky-check-retried", "fork", 3, 6);
    expect(textOf(beforeRetry.outcome)).toMatch(/^Frame 6 doesn't hold the rows as they are today. Frame 9 is used/);
  });

  test("a fork waits again for a timer that had passed", async () => {
    const folder = copyProject("release-desk");
    smithersWriter(folder).db.exec(
      "update _smithers_attempts set state = 'finished', finished_at_ms = 0 where node_id = 'soak'",
    );
    const [fork] = await inside(folder).recipes("backport-overdue", 2);
    expect(fork.outcome).toContain("waits for the timer soak");
  });

  test("offers no rewind that must keep an array", async () => {
    const [, rewind] = await blockers.recipes("cites", 0);
    expect(rewind).toEqual({ title: "Rewind", outcome: expect.stringContaining("an array or an object, as in row 0") });
  });

  test("passes over a frame from before a retry, in the dialog and the details alike", async () => {
    const run = "flaky-check-retried";
    const { frameOfSeq } = await demo.ask("history", { run });
    const { json: trace } = await foldback(copyProject("release-desk"), ["trace", run, "--json"]);
    for (const { seq, value } of trace.machines.release) {
      const [{ title, command }] = await demo.recipes(run, seq);
      const frame = command && Number(command.match(/--frame (\d+)/)[1]);
      if (frameOfSeq[seq] !== undefined) expect(frame).toBe(frameOfSeq[seq]);
      if (!frame || title.includes("signal")) continue;
      expect((await demo.ask("state", { run, frame })).json.machines.release.value).toEqual(value);
    }
    const [{ command, outcome }] = await demo.recipes(run, 2);
    expect([command, outcome]).toEqual([expect.stringContaining("--frame 4 "), expect.stringContaining("lacks row 2")]);
  });

  test("offers the parent's frame at an inherited row", async () => {
    const { run } = await demo.ask("findRun", { name: "never-resumed" });
    const [fork, rewind] = await demo.recipes(run.id, 0);
    expect(fork.command).toContain(`--run-id ${run.parent.runId} --frame 2 `);
    expect(rewind.command).toBeUndefined();
  });

  test("keeps what is left of a sample out of a what-if's command", async () => {
    const sample = { wish: "wish" };
    const send = (payload) => {
      const row = { kind: "signal", signalName: "rewrite", correlationId: null, payload };
      return blockers.recipes("reading", 0, { edit: { op: "insert", after: 0, row }, sample });
    };
    expect((await send(sample))[0].template).toContain(`'{"wish":"<wish>"}'`);
    expect((await send({ wish: "Longer." }))[0].command).toContain(`'{"wish":"Longer."}'`);
  });
});

test("the lint finds the constant ids on a cycle, and the listener that is used up", async () => {
  const found = async (folder) =>
    (await foldback(folder, ["lint", "--json"])).json.findings.map(({ code, state }) => [code, state]);
  expect(await found(project)).toEqual([
    ["TASK_ID_REPEATS", "budget.estimating"],
    ["TASK_ID_REPEATS", "budget.deciding"],
    ["LISTENER_USED_UP", "petition.collecting"],
  ]);
  const mended = copyProject("blockers");
  editFile(
    mended,
    ".smithers/workflows/petition.tsx",
    'id="signature"',
    'id={"signature-" + state.context.names.length}',
  );
  editFile(mended, ".smithers/workflows/budget.tsx", 'REFUSED: "estimating"', 'REFUSED: "granted"');
  expect(await found(mended)).toEqual([]);
  expect(await found(copyProject("night-shift"))).toEqual([]);
});
