import { assign, sendParent, setup } from "xstate";

export const cart = setup({
  actions: {
    addItem: assign({ items: ({ context, event }) => [...context.items, event.name] }),
    tellPrice: sendParent(({ event }) => ({ type: "ADDED", price: event.price })),
  },
}).createMachine({
  id: "cart",
  context: { items: [] },
  initial: "open",
  states: {
    open: { on: { ADD: { actions: ["addItem", "tellPrice"] }, LOCK: "locked" } },
    locked: { on: { UNLOCK: "open" } },
  },
});
