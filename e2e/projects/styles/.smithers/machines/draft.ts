import { assign, createMachine } from "xstate";

export default createMachine({
  id: "draft",
  context: { rounds: [] as string[], verdict: null },
  initial: "writing",
  states: {
    writing: {
      on: { WRITTEN: { target: "reading", actions: assign({ rounds: ({ context, event }) => [...context.rounds, event.by] }) } },
    },
    reading: { on: { LIKED: "checking", DISLIKED: "writing" } },
    checking: { on: { CHECKED: { target: "done", actions: assign({ verdict: ({ event }) => event.passed }) } } },
    done: { type: "final" },
  },
});
