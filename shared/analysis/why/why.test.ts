import { describe, expect, test } from "vitest";
import { createMachine } from "xstate";
import { inProcess, signal, workflowFile } from "../../../e2e/support/in-process.ts";
import { draft, reviewWorkflow, revise, ship } from "../../../e2e/support/review-workflow.ts";

async function findingsOf(run, file = reviewWorkflow()) {
  return (await inProcess(file, { run }).queries.why({ run: "run" })).json.findings;
}

const kindsOf = async (run, file) => (await findingsOf(run, file)).map(({ kind }) => kind);

test("a finished machine is final, at the row that finished it", async () => {
  const findings = await findingsOf({ rows: [draft(0), ship, revise], status: "finished" });
  expect(findings).toMatchObject([{ kind: "final", seq: 1, message: "Finished in shipped at row 1." }]);
});

test("a waiting machine lists the events that it would take, and which of them a guard refuses", async () => {
  const [waiting] = await findingsOf({ rows: [draft(0), revise, draft(1)] });
  expect(waiting.kind).toBe("waiting");
  const blocked = Object.fromEntries(waiting.awaits.map((awaited) => [awaited.event, awaited.blocked]));
  expect(blocked).toEqual({ LIKE: false, REVISE: true, SHIP: false });
});

test("an event that was dropped, and would be taken now, comes before the wait", async () => {
  const findings = await findingsOf({ rows: [ship, draft(0)] });
  expect(findings).toMatchObject([{ kind: "missed-event", seq: 0, inTimeAfter: 1 }, { kind: "waiting" }]);
});

test("a dropped event that would be dropped again is not missed", async () => {
  expect(await kindsOf({ rows: [draft(0), revise, draft(1), revise] })).toEqual(["waiting"]);
});

test("a run that ended short of its final state is stranded, by the task id that it reused", async () => {
  const file = reviewWorkflow({ taskId: () => "draft-0" });
  const findings = await findingsOf({ rows: [draft(0), revise], status: "finished" }, file);
  expect(findings.map(({ kind }) => kind)).toEqual(["stranded", "task-id-reused"]);
  expect(findings[0].message).toContain("stranded in drafting, because the task draft-0 was reused");
});

test("a machine that the engine refuses has no other finding", async () => {
  const machine = createMachine({ initial: "a", states: { a: { after: { 5: "b" } }, b: {} } });
  const findings = await findingsOf({ rows: [ship] }, reviewWorkflow({ machine }));
  expect(findings).toMatchObject([{ kind: "lint-failed", code: "XSTATE_AFTER_UNSUPPORTED" }]);
});

test("a render that throws is placed at the row from which it does", async () => {
  const file = workflowFile({}, (_, ctx) => {
    if (ctx.signalRows("ship").length > 0) throw new Error("too soon");
  });
  const [first] = await findingsOf({ rows: [revise, ship, revise] }, file);
  expect(first).toMatchObject({ kind: "workflow-failed", seq: 1, message: "The workflow's render failed: too soon" });
});

test("a missing file is the finding", async () => {
  expect(await findingsOf({ workflow: "gone.tsx" })).toMatchObject([
    { kind: "workflow-failed", code: "WORKFLOW_MISSING" },
  ]);
});

describe("a machine that takes twelve signals once it is open", () => {
  const types = [..."ABCDEFGHIJKL"];
  const on = Object.fromEntries(types.map((type) => [type, { guard: ({ event }) => !event.isBad, target: "done" }]));
  const machine = createMachine({
    initial: "shut",
    states: { shut: { on: { OPEN: "open" } }, open: { on }, done: {} },
  });
  const file = workflowFile({}, (api) => {
    const events = [...types, "OPEN"].map((type) => api.eventReceived(type, null, {}, (data) => ({ ...data, type })));
    api.useSmithersMachine(machine, { id: "m", events });
    return api.h(api.WaitForEvent, { id: "listen", event: "A" });
  });
  const missedIn = async (rows) =>
    (await findingsOf({ rows: [...rows, signal("OPEN")] }, file)).filter(({ kind }) => kind === "missed-event");

  test("has its latest five missed events listed, and the others counted", async () => {
    const missed = await missedIn(types.slice(0, 7).map((type) => signal(type)));
    expect(missed.map(({ seq }) => seq)).toEqual([2, 3, 4, 5, 6]);
    expect(missed.at(-1).message).toMatch(/take it now\. It also missed 2 more events: B and A\.$/);
  });

  test("has missed an event that came before very many that it would refuse", async () => {
    expect(await missedIn([signal("A"), ...Array(300).fill(signal("B", { isBad: true }))])).toMatchObject([{ seq: 0 }]);
  });

  test("has eight commands, and the others counted", async () => {
    const [waiting] = await findingsOf({ rows: [signal("OPEN")], frames: [[0, "listen"]] }, file);
    expect(waiting.suggestions).toHaveLength(8);
    expect(waiting.message).toContain("The commands leave out 4 more ways to go on.");
  });
});
