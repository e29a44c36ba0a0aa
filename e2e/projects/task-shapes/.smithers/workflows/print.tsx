/** @jsxImportSource smithers-orchestrator */
import { Approval, approvalDecisionSchema, createSmithers, HumanTask, Loop, Parallel, Sequence, Subflow } from "smithers-orchestrator";
import { z } from "zod";

const { Workflow, Task, smithers, outputs } = createSmithers({
  input: z.object({ title: z.string() }),
  draft: z.object({ text: z.string() }),
  proof: z.object({ text: z.string() }),
  output: z.object({ text: z.string() }),
  consent: approvalDecisionSchema,
});

const signOff = smithers(() => (
  <Workflow name="sign-off">
    <Sequence>
      <Approval id="consent" output={outputs.consent} request={{ title: "Print it?" }} />
      <Task id="stamp" output={outputs.output}>{{ text: "signed" }}</Task>
    </Sequence>
  </Workflow>
));

export default smithers((ctx) => (
  <Workflow name="print">
    <Sequence>
      <Parallel>
        {["front", "back"].map((side) => (
          <Sequence key={side}>
            <Loop id={`${side}-coats`} until={false} maxIterations={2} onMaxReached="return-last">
              <Task id={side} output={outputs.draft}>{{ text: side }}</Task>
            </Loop>
          </Sequence>
        ))}
      </Parallel>
      <Subflow id="sign" workflow={signOff} input={ctx.input} output={outputs.proof} />
      <HumanTask id="paper" output={outputs.draft} prompt="Which paper?" />
    </Sequence>
  </Workflow>
));
