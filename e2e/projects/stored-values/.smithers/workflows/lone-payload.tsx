/** @jsxImportSource smithers-orchestrator */
import { openSmithersBackend, WaitForEvent } from "smithers-orchestrator";
import { z } from "zod";
import { useKeeper } from "../keeper.ts";

const { Workflow, smithers, outputs } = await openSmithersBackend({
  input: z.object({ payload: z.any() }),
  go: z.object({}),
});

function Body({ ctx }) {
  useKeeper(ctx.runId, ctx.input);
  return <WaitForEvent id="go" event="go" output={outputs.go} />;
}

export default smithers((ctx) => <Workflow name="lone-payload"><Body ctx={ctx} /></Workflow>);
