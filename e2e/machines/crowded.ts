import { createMachine, fromPromise, setup } from "xstate";

const receipt = createMachine({ id: "receipt", initial: "printing", states: { printing: {} } });

const payment = setup({ actors: { receipt } }).createMachine({
  id: "payment",
  initial: "charging",
  states: { charging: { after: { 2000: "paid" } }, paid: { invoke: { src: "receipt" } } },
});

export const checkout = setup({
  actors: { payment, survey: receipt },
  actions: { lockCart() {}, tellShop() {} },
  guards: { over: () => true },
}).createMachine({
  id: "checkout",
  initial: "open",
  states: {
    open: {
      entry: "lockCart",
      initial: "paying",
      after: { 600000: "closed" },
      states: {
        paying: {
          invoke: [
            { src: "payment", onDone: { target: "#checkout.closed", actions: "tellShop" } },
            { id: "fraudCheck", src: fromPromise(async () => 1), onDone: { guard: { type: "over", params: { max: 5 } }, target: "held" } },
          ],
        },
        held: { on: { RETRY: "paying" } },
      },
    },
    closed: { type: "final" },
  },
});

/** Handlers in several columns, and findings of many rules on each thing. */
export const flagged = createMachine({
  id: "flagged",
  initial: "a",
  states: {
    a: {
      entry: ["one", "two", "three", "four", "five", "six"],
      invoke: { src: "nobody" },
      after: { 5: "b" },
      on: Object.fromEntries(Array.from({ length: 14 }, (_, n) => [`EVENT_${n}`, { guard: "g", actions: "act" }])),
    },
    b: { on: { BACK: { guard: "g", actions: "act", target: "a" }, STAY: { guard: "g", actions: "act", target: "a" } } },
    lost: { entry: "one" },
  },
});
