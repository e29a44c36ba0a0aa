import { defineFold, eventReceived, taskOutput } from "foldback/xstate";
import { assign, setup } from "xstate";

const machine = setup({
  guards: {
    coversFare: ({ context }) => context.credit >= context.fare,
    passedInspection: ({ event }) => event.passed,
  },
  actions: {
    addCredit: assign({ credit: ({ context, event }) => context.credit + event.cents }),
    chargeFare: assign({
      credit: ({ context }) => context.credit - context.fare,
      passengers: ({ context }) => context.passengers + 1,
    }),
  },
}).createMachine({
  id: "turnstile",
  context: ({ input }) => ({ fare: input?.fare ?? 50, credit: 0, passengers: 0 }),
  initial: "inService",
  states: {
    inService: {
      initial: "locked",
      states: {
        locked: {
          always: { guard: "coversFare", target: "unlocked" },
        },
        unlocked: {
          on: { PUSH: { target: "locked", actions: "chargeFare" } },
        },
      },
      on: { COIN: { actions: "addCredit" }, JAM: "outOfService" },
    },
    outOfService: {
      on: { INSPECTED: { guard: "passedInspection", target: "inService" } },
    },
  },
});

/** The machine, and how rows become its events. The program and the inspector both fold with this. */
export const turnstile = defineFold(machine, {
  id: "turnstile",
  events: [
    eventReceived("coin", null, {}, ({ cents }) => ({ type: "COIN", cents })),
    eventReceived("push", null, {}, () => ({ type: "PUSH" })),
    eventReceived("jam", null, {}, () => ({ type: "JAM" })),
    taskOutput("inspection", {}, ({ passed }) => ({ type: "INSPECTED", passed })),
  ],
});
