/** @jsxImportSource smithers-orchestrator */
import { existsSync } from "node:fs";
import { Approval, approvalDecisionSchema, createSmithers, Parallel } from "smithers-orchestrator";
import { z } from "zod";

// A run that is at work while an approval is still open.
const { Workflow, Task, smithers, outputs } = createSmithers({
  input: z.object({}),
  leave: approvalDecisionSchema,
  bag: z.object({ isPacked: z.boolean() }),
});

async function pack() {
  while (!existsSync("packed")) await new Promise((done) => setTimeout(done, 100));
  return { isPacked: true };
}

export default smithers((ctx) => (
  <Workflow name="errand">
    <Parallel>
      <Approval id="leave" output={outputs.leave} request={{ title: "Take a day off?" }} />
      {ctx.signalRows("start-packing").length > 0 && <Task id="pack" output={outputs.bag}>{pack}</Task>}
    </Parallel>
  </Workflow>
));
