/** @jsxImportSource smithers-orchestrator */
import { openSmithersBackend, WaitForEvent } from "smithers-orchestrator";
import { z } from "zod";
import { useKeeper } from "../keeper.ts";

const { Workflow, smithers, outputs } = await openSmithersBackend({
  go: z.object({}),
});

function Body({ ctx }) {
  useKeeper(ctx.runId, { role: ctx.auth?.role, caller: ctx.auth?.token, worktree: ctx.resolveWorktreePath("trees/a") });
  return <WaitForEvent id="go" event="go" output={outputs.go} />;
}

export default smithers((ctx) => <Workflow name="caller"><Body ctx={ctx} /></Workflow>);
