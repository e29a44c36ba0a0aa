// Top-level await, machines in a list, computeMachineState, tasks that finish together, a retry, deps and skipIf.
import { counterTo, hostMachine } from "@machines";
import { computeMachineState, openSmithersBackend, taskOutput, useSmithersMachine, z } from "~/kit";

const { Workflow, Task, Sequence, Parallel, smithers, outputs, useCtx } = await openSmithersBackend({
  input: z.object({ hosts: z.array(z.string()) }),
  artifact: z.object({ build: z.string() }),
  deploy: z.object({ millis: z.number() }),
  notice: z.object({ text: z.string() }),
});

const counters = [counterTo("quorum", 2), counterTo("everyone", 4)];
let uploads = 0;

function upload() {
  if (uploads++ === 0) throw new Error("The registry is busy");
  return { build: "b42" };
}

function Host({ host }: { host: string }) {
  const artifact = useCtx().outputMaybe(outputs.artifact, { nodeId: "upload" });
  const state = useSmithersMachine(hostMachine, {
    id: `host-${host}`,
    input: { host, build: artifact?.build ?? null },
    events: [taskOutput(outputs.deploy, { nodeId: `deploy-${host}` }, ({ millis }: any) => ({ type: "DEPLOYED", millis }))],
  });
  if (!artifact || state.status === "done") return null;
  return <Task id={`deploy-${host}`} output={outputs.deploy}>{{ millis: host.length * 10 }}</Task>;
}

export default smithers((ctx) => {
  const events = [taskOutput(outputs.deploy, {}, () => ({ type: "TICK" }))];
  const [quorum, everyone] = counters.map((machine) => computeMachineState(ctx, machine, { id: machine.id, events }));
  return (
    <Workflow name="fleet">
      <Sequence>
        <Task id="upload" output={outputs.artifact} retries={1} retryPolicy={{ initialDelayMs: 10 }}>{upload}</Task>
        <Parallel>{ctx.input.hosts.map((host: string) => <Host key={host} host={host} />)}</Parallel>
        <Parallel skipIf={!quorum.matches("reached")}>
          <Task id="announce" output={outputs.notice} deps={{ upload: outputs.artifact }}>
            {({ upload }: any) => ({ text: `${upload.build} is live` })}
          </Task>
        </Parallel>
        <Task id="apologise" output={outputs.notice} skipIf={everyone.matches("reached")}>{{ text: "Some hosts are behind" }}</Task>
      </Sequence>
    </Workflow>
  );
});
