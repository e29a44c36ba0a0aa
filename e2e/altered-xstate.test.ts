import { execFileSync } from "node:child_process";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { alteredXStateText } from "./support/altered-xstate.ts";
import { foldback } from "./support/inspector.ts";
import { REPOSITORY, scratchProject } from "./support/projects.ts";

const MACHINE = `import { assign, createMachine } from "xstate";
  export const machine = createMachine({ id: "till", context: { sum: 0 }, initial: "open", states: {
    open: { on: {
      ADD: { actions: assign({ sum: ({ context, event }) => context.sum + event.n }) },
      CLOSE: { guard: ({ context }) => context.sum > 2, target: "closed" } } },
    closed: {} } });`;

const PROGRAM = `import { openStore } from "foldback/store";
  import { computeMachineState } from "foldback/xstate";
  import { createActor } from "xstate";
  import { machine } from "./till.mjs";
  const run = openStore().createRun({ id: "day", workflow: "till.mjs" });
  const actor = createActor(machine).start();
  const view = ({ value, context }) => ({ value, context });
  const live = [];
  const folded = [];
  for (const [type, n] of [["ADD", 2], ["CLOSE"], ["ADD", 3], ["CLOSE"], ["ADD", 4]]) {
    run.signal(type, { n: n ?? 0 });
    actor.send({ type, n });
    live.push(view(actor.getSnapshot()));
    folded.push(view(computeMachineState(run.ctx(), machine, { id: "till" })));
  }
  console.log(JSON.stringify({ live, folded }));`;

describe.each(["_transitions is renamed", "assign's type is renamed", "_nodes is renamed", "__xstatenode is renamed"])(
  "in a project whose XState differs, as %s",
  (alteration) => {
    test("the library and the command line give a live actor's states", async () => {
      const project = scratchProject({
        "package.json": '{ "type": "module" }',
        "node_modules/xstate/package.json": '{ "version": "5.99.0", "type": "module", "main": "index.js" }',
        "node_modules/xstate/index.js": alteredXStateText(alteration),
        "till.mjs": MACHINE,
        "main.mjs": PROGRAM,
      });
      symlinkSync(REPOSITORY, join(project, "node_modules/foldback"), "junction");
      const { live, folded } = JSON.parse(execFileSync(process.execPath, ["main.mjs"], { cwd: project }));
      expect(live.at(-1)).toEqual({ value: "closed", context: { sum: 5 } });
      expect(folded).toEqual(live);

      const trace = (await foldback(project, ["trace", "day", "--json"])).json.machines.till.slice(1);
      expect(trace).toMatchObject(live);
      expect(trace.map(({ fate }) => fate)).toEqual(["updated", "blocked", "updated", "moved", "ignored"]);
    });
  },
);
