import { fileURLToPath } from "node:url";
import { openStore } from "foldback/store";
import { computeMachineState } from "foldback/xstate";
import { turnstile } from "./machine.mjs";

const store = openStore();
const workflow = fileURLToPath(new URL("machine.mjs", import.meta.url));
const run = store.transaction(
  () => store.getRun("north-gate") ?? store.createRun({ id: "north-gate", workflow, input: { fare: 50 } }),
);

function inspect(passed) {
  run.output("inspection", { nodeId: "inspect", iteration: run.ctx().outputRows("inspection").length }, { passed });
}

const commands = new Map([
  ["coin", () => run.signal("coin", { cents: 25 })],
  ["push", () => run.signal("push")],
  ["jam", () => run.signal("jam")],
  ["fail", () => inspect(false)],
  ["pass", () => inspect(true)],
  ["undo", () => run.rewind(Math.max(run.ctx().upTo - 1, -1))],
]);

const words = process.argv.slice(2);
if (words.every((word) => commands.has(word))) {
  for (const word of words) commands.get(word)();
  // The state is never saved: every start of this program derives it from the rows.
  const { value, context } = computeMachineState(run.ctx(), turnstile.machine, turnstile);
  console.log(JSON.stringify({ value, context }));
} else {
  console.error(`Usage: node turnstile.mjs [${[...commands.keys()].join(" | ")}]...`);
  process.exitCode = 2;
}
store.close();
