import { assign, setup } from "xstate";
import { z } from "zod";
import { output, signal, workflowFile } from "./in-process.ts";

/** A draft is written and reviewed, and goes back for at most `limit` revisions. */
export const reviewMachine = setup({
  guards: { mayRevise: ({ context }) => context.round < context.limit },
}).createMachine({
  id: "review",
  context: ({ input }) => ({ round: 0, limit: input.limit ?? 1, text: "", likes: 0 }),
  initial: "drafting",
  on: { LIKE: { actions: assign({ likes: ({ context }) => context.likes + 1 }) } },
  states: {
    drafting: { on: { DRAFTED: { target: "inReview", actions: assign({ text: ({ event }) => event.text }) } } },
    inReview: {
      on: {
        REVISE: {
          guard: "mayRevise",
          target: "drafting",
          actions: assign({ round: ({ context }) => context.round + 1 }),
        },
        SHIP: "shipped",
      },
    },
    shipped: { type: "final" },
  },
});

export const draft = (round, text = `text ${round}`) => output("draft", `draft-${round}`, { text });
export const revise = signal("revise", { note: "shorter" });
export const ship = signal("ship");
export const like = signal("like", { counts: true });

export function reviewWorkflow({ machine = reviewMachine, taskId = (round) => `draft-${round}` } = {}) {
  return workflowFile({ draft: z.object({ text: z.string() }) }, (api, ctx) => {
    const { h, Task, WaitForEvent, eventReceived, outputs } = api;
    const state = api.useSmithersMachine(machine, {
      id: "review",
      input: ctx.input,
      events: [
        api.taskOutput(outputs.draft, {}, ({ text }) => ({ type: "DRAFTED", text })),
        eventReceived("revise", z.object({ note: z.string() }), {}, () => ({ type: "REVISE" })),
        eventReceived("ship", null, {}, () => ({ type: "SHIP" })),
        eventReceived("like", null, {}, ({ counts }) => (counts ? { type: "LIKE" } : null)),
      ],
    });
    if (state.matches("drafting")) return h(Task, { id: taskId(state.context.round), output: outputs.draft });
    return state.matches("inReview") ? h(WaitForEvent, { id: "verdict", event: "ship" }) : null;
  });
}
