import { taskOutput, useSmithersMachine } from "smithers-orchestrator/xstate";
import { assign, createMachine } from "xstate";

/** Keeps all that it is handed, and says whether the tests passed. */
const keeper = createMachine({
  context: ({ input }) => ({ input, rows: {} }),
  initial: "testing",
  states: {
    testing: {
      always: [
        { guard: ({ context }) => context.rows.test?.exit_code === 0, target: "passed" },
        { guard: ({ context }) => "test" in context.rows, target: "failed" },
      ],
    },
    passed: {},
    failed: {},
  },
  on: {
    ROW: { actions: assign({ rows: ({ context, event }) => ({ ...context.rows, [event.nodeId]: event.row }) }) },
  },
});

const events = [taskOutput("result", {}, (row, { nodeId }) => ({ type: "ROW", nodeId, row }))];

/** Prints what the hook gives, which is where expected.json comes from. */
export function useKeeper(runId: string, input: unknown) {
  const snapshot = useSmithersMachine(keeper, { id: "keeper", input, events });
  console.log(`SEEN ${JSON.stringify({ runId, value: snapshot.value, context: snapshot.context })}`);
  return snapshot;
}
