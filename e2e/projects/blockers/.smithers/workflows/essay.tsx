/** @jsxImportSource smithers-orchestrator */
import { existsSync } from "node:fs";
import { createSmithers, WaitForEvent } from "smithers-orchestrator";
import { eventReceived, taskOutput, timedOut, useSmithersMachine } from "smithers-orchestrator/xstate";
import { assign, createMachine } from "xstate";
import { z } from "zod";

// An essay is written, and rewritten on request, until it is accepted or the editor stays silent.
const { Workflow, Task, smithers, outputs, useCtx } = createSmithers({
  input: z.object({
    patienceMs: z.number().default(3_000_000_000_000),
    /** What goes wrong with the writing, until there is a file called `mended`. */
    trouble: z.enum(["none", "hangs", "throws"]).default("none"),
    lenient: z.boolean().default(false),
    cites: z.boolean().default(false),
  }),
  essay: z.object({ text: z.string(), sources: z.array(z.string()).optional() }),
  verdict: z.object({ kind: z.enum(["signal", "timeout"]), payload: z.unknown().optional() }),
});

const essayMachine = createMachine({
  id: "essay",
  context: { round: 0, wish: "" },
  initial: "writing",
  states: {
    writing: { on: { WRITTEN: "reading" } },
    reading: {
      on: {
        REWRITE: {
          target: "writing",
          actions: assign({ round: ({ context }) => context.round + 1, wish: ({ event }) => event.wish }),
        },
        ACCEPT: "accepted",
        SILENCE: "dropped",
      },
    },
    accepted: { type: "final" },
    dropped: { type: "final" },
  },
});

function Essay() {
  const { patienceMs, trouble, lenient, cites } = useCtx().input;
  const state = useSmithersMachine(essayMachine, {
    id: "essay",
    events: [
      taskOutput(outputs.essay, {}, () => ({ type: "WRITTEN" })),
      eventReceived("rewrite", z.object({ wish: z.string() }), {}, ({ wish }) => ({ type: "REWRITE", wish })),
      eventReceived("accept", null, {}, () => ({ type: "ACCEPT" })),
      timedOut(outputs.verdict, {}, () => ({ type: "SILENCE" })),
    ],
  });
  const { round, wish } = state.context;

  async function write() {
    if (trouble === "throws" && !existsSync("mended")) throw new Error("The printer is out of ink.");
    while (trouble === "hangs" && !existsSync("mended")) await new Promise((done) => setTimeout(done, 100));
    return { text: `An essay. ${wish}`, sources: cites ? ["A dictionary"] : undefined };
  }

  return (
    <Workflow name="essay">
      {state.matches("writing") && (
        <Task id={`write-${round}`} output={outputs.essay} retries={1} continueOnFail={lenient}>
          {write}
        </Task>
      )}
      {state.matches("reading") && (
        <WaitForEvent id={`verdict-${round}`} event="rewrite" output={outputs.verdict} timeoutMs={patienceMs} onTimeout="continue" tagged />
      )}
    </Workflow>
  );
}

export default smithers(() => <Essay />);
