/** @jsxImportSource smithers-orchestrator */
import { openSmithersBackend, WaitForEvent } from "smithers-orchestrator";
import { z } from "zod";
import { useKeeper } from "../keeper.ts";

const { Workflow, Task, Sequence, smithers, outputs } = await openSmithersBackend({
  input: z.object({ user_id: z.string(), dry: z.boolean().optional(), retries: z.number().optional() }),
  result: z.object({ exit_code: z.number(), ok: z.boolean(), payload: z.string(), failed_tests: z.array(z.string()) }),
  go: z.object({}),
});

const result = { exit_code: 0, ok: true, payload: '{"a":1}', failed_tests: ["none"] };

/** A resume never reaches "build", which is unmounted once it has its row. */
function Suite({ ctx }) {
  const { context } = useKeeper(ctx.runId, ctx.input);
  return (
    <Sequence>
      {!context.rows.build && <Task id="build" output={outputs.result}>{{ ...result, payload: "text" }}</Task>}
      <Task id="test" output={outputs.result}>{{ ...result, payload: ctx.input.dry ? result.payload : "text" }}</Task>
      <WaitForEvent id="go" event="go" output={outputs.go} />
    </Sequence>
  );
}

export default smithers((ctx) => <Workflow name="suite"><Suite ctx={ctx} /></Workflow>);
