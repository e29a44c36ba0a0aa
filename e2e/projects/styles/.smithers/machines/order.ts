import * as X from "xstate";

const base = X.setup({
  guards: { isLarge: () => false, isEnough: () => false },
  actions: { notePayment: () => {} },
}).createMachine({
  id: "order",
  context: ({ input }: any) => ({ customer: input.customer, total: 0, paid: 0 }),
  initial: "pricing",
  states: {
    pricing: { on: { PRICED: { target: "sorting", actions: X.assign({ total: ({ event }) => event.total }) } } },
    sorting: { always: [{ guard: "isLarge", target: "vetting" }, { target: "billing" }] },
    vetting: { on: { ALLOWED: "billing", REFUSED: "refused" } },
    billing: {
      on: {
        PAID: [
          { guard: "isEnough", target: "packing", actions: "notePayment" },
          { target: "refused", actions: "notePayment" },
        ],
      },
    },
    packing: { on: { PACKED: "shipped" } },
    shipped: { type: "final" },
    refused: { type: "final" },
  },
  output: ({ context }) => ({ customer: context.customer, change: context.paid - context.total }),
});

export const orderMachine = base.provide({
  guards: { isEnough: ({ context, event }) => event.amount >= context.total },
  actions: { notePayment: X.assign({ paid: ({ event }) => event.amount }) },
});
