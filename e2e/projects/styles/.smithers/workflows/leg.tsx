// The subflow of relay.tsx.
import { counterTo } from "@machines";
import * as kit from "~/kit";

const { Workflow, Task, smithers, outputs } = kit.createSmithers({
  input: kit.z.object({ firstLap: kit.z.number() }),
  lap: kit.z.object({ seconds: kit.z.number() }),
  output: kit.z.object({ seconds: kit.z.number() }),
});

const laps = counterTo("laps", 2);

function Leg({ firstLap }: { firstLap: number }) {
  const { status, context } = kit.useSmithersMachine(laps, {
    id: "laps",
    events: [kit.taskOutput(outputs.lap, {}, () => ({ type: "TICK" }))],
  });
  if (status === "done") return <Task id="total" output={outputs.output}>{{ seconds: 2 * firstLap + 1 }}</Task>;
  return <Task id={`lap-${context.count}`} output={outputs.lap}>{{ seconds: firstLap + context.count }}</Task>;
}

export default smithers(({ input }) => <Workflow name="leg"><Leg {...input} /></Workflow>);
