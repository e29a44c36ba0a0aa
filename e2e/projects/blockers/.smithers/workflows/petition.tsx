/** @jsxImportSource smithers-orchestrator */
import { createSmithers, WaitForEvent } from "smithers-orchestrator";
import { eventReceived, useSmithersMachine } from "smithers-orchestrator/xstate";
import { assign, createMachine } from "xstate";
import { z } from "zod";

const signature = z.object({ name: z.string() });
const { Workflow, smithers, outputs } = createSmithers({ input: z.object({}), signature });

const petitionMachine = createMachine({
  id: "petition",
  context: { names: [] as string[] },
  initial: "collecting",
  states: {
    collecting: {
      always: { guard: ({ context }) => context.names.length >= 3, target: "handedIn" },
      on: { SIGNED: { actions: assign({ names: ({ context, event }) => [...context.names, event.name] }) } },
    },
    handedIn: { type: "final" },
  },
});

// The trap: three signatures are needed, and the first uses up the only listener.
function Petition() {
  const state = useSmithersMachine(petitionMachine, {
    id: "petition",
    events: [eventReceived("sign", signature, {}, ({ name }) => ({ type: "SIGNED", name }))],
  });
  return (
    <Workflow name="petition">
      {state.matches("collecting") && <WaitForEvent id="signature" event="sign" output={outputs.signature} />}
    </Workflow>
  );
}

export default smithers(() => <Petition />);
