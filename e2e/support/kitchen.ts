import { recordedProject } from "./shop.ts";

const MACHINES = `import { fromCallback, sendTo, setup } from "xstate";

export const cook = setup({}).createMachine({ id: "cook", initial: "idle", states: { idle: { on: { COOK: "busy" } }, busy: {} } });

export const kitchen = setup({ actors: { cook, bell: fromCallback(() => {}) } }).createMachine({
  id: "kitchen",
  invoke: [
    { id: "cook", src: "cook", input: { dish: "leek soup", apiKey: "S3CRET-key-1" } },
    { id: "bell", src: "bell", input: { tone: "high" } },
  ],
  on: { ORDER: { actions: [sendTo("cook", { type: "COOK" }), sendTo("bell", { type: "RING" })] } },
});
`;

const PROGRAM = `import { createActor } from "xstate";
import { openStore, recordActor } from "foldback/store";
import { kitchen } from "./kitchen.mjs";

const inspect = recordActor(openStore().createRun({ id: "lunch", workflow: "kitchen.mjs" }));
createActor(kitchen, { inspect }).start().send({ type: "ORDER" });
`;

/** The run `lunch`, whose root gives an input and then an event to a machine (row 1) and to a callback (row 2). */
export function recordedKitchen(): string {
  return recordedProject({ "kitchen.mjs": MACHINES, "main.mjs": PROGRAM }, "main.mjs");
}
