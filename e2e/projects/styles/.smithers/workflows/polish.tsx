// A loop whose ids come from ctx.iteration, TryCatchFinally and a composite component.
import { draftMachine } from "@machines";
import { approvalDecided, approvalDecisionSchema, CheckSuite, createSmithers, taskOutput, TryCatchFinally, useSmithersMachine, z } from "~/kit";

const { Workflow, Task, Approval, Sequence, Loop, smithers, outputs, useCtx } = createSmithers({
  input: z.object({ title: z.string() }),
  page: z.object({ words: z.number() }),
  opinion: approvalDecisionSchema,
  chore: z.object({ did: z.string() }),
  verdict: z.object({ passed: z.boolean() }),
});

function spellCheck(): never {
  throw new Error("No dictionary");
}

function Polish() {
  const { iteration, iterations } = useCtx();
  const state = useSmithersMachine(draftMachine, {
    id: "draft",
    events: [
      taskOutput(outputs.page, {}, (_: unknown, { nodeId }: any) => ({ type: "WRITTEN", by: nodeId })),
      approvalDecided(outputs.opinion, {}, ({ approved }: any) => ({ type: approved ? "LIKED" : "DISLIKED" })),
      taskOutput(outputs.verdict, { nodeId: "final-verdict" }, ({ passed }: any) => ({ type: "CHECKED", passed })),
    ],
  });
  const liked = state.matches("checking") || state.matches("done");
  return (
    <Workflow name="polish">
      <Sequence>
        <Task id="outline" output={outputs.page}>{{ words: 400 }}</Task>
        <Loop id="rounds" until={liked} maxIterations={4}>
          <Sequence>
            <Approval id={`read-${iterations?.rounds ?? 0}`} output={outputs.opinion} request={{ title: "Is it good?" }} onDeny="continue" />
            <Task id={`write-${iteration}`} output={outputs.page} skipIf={liked}>{{ words: 300 - iteration * 50 }}</Task>
          </Sequence>
        </Loop>
        <TryCatchFinally
          id="spelling"
          try={<Task id="spell" output={outputs.chore} retries={0}>{spellCheck}</Task>}
          catch={<Task id="skim" output={outputs.chore}>{{ did: "skimmed" }}</Task>}
          finally={<Task id="tidy" output={outputs.chore}>{{ did: "tidied" }}</Task>}
        />
        {liked && <CheckSuite id="final" checks={[{ id: "links", command: "true" }]} verdictOutput={outputs.verdict} />}
      </Sequence>
    </Workflow>
  );
}

export default smithers(() => <Polish />);
