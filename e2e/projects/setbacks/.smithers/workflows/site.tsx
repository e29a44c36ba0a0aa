/** @jsxImportSource smithers-orchestrator */
import {
  Approval,
  approvalDecisionSchema,
  createSmithers,
  Loop,
  Parallel,
  Sequence,
  Subflow,
  TryCatchFinally,
} from "smithers-orchestrator";
import { z } from "zod";

const { Workflow, Task, smithers, outputs } = createSmithers({
  input: z.object({ shape: z.string() }),
  note: z.object({ text: z.string() }),
  gate: approvalDecisionSchema,
});

const pause = (ms: number) => new Promise((done) => setTimeout(done, ms));
const done = { text: "Done." };
const failAfter = (ms: number, message: string) => () => pause(ms).then(() => Promise.reject(new Error(message)));

const ask = <Approval id="ask" output={outputs.gate} request={{ title: "Publish?" }} />;
const build = <Task id="build" output={outputs.note} noRetry>{failAfter(800, "The build broke.")}</Task>;
const lint = (ms: number) => <Task id="lint" output={outputs.note} noRetry continueOnFail>{failAfter(ms, "No linter.")}</Task>;
const upload = <Task id="upload" output={outputs.note}>{() => pause(600_000).then(() => done)}</Task>;
const fetchFonts = (
  <Task id="fetch" output={outputs.note} retries={2} retryPolicy={{ initialDelayMs: 8000 }}>
    {failAfter(0, "The line is busy.")}
  </Task>
);
const mirror = smithers(() => <Workflow name="mirror">{upload}</Workflow>);

export default smithers((ctx) => {
  const shapes = {
    tolerated: <Parallel>{build}{lint(2000)}</Parallel>,
    "cut-short": <Parallel>{build}{fetchFonts}</Parallel>,
    "parked-between-attempts": <Parallel>{ask}{fetchFonts}</Parallel>,
    "out-of-rounds": <Loop id="tidy" until={false} maxIterations={2} onMaxReached="fail">{lint(0)}</Loop>,
    "left-mid-round": (
      <Sequence>
        <Loop id="edit" until={ctx.latest(outputs.note, "draft") !== undefined}>
          <Sequence>
            <Task id="draft" output={outputs.note}>{done}</Task>
            <Task id="revise" output={outputs.note}>{done}</Task>
          </Sequence>
        </Loop>
        {ask}
      </Sequence>
    ),
    "denial-in-try": <TryCatchFinally id="try" try={ask} catch={<Task id="apologise" output={outputs.note}>{done}</Task>} />,
    "wrong-shape": (
      <Sequence>
        <Task id="count" output={outputs.note} retries={3} continueOnFail>{() => ({ text: 1 })}</Task>
        {upload}
      </Sequence>
    ),
    "in-subflow": <Subflow id="mirror" workflow={mirror} input={{ shape: "" }} output={outputs.note} />,
  };
  return (
    <Workflow name="site">
      <Sequence>
        {shapes[ctx.input.shape]}
        <Task id="publish" output={outputs.note}>{done}</Task>
      </Sequence>
    </Workflow>
  );
});
