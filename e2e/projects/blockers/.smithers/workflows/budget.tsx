/** @jsxImportSource smithers-orchestrator */
import { Approval, approvalDecisionSchema, createSmithers } from "smithers-orchestrator";
import { approvalDecided, taskOutput, useSmithersMachine } from "smithers-orchestrator/xstate";
import { createMachine } from "xstate";
import { z } from "zod";

const { Workflow, Task, smithers, outputs, useCtx } = createSmithers({
  input: z.object({ onDeny: z.enum(["continue", "fail", "skip"]) }),
  estimate: z.object({ euros: z.number() }),
  decision: approvalDecisionSchema,
});

const budgetMachine = createMachine({
  id: "budget",
  initial: "estimating",
  states: {
    estimating: { on: { ESTIMATED: "deciding" } },
    deciding: { on: { GRANTED: "granted", REFUSED: "estimating" } },
    granted: { type: "final" },
  },
});

// The trap: a refusal leads back to `estimate`, which has finished and never runs again.
function Budget() {
  const { onDeny } = useCtx().input;
  const state = useSmithersMachine(budgetMachine, {
    id: "budget",
    events: [
      taskOutput(outputs.estimate, {}, () => ({ type: "ESTIMATED" })),
      approvalDecided(outputs.decision, {}, ({ approved }) => ({ type: approved ? "GRANTED" : "REFUSED" })),
    ],
  });
  return (
    <Workflow name="budget">
      {state.matches("estimating") && <Task id="estimate" output={outputs.estimate}>{{ euros: 900 }}</Task>}
      {state.matches("deciding") && <Approval id="grant" output={outputs.decision} onDeny={onDeny} request={{ title: "Spend 900 euros?" }} />}
    </Workflow>
  );
}

export default smithers(() => <Budget />);
