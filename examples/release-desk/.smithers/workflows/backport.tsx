/** @jsxImportSource smithers-orchestrator */
// Carries a fix to older release branches. Like most workflows, it has no machine.
import { Approval, approvalDecisionSchema, createSmithers, Loop, Parallel, Sequence, Timer } from "smithers-orchestrator";
import { z } from "zod";
import { coders, planner, reviewer } from "../coders";

const { Workflow, Task, smithers, outputs } = createSmithers({
  input: z.object({ branches: z.array(z.string()), coder: z.enum(["large", "small"]), soak: z.boolean() }),
  plan: z.object({ steps: z.string() }),
  port: z.object({ summary: z.string() }),
  verdict: z.object({ accepted: z.boolean(), feedback: z.string() }),
  consent: approvalDecisionSchema,
  pushed: z.object({ branches: z.number() }),
});

export default smithers((ctx) => {
  const { branches, coder, soak } = ctx.input;
  const plan = ctx.latest(outputs.plan, "plan");
  const verdict = ctx.latest(outputs.verdict, "review");
  const summaries = branches.map((branch) => ctx.latest(outputs.port, `port-${branch}`)?.summary);
  return (
    <Workflow name="backport">
      <Sequence>
        <Task id="plan" output={outputs.plan} agent={planner}>
          {`Plan the backport of the upload fix to ${branches.join(" and ")}.`}
        </Task>
        <Loop id="polish" until={verdict?.accepted === true} maxIterations={3}>
          <Sequence>
            <Parallel>
              {branches.map((branch) => (
                <Task key={branch} id={`port-${branch}`} output={outputs.port} agent={coders[coder]} retries={1}>
                  {`Carry the upload fix onto ${branch}.\n\n${plan?.steps}\n\nFeedback: ${verdict?.feedback ?? "none"}`}
                </Task>
              ))}
            </Parallel>
            <Task id="review" output={outputs.verdict} agent={reviewer}>
              {`Review these backports:\n${summaries.join("\n")}`}
            </Task>
          </Sequence>
        </Loop>
        {soak && <Timer id="soak" duration="1m" />}
        <Approval id="consent" output={outputs.consent} request={{ title: "Push these backports?" }} />
        <Task id="push" output={outputs.pushed}>
          {{ branches: branches.length }}
        </Task>
      </Sequence>
    </Workflow>
  );
});
