import { expect, test } from "vitest";
import { inProcess } from "../../../e2e/support/in-process.ts";
import { draft, reviewMachine, reviewWorkflow, revise, ship } from "../../../e2e/support/review-workflow.ts";

const rows = [draft(0), revise, draft(1), ship];
const frames = [[-1, "draft-0"], [0, "verdict"], [1, "draft-1"], [2, "verdict"], [3]];

async function checked(file, run = { rows, frames, status: "finished" }) {
  return (await inProcess(file, { run }).queries.check({ runs: ["run"] })).json.runs[0];
}

test("the code that ran matches every frame", async () => {
  expect(await checked(reviewWorkflow())).toMatchObject({ verdict: "matches", frames: 5 });
});

test("a changed guard differs at the first frame that it decides", async () => {
  const machine = reviewMachine.provide({ guards: { mayRevise: () => false } });
  const result = await checked(reviewWorkflow({ machine }));
  expect(result).toMatchObject({ verdict: "differs", frame: 3, seq: 1 });
  expect(result.message).toContain("the run mounted draft-1, and today's code mounts verdict");
});

test("a render may miss a signal that came just before its snapshot, and no earlier one", async () => {
  const missedRevise = [
    [-1, "draft-0"],
    [0, "verdict"],
    [1, "verdict"],
    [1, "draft-1"],
  ];
  const receivedAt = (at) => ({ rows: [draft(0), { ...revise, at }], frames: missedRevise });
  expect((await checked(reviewWorkflow(), receivedAt(1490))).verdict).toBe("matches");
  expect(await checked(reviewWorkflow(), receivedAt(1000))).toMatchObject({ verdict: "differs", frame: 3 });
});

test("a file that no longer has a workflow differs", async () => {
  const result = await checked(() => ({ reviewMachine }));
  expect(result).toMatchObject({ verdict: "differs", message: "workflow.tsx no longer exports a Smithers workflow." });
});

test("a run without frames is unchecked", async () => {
  expect((await checked(reviewWorkflow(), { rows })).verdict).toBe("unchecked");
});

test("an output after the last frame must be that of a task that today's code mounts", async () => {
  const run = { rows, frames: frames.slice(0, 2) };
  expect(await checked(reviewWorkflow(), run)).toMatchObject({
    verdict: "matches",
    basis: { frames: 2, laterRows: 1 },
  });
  const machine = reviewMachine.provide({ guards: { mayRevise: () => false } });
  expect(await checked(reviewWorkflow({ machine }), run)).toMatchObject({ verdict: "differs", seq: 2 });
});

test("a frame that shows no effect of a lone task's row is not taken for a race", async () => {
  const attempts = [{ nodeId: "draft-0", iteration: 0, startedAt: -400, finishedAt: 0 }];
  const ignored = [
    [-1, "draft-0"],
    [0, "draft-0"],
  ];
  const run = { rows: [draft(0)], frames: ignored, history: { attempts }, status: "running" };
  expect(await checked(reviewWorkflow(), run)).toMatchObject({ verdict: "differs", seq: 0 });
});
