// Runs under Bun, in a project: drives its workflow with real Smithers while signals arrive at random moments.
// With `resume RUN` it only says whether Smithers takes that run up again.
import { resolve } from "node:path";
import { forkRun } from "@smithers-orchestrator/time-travel/fork";
import { Effect } from "effect";
import { runWorkflow, SmithersDb, signalRun } from "smithers-orchestrator";

const workflowPath = resolve(".smithers/workflows/races.tsx");
const { default: workflow } = await import(workflowPath);
const adapter = new SmithersDb(workflow.db);
const run = (options) => Effect.runPromise(runWorkflow(workflow, { workflowPath, input: {}, ...options }));

async function race(runId, options) {
  let isOver = false;
  const running = run({ runId, ...options }).finally(() => {
    isOver = true;
  });
  for (let sent = 0; sent < 12 && !isOver; sent++) {
    await Bun.sleep(Math.random() * 400);
    // The run may not be stored yet.
    await Effect.runPromise(signalRun(adapter, runId, "NOTE", { text: `note ${sent}` })).catch(() => {});
  }
  const { status, error } = await running;
  if (status === "failed") throw new Error(`${runId} failed: ${error.message}`);
}

const [command, argument] = process.argv.slice(2);
if (command === "resume") {
  const { error } = await run({ runId: argument, resume: true }).catch((thrown) => ({ error: thrown }));
  console.log(error ? `refused ${error.message}` : "resumed");
} else {
  for (let seed = 0; seed < Number(argument); seed++) {
    const runId = `race-${seed}`;
    await race(runId, { input: { seed }, maxConcurrency: 2 + (seed % 3) * 3 });
    if (seed % 2 === 1) continue;
    await Effect.runPromise(signalRun(adapter, runId, "AGAIN", {}));
    await race(runId, { resume: true });
  }
  await forkRun(adapter, { parentRunId: "race-0", frameNo: 4 });
}
process.exit(0);
