// Runs under Bun, in a project: drives the workflows of plan.json with real Smithers, and writes what the hook saw to
// seen.json. One process does it all, since Smithers' command line takes seconds to start.
import { readFileSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { approveNode } from "@smithers-orchestrator/engine/approvals";
import { forkRun } from "@smithers-orchestrator/time-travel/fork";
import { Effect } from "effect";
import { runWorkflow, SmithersDb, signalRun } from "smithers-orchestrator";

/** The machine's context at each render since the run last started, by run id. */
const renders = new Map();
globalThis.noteRender = (runId, context) => {
  renders.set(runId, [...(renders.get(runId) ?? []), structuredClone(context)]);
};

/** Smithers gives `ctx.auth` only to the first render after a start, and Foldback replays each render like that one. */
function lastContextOf(runId) {
  const contexts = renders.get(runId);
  return { ...contexts.at(-1), auth: contexts[0].auth };
}

/** Importing a workflow adds its columns to the shared tables, so each is only opened when its turn comes. */
async function open({ name }) {
  const workflowPath = resolve(`.smithers/workflows/${name}.tsx`);
  const { default: workflow } = await import(workflowPath);
  function run(options) {
    renders.delete(options.runId);
    return Effect.runPromise(runWorkflow(workflow, { workflowPath, input: {}, ...options }));
  }
  return { run, adapter: new SmithersDb(workflow.db) };
}

async function runAndResume(plan) {
  const { name: runId, input, auth, resumes } = plan;
  const { run, adapter } = await open(plan);
  const beforeResume = [
    () => Effect.runPromise(approveNode(adapter, runId, "gate", 0)),
    () => Effect.runPromise(signalRun(adapter, runId, "answer", { sure: true })),
    () => {},
  ];
  let result = await run({ runId, input, auth });
  for (const step of beforeResume.slice(0, resumes)) {
    if (result.status === "failed") break;
    await step();
    result = await run({ runId, resume: true });
  }
  if (result.status === "failed") throw new Error(`${runId} failed: ${(result.error.cause ?? result.error).message}`);
  return { runId, kind: resumes > 0 ? "resumed runs" : "runs", context: lastContextOf(runId) };
}

/** Makes the same fork twice. The first render of the one that is resumed tells what the other one would see. */
async function forkTwice(plan) {
  const { run, adapter } = await open(plan);
  const { frameNo } = await adapter.getLastFrame(plan.name);
  const fork = () => forkRun(adapter, { parentRunId: plan.name, frameNo, inputOverrides: plan.override });
  const { runId: resumed } = await fork();
  const { error } = await run({ runId: resumed, resume: true });
  // Smithers can't restore every snapshot: on Postgres, for one, it refuses its own 1 for an input's boolean.
  if (error && !renders.has(resumed)) return [];
  if (error) throw new Error(`The fork of ${plan.name} failed: ${error.message}`);
  const { runId: untouched } = await fork();
  const firstRender = JSON.stringify(renders.get(resumed)[0]).replaceAll(resumed, untouched);
  return [
    { runId: resumed, kind: "resumed forks", context: lastContextOf(resumed) },
    { runId: untouched, kind: "untouched forks", context: JSON.parse(firstRender) },
  ];
}

const plans = JSON.parse(readFileSync("plan.json", "utf8"));
const seen = [];
for (const plan of plans) seen.push({ workflow: plan.name, ...(await runAndResume(plan)) });
for (const plan of plans) {
  for (const fork of await forkTwice(plan)) seen.push({ workflow: plan.name, ...fork });
}
writeFileSync("seen.json", JSON.stringify(seen));
process.exit(0);
