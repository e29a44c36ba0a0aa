/** @jsxImportSource smithers-orchestrator */
import { existsSync } from "node:fs";
import { Approval, approvalDecisionSchema, approvalSelectionSchema, createSmithers, HumanTask, Subflow, Timer, WaitForEvent } from "smithers-orchestrator";
import { z } from "zod";

// No machine. A trip is held up by one thing, either in the run itself or in a subflow.
const holdUp = z.enum(["approval", "selection", "question", "timer", "signal", "failure", "quota"]);
const tables = {
  input: z.object({ holdUp, nested: z.boolean().default(false) }),
  leave: approvalDecisionSchema,
  route: approvalSelectionSchema,
  hotel: z.object({ city: z.string(), nights: z.number() }),
  visa: z.object({ number: z.string() }),
  ticket: z.object({ seat: z.string() }),
  booking: z.object({ seat: z.string() }),
};
const { Workflow, Task, smithers, outputs } = createSmithers(tables);

const ROUTES = [
  { key: "coast", label: "Along the coast" },
  { key: "pass", label: "Over the pass" },
];

const travelAgent = {
  id: "travel-agent",
  tools: {},
  async generate() {
    if (existsSync("mended")) return { output: { seat: "12A" }, text: '{"seat":"12A"}' };
    const details = { failureQuota: true, quotaResetAtMs: Date.now() + 1000 };
    throw Object.assign(new Error("No requests are left."), { code: "AGENT_QUOTA_EXCEEDED", details });
  },
};

function Steps({ by }: { by: z.infer<typeof holdUp> }) {
  function buy() {
    if (by === "failure" && !existsSync("mended")) throw new Error("The train is sold out.");
    return { seat: "12A" };
  }
  return (
    <>
      {by === "approval" && <Approval id="leave" output={outputs.leave} request={{ title: "Take a week off?" }} />}
      {by === "selection" && <Approval id="route" mode="select" options={ROUTES} output={outputs.route} request={{ title: "Which way?" }} />}
      {by === "question" && <HumanTask id="hotel" output={outputs.hotel} prompt="Where do we stay?" />}
      {by === "timer" && <Timer id="sale" duration="2s" />}
      {by === "signal" && <WaitForEvent id="visa" event="visa-issued" output={outputs.visa} />}
      {by === "quota" ? (
        <Task id="buy" output={outputs.ticket} agent={travelAgent}>Buy a ticket.</Task>
      ) : (
        <Task id="buy" output={outputs.ticket} retries={0}>{buy}</Task>
      )}
    </>
  );
}

const booking = smithers(
  (ctx) => (
    <Workflow name="booking">
      <Steps by={ctx.input.holdUp} />
    </Workflow>
  ),
  { output: outputs.ticket },
);

export default smithers((ctx) => (
  <Workflow name="trip">
    {ctx.input.nested ? (
      <Subflow id="book" workflow={booking} input={{ holdUp: ctx.input.holdUp }} output={outputs.booking} retries={0} />
    ) : (
      <Steps by={ctx.input.holdUp} />
    )}
  </Workflow>
));
