import { join } from "node:path";
import { expect, test } from "vitest";
import { openStore } from "../server/library/store.ts";
import { foldback } from "./support/inspector.ts";
import { scratchProject } from "./support/projects.ts";

const workflow = (id) => `import { createSmithers } from "smithers-orchestrator";
  import { eventReceived, useSmithersMachine } from "smithers-orchestrator/xstate";
  import { createMachine } from "xstate";
  const { Workflow, smithers, useCtx } = createSmithers({});
  const machine = createMachine({ initial: "off", states: { off: { on: { FLIP: "on" } }, on: {} } });
  const events = [eventReceived("flip", null, {}, () => ({ type: "FLIP" }))];
  function Copy({ name }) {
    useSmithersMachine(machine, { id: ${id}, events });
    return null;
  }
  function Body() {
    useSmithersMachine(machine, { id: "first", events });
    return useCtx().signalRows("toggle").length === 1 && <Copy name="copy" />;
  }
  export default smithers(() => <Workflow name="w"><Body /></Workflow>);`;

test.concurrent.for(['"copy"', "name"])("a long run has a machine's passing copy, with the id %s", async (id) => {
  const folder = scratchProject({ "w.tsx": workflow(id) });
  const store = openStore(join(folder, ".foldback", "foldback.db"));
  const run = store.createRun({ id: "long", workflow: "w.tsx" });
  store.transaction(() => {
    for (const name of ["flip", "toggle", "toggle", ...Array(2000).fill("noise")]) run.signal(name);
  });
  store.close();
  const { json } = await foldback(folder, ["trace", "long", "--json"]);
  expect(json.machines.copy?.find(({ seq }) => seq === 1).value).toBe("on");
});
