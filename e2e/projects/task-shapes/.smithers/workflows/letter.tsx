/** @jsxImportSource smithers-orchestrator */
import { createSmithers, Sequence } from "smithers-orchestrator";
import { z } from "zod";
import { writer } from "../agents";

const { Workflow, Task, smithers, outputs } = createSmithers({
  input: z.object({ title: z.string() }),
  draft: z.object({ text: z.string() }),
});

export default smithers((ctx) => (
  <Workflow name="letter">
    <Sequence>
      {["open", "body", "close"].map((id) => (
        <Task key={id} id={id} output={outputs.draft} agent={writer}>{`Write the ${id} of a letter about ${ctx.input.title}.`}</Task>
      ))}
    </Sequence>
  </Workflow>
));
