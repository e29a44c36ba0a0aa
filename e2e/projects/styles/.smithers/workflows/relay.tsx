// A subflow, a Signal with children, and continue-as-new.
import { counterTo } from "@machines";
import { createSmithers, eventReceived, Subflow, useSmithersMachine, z } from "~/kit";
import leg from "./leg";

const { Workflow, Task, Sequence, Signal, continueAsNew, smithers, outputs, useCtx } = createSmithers({
  input: z.object({ runner: z.string() }),
  split: z.object({ seconds: z.number() }),
  baton: z.object({ to: z.string().toLowerCase() }),
  handover: z.object({ to: z.string() }),
});

const passes = counterTo("passes", 1);

function Relay() {
  const ctx = useCtx();
  const state = useSmithersMachine(passes, {
    id: "passes",
    events: [eventReceived("baton", outputs.baton, {}, () => ({ type: "TICK" }))],
  });
  const carriedOver = state.matches("counting") && ctx.outputMaybe(outputs.handover, { nodeId: "hand-lea" });
  return (
    <Workflow name="relay">
      {carriedOver ? (
        <Signal id="finish" schema={outputs.baton} />
      ) : (
        <Sequence>
          <Subflow id="first-leg" workflow={leg} input={{ firstLap: 60 }} output={outputs.split} />
          <Signal id="baton" schema={outputs.baton}>
            {({ to }: any) => (
              <Sequence>
                <Task id={`hand-${to}`} output={outputs.handover}>{{ to }}</Task>
                {continueAsNew({ to })}
              </Sequence>
            )}
          </Signal>
        </Sequence>
      )}
    </Workflow>
  );
}

export default smithers(() => <Relay />);
