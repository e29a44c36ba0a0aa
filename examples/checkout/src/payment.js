import { assign, fromPromise, sendParent, setup } from "xstate";

/** A slow bank, which fails every first try. */
const charge = fromPromise(async ({ input }) => {
  await new Promise((done) => setTimeout(done, 2000));
  if (input.tries === 0) throw new Error("The bank is busy");
  return { charged: input.amount };
});

export const payment = setup({
  actors: { charge },
  guards: { hasTriesLeft: ({ context }) => context.tries < 2 },
  actions: {
    begin: assign({ amount: ({ event }) => event.amount, tries: 0 }),
    countTry: assign({ tries: ({ context }) => context.tries + 1 }),
    tellPaid: sendParent({ type: "PAID" }),
    tellUnpaid: sendParent({ type: "UNPAID" }),
  },
}).createMachine({
  id: "payment",
  context: { amount: 0, tries: 0 },
  initial: "idle",
  states: {
    idle: { on: { PAY: { target: "charging", actions: "begin" } } },
    charging: {
      invoke: {
        id: "charge",
        src: "charge",
        input: ({ context }) => context,
        onDone: { target: "paid", actions: "tellPaid" },
        onError: [
          { guard: "hasTriesLeft", target: "retrying", actions: "countTry" },
          { target: "idle", actions: "tellUnpaid" },
        ],
      },
    },
    retrying: {
      after: { 2000: "charging" },
      on: { CANCEL: { target: "idle", actions: "tellUnpaid" } },
    },
    paid: {},
  },
});
