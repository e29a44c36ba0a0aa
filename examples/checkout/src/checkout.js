import { assign, sendTo, setup } from "xstate";
import { cart } from "./cart.js";
import { payment } from "./payment.js";

export const checkout = setup({
  actors: { cart, payment },
  guards: { hasItems: ({ context }) => context.total > 0 },
  actions: {
    addPrice: assign({ total: ({ context, event }) => context.total + event.price }),
    lockCart: sendTo("cart", { type: "LOCK" }),
    unlockCart: sendTo("cart", { type: "UNLOCK" }),
    pay: sendTo("payment", ({ context }) => ({ type: "PAY", amount: context.total })),
    cancelPayment: sendTo("payment", { type: "CANCEL" }),
  },
}).createMachine({
  id: "checkout",
  context: ({ spawn }) => ({ total: 0, cart: spawn("cart", { id: "cart" }) }),
  invoke: { id: "payment", src: "payment" },
  initial: "editing",
  states: {
    editing: {
      on: {
        ADDED: { actions: "addPrice" },
        SUBMIT: { guard: "hasItems", target: "paying", actions: ["lockCart", "pay"] },
      },
    },
    paying: {
      on: {
        CANCEL: { actions: "cancelPayment" },
        UNPAID: { target: "editing", actions: "unlockCart" },
        PAID: "thanked",
      },
    },
    thanked: { type: "final" },
  },
});
