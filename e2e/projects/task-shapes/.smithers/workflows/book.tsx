/** @jsxImportSource smithers-orchestrator */
import { createSmithers, Loop, Parallel, Sequence, Subflow } from "smithers-orchestrator";
import { z } from "zod";
import { writer } from "../agents";

const { Workflow, Task, smithers, outputs } = createSmithers({
  input: z.object({ title: z.string() }),
  draft: z.object({ text: z.string() }),
  proof: z.object({ text: z.string() }),
  output: z.object({ text: z.string() }),
});

const proofread = smithers((ctx) => (
  <Workflow name="proofread">
    <Task id="read" output={outputs.output} agent={writer}>{`Proofread ${ctx.input.title}.`}</Task>
  </Workflow>
));

export default smithers((ctx) => (
  <Workflow name="book">
    <Sequence>
      <Task id="skipped" output={outputs.draft} skipIf>{{ text: "never" }}</Task>
      <Loop id="chapters" until={false} maxIterations={2} onMaxReached="return-last">
        <Sequence>
          <Loop until={false} maxIterations={2} onMaxReached="return-last">
            <Task id="page" output={outputs.draft} agent={writer}>{`Write page ${ctx.outputs.draft.length + 1} of ${ctx.input.title}.`}</Task>
          </Loop>
          <Subflow id="proof" workflow={proofread} input={{ title: ctx.input.title }} output={outputs.proof} />
        </Sequence>
      </Loop>
      <Parallel>
        <Task id="caption" output={outputs.draft} agent={writer} retries={1}>Caption the cover.</Task>
        <Sequence>
          <Task id="count" output={outputs.draft}>{() => ({ text: "4 pages" })}</Task>
          <Task id="index" output={outputs.draft}>{{ text: "A to Z" }}</Task>
        </Sequence>
      </Parallel>
    </Sequence>
  </Workflow>
));
