/** @jsxImportSource smithers-orchestrator */
import { openSmithersBackend, WaitForEvent } from "smithers-orchestrator";
import { z } from "zod";
import { useKeeper } from "../keeper.ts";

const { Workflow, smithers, outputs } = await openSmithersBackend({
  input: z.object({ event: z.string(), payload: z.object({ k: z.number() }) }),
  go: z.object({}),
});

function Body({ ctx }) {
  useKeeper(ctx.runId, ctx.input);
  return <WaitForEvent id="go" event="go" output={outputs.go} />;
}

export default smithers((ctx) => <Workflow name="webhook"><Body ctx={ctx} /></Workflow>);
