// `node dispatcher-program.mjs WORKERS JOBS` spawns workers, and hands each job to another one, which answers.
import { setImmediate as tick } from "node:timers/promises";
import { assign, createActor, createMachine, enqueueActions, sendParent, sendTo } from "xstate";

const [workers, jobs] = process.argv.slice(2).map(Number);

const work = [assign({ jobs: ({ context }) => context.jobs + 1 }), sendParent({ type: "RESULT" })];
const worker = createMachine({
  id: "worker",
  context: { jobs: 0 },
  initial: "cold",
  states: { cold: { on: { JOB: { target: "warm", actions: work } } }, warm: { on: { JOB: { actions: work } } } },
});

const pass = sendTo(({ event }) => `worker${(event.job * 7) % workers}`, { type: "JOB" });
const dispatcher = createMachine({
  id: "dispatcher",
  context: { done: 0 },
  entry: enqueueActions(({ enqueue }) => {
    for (let n = 0; n < workers; n++) enqueue.spawnChild(worker, { id: `worker${n}` });
  }),
  initial: "idle",
  states: {
    idle: { on: { SUBMIT: { target: "busy", actions: pass } } },
    busy: { on: { RESULT: { target: "idle", actions: assign({ done: ({ context }) => context.done + 1 }) } } },
  },
});

const actor = createActor(dispatcher).start();
for (let job = 0; job < jobs; job++) {
  actor.send({ type: "SUBMIT", job });
  if (job % 100 === 0) await tick();
}
