import { expect, test } from "vitest";
import { z } from "zod";
import { inProcess, output, workflowFile } from "../../../../e2e/support/in-process.ts";
import { draft, reviewWorkflow } from "../../../../e2e/support/review-workflow.ts";

const task = (nodeId, standing) => ({ nodeId, iteration: 0, isMounted: true, ...standing });
const failed = (nodeId, more) =>
  task(nodeId, { kind: "failed", attempts: 1, hasAttemptsLeft: false, error: "No.", ...more });
const gate = task("gate", { kind: "approval", title: "Go?", options: [], decision: null });
const live = { state: "live" };

async function findingsOf(file, { owner = null, tasks = [], ...run }) {
  const standing = { owner, renderedAt: 1e9, tasks, passed: [] };
  const { queries } = inProcess(file, { run: { frames: [[-1]], standing, ...run } });
  return (await queries.why({ run: "run" })).json.findings;
}

const tables = { note: z.object({ text: z.string() }), gate: z.object({ approved: z.boolean() }) };
const workThenGate = (wrap = (_, work) => work) =>
  workflowFile(tables, (api) => {
    const { h, Task, Approval, Sequence, outputs } = api;
    const work = wrap(api, h(Task, { id: "work", output: outputs.note, continueOnFail: true }));
    return h(Sequence, null, work, h(Approval, { id: "gate", output: outputs.gate }));
  });

test("a live run is given its decision, and no resume", async () => {
  const [waiting] = await findingsOf(workThenGate(), { status: "running", owner: live, tasks: [gate] });
  expect(waiting.command).toBe("smithers approve run --node gate");
});

test("a task with attempts left has not failed yet", async () => {
  const tasks = [failed("draft-0", { hasAttemptsLeft: true })];
  expect(await findingsOf(reviewWorkflow(), { status: "running", owner: live, tasks })).toMatchObject([
    { kind: "waiting", message: "Waiting in drafting for another attempt of draft-0, whose last one failed." },
  ]);
});

test("a process that exists and is silent has not orphaned its run", async () => {
  const owner = { state: "silent", pid: 7, lastSeenAt: 0 };
  const findings = await findingsOf(reviewWorkflow(), { status: "running", owner });
  expect(findings).toMatchObject([{ kind: "waiting", message: expect.stringContaining("process 7 holds the run") }]);
  expect(findings[0].suggestions).toBeUndefined();
});

test("a failure that the run went on from comes after what holds it now", async () => {
  const findings = await findingsOf(workThenGate(), { tasks: [failed("work"), gate] });
  expect(findings.map(({ kind }) => kind)).toEqual(["waiting", "task-failed", "no-machine"]);
  expect(findings[1].command).toMatch(/retry-task .* --force$/);
});

test("a failure that a catch took over is told, and no retry is suggested", async () => {
  const file = workThenGate(({ h, TryCatchFinally }, work) => h(TryCatchFinally, { try: work, catch: h("div") }));
  const [ended, failure] = await findingsOf(file, { status: "finished", tasks: [failed("work")] });
  expect(ended.kind).toBe("ended");
  expect(failure).toMatchObject({ kind: "task-failed", isHandled: true, command: undefined });
});

test("a timer that is not due yet is the blocker, and there is nothing to do", async () => {
  const timer = task("nap", { kind: "timer", deadline: { at: 5e12, hasPassed: false } });
  const [waiting] = await findingsOf(reviewWorkflow(), { tasks: [timer] });
  expect(waiting).toMatchObject({ kind: "waiting", task: "nap", atMs: 5e12, command: undefined });
});

test.each([
  [[], [], "it ended without running draft-0"],
  [[draft(0)], [task("verdict", { kind: "failed", attempts: 1, error: null })], "the task verdict failed"],
])("a stranded machine is told what stranded it", async (rows, tasks, reason) => {
  const findings = await findingsOf(reviewWorkflow(), { status: "finished", rows, tasks });
  expect(findings.find(({ kind }) => kind === "stranded").message).toContain(`because ${reason}`);
});

test("an approval in a loop leads to the loop's next round", async () => {
  const file = workflowFile(tables, ({ h, Loop, Task, Approval, outputs }, ctx) => {
    const until = ctx.latest(outputs.gate, "gate")?.approved === true;
    const approval = h(Approval, { id: "gate", output: outputs.gate, onDeny: "continue" });
    return h(Loop, { id: "rounds", until }, h(Task, { id: "work", output: outputs.note }), approval);
  });
  const [{ suggestions }] = await findingsOf(file, { rows: [output("note", "work", { text: "" })], tasks: [gate] });
  expect(suggestions.map(({ outcome }) => outcome)).toEqual(["It finishes the run.", "It runs work."]);
});

// Each outcome is what Smithers went on to do after that approval.
test.each([
  [0, 0, "It goes on to the approval gate."],
  [0, 1, "It runs work."],
  [1, 0, "It goes on to the approval gate."],
  [1, 1, "It runs publish."],
])("an approval in round %i of the outer loop and %i of the inner one", async (outer, inner, outcome) => {
  const file = workflowFile(tables, ({ h, Sequence, Loop, Task, Approval, outputs }) => {
    const twice = (id, ...children) => h(Loop, { id, until: false, maxIterations: 2 }, h(Sequence, null, ...children));
    const note = (id) => h(Task, { id, output: outputs.note });
    const approvals = twice("inner", h(Approval, { id: "gate", output: outputs.gate }));
    return h(Sequence, null, twice("outer", note("work"), approvals), note("publish"));
  });
  const worked = (iteration) => ({ ...output("note", "work", { text: "" }), iteration });
  const approved = (round, iteration) => ({ ...output("gate", `gate@@outer=${round}`, { approved: true }), iteration });
  const all = [worked(0), approved(0, 0), approved(0, 1), worked(1), approved(1, 0)];
  const rows = all.slice(0, 1 + 3 * outer + inner);
  const tasks = [{ ...gate, nodeId: `gate@@outer=${outer}`, iteration: inner }];
  const [{ suggestions }] = await findingsOf(file, { rows, tasks });
  expect(suggestions[0].outcome).toBe(outcome);
});
