import { assign, createMachine } from "xstate";

export const hostMachine = createMachine({
  id: "host",
  context: ({ input }: any) => ({ host: input.host, build: input.build, millis: null }),
  initial: "deploying",
  states: {
    deploying: { on: { DEPLOYED: { target: "live", actions: assign({ millis: ({ event }) => event.millis }) } } },
    live: { type: "final" },
  },
});

export const counterTo = (id: string, goal: number) =>
  createMachine({
    id,
    context: { count: 0 },
    initial: "counting",
    states: {
      counting: {
        always: { guard: ({ context }) => context.count >= goal, target: "reached" },
        on: { TICK: { actions: assign({ count: ({ context }) => context.count + 1 }) } },
      },
      reached: { type: "final" },
    },
  });
