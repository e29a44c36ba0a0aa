/** @jsxImportSource smithers-orchestrator */
import { openSmithersBackend } from "smithers-orchestrator";
import { useKeeper } from "../keeper.ts";

const { Workflow, smithers } = await openSmithersBackend({});

export default smithers((ctx) => {
  useKeeper(ctx.runId, ctx.input);
  return <Workflow name="misplaced-hook" />;
});
