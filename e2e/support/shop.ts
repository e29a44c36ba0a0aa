import { execFileSync } from "node:child_process";
import { scratchProject } from "./projects.ts";
import { linkPackages } from "./recorded-runs.ts";

const MACHINES = `import { assign, forwardTo, fromPromise, sendParent, sendTo, setup } from "xstate";

export const cart = setup({}).createMachine({
  id: "cart",
  initial: "empty",
  context: { items: [] },
  states: {
    empty: { on: { ADD: { target: "filled", actions: assign({ items: ({ event }) => [event.item] }) } } },
    filled: { on: { LOCK: "locked" } },
    locked: {},
  },
});

let charges = 0;

export const payment = setup({
  actors: {
    charge: fromPromise(async () => {
      if (charges++ % 2 === 0) throw new TypeError("fetch failed");
      return { receipt: 7 };
    }),
  },
  guards: { triesLeft: ({ context }) => context.tries < 2 },
  actions: {
    noteTry: assign({ tries: ({ context }) => context.tries + 1, lastTry: () => Date.now() }),
    tellParent: sendParent({ type: "PAID" }),
  },
}).createMachine({
  id: "payment",
  initial: "idle",
  context: { tries: 0, lastTry: null, amount: 0 },
  states: {
    idle: { on: { PAY: { target: "charging", actions: assign({ amount: ({ event }) => event.amount }) } } },
    charging: {
      invoke: {
        id: "charge",
        src: "charge",
        onDone: { target: "paid", actions: "tellParent" },
        onError: [{ guard: "triesLeft", target: "retrying", actions: "noteTry" }, { target: "declined" }],
      },
    },
    retrying: { after: { 2000: "charging" } },
    paid: {},
    declined: {},
  },
});

export const checkout = setup({ actors: { cart, payment } }).createMachine({
  id: "checkout",
  initial: "editing",
  context: ({ spawn, input }) => ({ cart: spawn("cart", { id: "cart" }), ...input }),
  invoke: { id: "payment", src: "payment" },
  on: { BREAK: { actions: () => { throw new RangeError("no such basket"); } } },
  states: {
    editing: {
      on: {
        ADD: { actions: forwardTo("cart") },
        SUBMIT: {
          target: "paying",
          actions: [sendTo("cart", { type: "LOCK" }), sendTo("payment", { type: "PAY", amount: 42.5 })],
        },
      },
    },
    paying: { on: { CANCEL: { actions: forwardTo("payment") }, PAID: "thanked" } },
    thanked: { type: "final" },
  },
});
`;

const PROGRAM = `import { createActor, SimulatedClock } from "xstate";
import { openStore, recordActor } from "foldback/store";
import { checkout } from "./checkout.mjs";

const store = openStore();
const settle = () => new Promise((resolve) => setTimeout(resolve));

function start(id) {
  const run = store.createRun({ id, workflow: "checkout.mjs" });
  const clock = new SimulatedClock();
  const input = { apiKey: "S3CRET-key-1", api: new URL("https://ann:S3CRET-2@pay.example/v1"), notify() {} };
  const actor = createActor(checkout, { clock, input, inspect: recordActor(run) });
  actor.subscribe({ error() {} });
  return { actor: actor.start(), clock };
}

const paid = start("paid");
for (const event of [{ type: "ADD", item: "tea" }, { type: "SUBMIT" }, { type: "CANCEL" }]) paid.actor.send(event);
await settle();
paid.clock.increment(2000);
await settle();

const crashed = start("crashed").actor;
for (const event of [{ type: "ADD", item: "jam" }, { type: "BREAK" }]) crashed.send(event);
start("stopped").actor.stop();
start("left").actor.send({ type: "ADD", item: "tea" });
`;

/** Runs a program in a project that has this checkout's Foldback and XState. */
export function recordedProject(files: Record<string, string>, program: string): string {
  const project = linkPackages(scratchProject(files), "foldback", "xstate");
  execFileSync(process.execPath, [program], { cwd: project });
  return project;
}

/** A checkout with a cart and a payment, recorded four times: `paid`, `crashed`, `stopped` and `left`. */
export function recordedShop(): string {
  return recordedProject({ "checkout.mjs": MACHINES, "main.mjs": PROGRAM }, "main.mjs");
}
