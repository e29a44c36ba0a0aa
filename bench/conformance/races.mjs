// `foldback check` on runs whose tasks end together and whose signals race the renders, and on whether they resume.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { appendFileSync, cpSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";

const execute = promisify(execFile);

/** Every row changes which tasks are mounted, and what they are asked. */
const WORKFLOW = `/** @jsxImportSource smithers-orchestrator */
import { createSmithers, WaitForEvent } from "smithers-orchestrator";
import { eventReceived, taskOutput, useSmithersMachine } from "smithers-orchestrator/xstate";
import { assign, createMachine } from "xstate";
import { z } from "zod";

const { Workflow, Task, Parallel, Sequence, smithers, outputs, useCtx } = createSmithers({
  input: z.object({ seed: z.number() }),
  work: z.object({ ok: z.boolean() }),
  again: z.object({}),
});
const agent = {
  id: "scripted",
  async generate({ prompt, taskContext }) {
    await Bun.sleep(Math.random() < 0.6 ? 0 : Math.random() * 300);
    if (prompt.includes("flaky") && taskContext.attempt === 1) throw new Error("Try again.");
    return { output: { ok: true }, text: '{"ok":true}' };
  },
};
const count = (key) => ({ actions: assign({ [key]: ({ context }) => context[key] + 1 }) });
const machine = createMachine({
  context: { done: [], notes: 0, round: 0 },
  on: {
    DONE: { actions: assign({ done: ({ context, event }) => [...context.done, event.id] }) },
    NOTE: count("notes"),
    AGAIN: count("round"),
  },
});
const events = [
  taskOutput(outputs.work, {}, (_, { nodeId }) => ({ type: "DONE", id: nodeId })),
  eventReceived("NOTE", z.object({ text: z.string() }), {}, () => ({ type: "NOTE" })),
  eventReceived("AGAIN", z.object({}), {}, () => ({ type: "AGAIN" })),
];
const Brief = ({ done, schema }) => <>After {done} tasks & more, answer like {schema}</>;

function Body() {
  const { seed } = useCtx().input;
  const { done, notes, round } = useSmithersMachine(machine, { id: "m", events }).context;
  const retry = { retries: 1, retryPolicy: { backoff: "fixed", initialDelayMs: 20 } };
  const lane = (index) => {
    const [a, b, c] = ["a", "b", "c"].map((step) => [step, round, index].join("-"));
    return (
      <Sequence key={index}>
        {!done.includes(a) && <Task id={a} output={outputs.work} agent={agent} {...retry}>{(index === 1 ? "flaky " : "") + done.length + " done, " + notes + " notes"}</Task>}
        {done.includes(a) && <Task id={b} output={outputs.work}>{{ ok: true }}</Task>}
        {index === 0 && <Task id={c} output={outputs.work} agent={agent} deps={{ before: outputs.work }} needs={{ before: b }}>{({ before }) => <>It was "{String(before.ok)}" at {notes}</>}</Task>}
        {index === 2 && done.includes(b) && <Task id={c} output={outputs.work} agent={agent}><Brief done={done.length} /></Task>}
      </Sequence>
    );
  };
  return (
    <Sequence>
      <Parallel>
        {Array.from({ length: 3 + (seed % 5) }, (_, index) => lane(index))}
        <Task id={"note-" + notes} output={outputs.work} agent={agent}>{"Asked at " + Date.now() + " about note " + notes}</Task>
      </Parallel>
      <WaitForEvent id={"again-" + round} event="AGAIN" output={outputs.again} />
    </Sequence>
  );
}

export default smithers(() => <Workflow name="races"><Body /></Workflow>);
`;

export async function checkRaces(stage, repository, { runs = 6, name = "races" } = {}) {
  const folder = join(stage, name);
  const file = join(folder, ".smithers/workflows/races.tsx");
  mkdirSync(join(file, ".."), { recursive: true });
  writeFileSync(file, WORKFLOW);
  cpSync(join(repository, "bench/conformance/drive-races.mjs"), join(folder, "drive.mjs"));
  const options = { cwd: folder, env: { PATH: process.env.PATH, HOME: stage }, maxBuffer: 2 ** 28 };
  const drive = (...args) => execute(join(stage, "node_modules/.bin/bun"), ["drive.mjs", ...args], options);
  const cli = join(stage, "node_modules/foldback/dist/cli.js");

  async function expectMatches(resumable) {
    const { stdout } = await execute(process.execPath, [cli, "check", "--json"], options).catch((failure) => failure);
    const results = JSON.parse(stdout).runs;
    for (const result of results) {
      const found = [result.verdict, result.prompts, result.resumable];
      assert.deepEqual(found, ["matches", [], resumable], JSON.stringify(result));
    }
    const fork = results.find(({ run }) => !run.startsWith("race-")).run;
    for (const run of ["race-1", fork]) {
      assert.match((await drive("resume", run)).stdout, resumable ? /^resumed$/m : /^refused .*metadata changed/m);
    }
    return results.reduce((sum, { basis }) => sum + basis.frames, 0);
  }

  await drive("race", String(runs));
  appendFileSync(file, "// An edit that changes nothing.\n");
  const frames = await expectMatches(false);
  writeFileSync(file, WORKFLOW);
  await expectMatches(true);
  return `${frames} frames of racing runs match, and the runs resume where the check says so`;
}
