import assert from "node:assert/strict";
import { setTimeout } from "node:timers/promises";
import { Project } from "./project.mjs";

const up = (project, workflow, runId, input) => [
  ...["up", project.workflow(workflow), "--run-id", runId],
  ...(input ? ["--input", JSON.stringify(input)] : ["--resume", "true", "--force"]),
];
const resume = (project, runId) => project.run(up(project, "release", runId));
const signal = (project, runId, name, data) => project.run(["signal", runId, name, "--data", JSON.stringify(data)]);
const review = (revision) => [`revise-r${revision}`, `sign-off-r${revision}`];

function firstReviewFrame(project) {
  const frames = "select frame_no, mounted_task_ids_json as ids from _smithers_frames where run_id = 'main'";
  const inReview = JSON.stringify(review(0).map((id) => `${id}::0`));
  const { frame_no } = project.query(frames).find(({ ids }) => JSON.stringify(JSON.parse(ids).sort()) === inReview);
  return String(frame_no);
}

/** Each step acts on a project and gives the run to look at, or else `main`. `has` names rows that must exist. */
const STEPS = [
  {
    name: "parks at the approval",
    act: (project) => project.run(up(project, "release", "main", { version: "2.5.0" })),
    expected: { status: "waiting-approval", mounted: ["gate-1"] },
  },
  {
    name: "a denial goes round to a second approval",
    async act(project) {
      await project.run(["deny", "main", "--node", "gate-1", "--note", "too risky", "--by", "manager"]);
      await resume(project, "main");
    },
    expected: { status: "waiting-approval", mounted: ["gate-2"] },
  },
  {
    name: "approved, killed while drafting, and resumed",
    async act(project) {
      await project.run(["approve", "main", "--node", "gate-2", "--by", "manager"]);
      await project.runAndKill(up(project, "release", "main"), "main", "draft-r0");
      assert.equal(project.observe("main").status, "running");
      await resume(project, "main");
    },
    expected: { status: "waiting-event", mounted: review(0) },
  },
  {
    name: "a malformed signal is skipped, and a good one revises",
    async act(project) {
      await signal(project, "main", "REVISE", { reviewer: "editor" });
      await signal(project, "main", "REVISE", { reviewer: "editor", feedback: "Make it shorter." });
      await resume(project, "main");
    },
    expected: { status: "waiting-event", mounted: review(1) },
  },
  {
    name: "a fork from before the revision is signed off and published",
    async act(project) {
      await project.run([
        "fork",
        project.workflow("release"),
        "--run-id",
        "main",
        "--frame",
        firstReviewFrame(project),
      ]);
      const [{ run_id: fork }] = project.query("select run_id from _smithers_branches");
      await resume(project, fork);
      await signal(project, fork, "SIGN_OFF", { reviewer: "editor" });
      await resume(project, fork);
      return fork;
    },
    expected: { status: "finished", mounted: [] },
    has: ["announce"],
  },
  {
    name: "a rewind forgets the revision",
    async act(project) {
      await project.run(["rewind", "main", firstReviewFrame(project), "--yes"]);
      await resume(project, "main");
    },
    expected: { status: "waiting-event", mounted: review(0), signals: [] },
  },
  {
    name: "the rewound run takes another revision and is published",
    async act(project) {
      await signal(project, "main", "REVISE", { reviewer: "editor", feedback: "Add the migration." });
      await resume(project, "main");
      await signal(project, "main", "SIGN_OFF", { reviewer: "editor" });
      await resume(project, "main");
    },
    expected: { status: "finished", mounted: [] },
    has: ["draft-r1", "announce"],
  },
  {
    name: "a review times out",
    async act(project) {
      await project.run(up(project, "release", "late", { version: "2.4.1", reviewWindowMs: 1000 }));
      await project.run(["approve", "late", "--node", "gate-1", "--by", "manager"]);
      await resume(project, "late");
      await setTimeout(1000);
      if (project.observe("late").status !== "finished") await resume(project, "late");
      return "late";
    },
    expected: { status: "finished", mounted: [] },
    has: ["sign-off-r0"],
  },
  {
    name: "a lint failure is recorded with its code",
    async act(project) {
      await project.run(up(project, "hotfix", "hotfix", { version: "2.4.3", ticket: "T-1" }), [1]);
      return "hotfix";
    },
    expected: {
      error: { code: "XSTATE_REENTRY_TASK_ID_UNSUPPORTED", machineId: "hotfix", stateId: "hotfix.patching" },
    },
  },
];

function releaseDesk(stage, name, hook) {
  const project = new Project(stage, name, "examples/release-desk");
  for (const workflow of ["release", "hotfix"]) project.edit(workflow, '"smithers-orchestrator/xstate"', `"${hook}"`);
  return project;
}

/** Takes the release workflow through the same steps on both hooks, and compares what Smithers stores. */
export async function checkRelease(stage, passed) {
  const theirs = releaseDesk(stage, "theirs", "smithers-orchestrator/xstate");
  const ours = releaseDesk(stage, "ours", "foldback/smithers");
  for (const { name, act, expected, has = [] } of STEPS) {
    const outcomes = await Promise.allSettled([ours, theirs].map(async (on) => on.observe((await act(on)) ?? "main")));
    for (const { status, reason } of outcomes) if (status === "rejected") throw reason;
    const [seen, oracle] = outcomes.map(({ value }) => value);
    assert.deepEqual(seen, oracle);
    assert.deepEqual(seen, { ...seen, ...expected });
    const written = seen.rows.map((row) => row.node_id);
    for (const nodeId of has) assert.ok(written.includes(nodeId), `${name}: ${nodeId} wrote no row`);
    passed(name);
  }

  assert.match(theirs.log, /reducer changed/i);
  assert.doesNotMatch(ours.log, /reducer changed/i);
  passed("our hook leaves out the false warning that the reducer changed");

  ours.edit("release", 'kind: z.enum(["signal", "timeout"])', "reviewer: z.string()");
  ours.edit("release", "timedOut(outputs.reviewWait", 'timedOut("reviewWait"');
  await ours.run(up(ours, "release", "untagged", { version: "2.4.1" }), [1]);
  assert.equal(ours.observe("untagged").error.code, "TASK_OUTPUT_SCHEMA_INVALID");
  passed("our hook refuses timedOut() on an output that can't hold a timeout");
}
