import { expect, test, vi } from "vitest";
import * as xstate from "xstate";
import { inProcess } from "../../../e2e/support/in-process.ts";
import { randomSystem } from "../../../e2e/support/random-system.ts";
import { record } from "../../../e2e/support/record.ts";

// XState warns of each event that is sent to a stopped actor.
vi.spyOn(console, "warn").mockImplementation(() => {});

const SEEDS = Array.from({ length: 25 }, (_, seed) => seed);
const shown = ({ value, status, context }) => ({ value, status, context });
const held = ({ value, status, json }) => ({ value, status, context: json });

function machinesOf(system) {
  const machines = Object.entries(system).filter(([, { value }]) => value !== undefined);
  return Object.fromEntries(machines.map(([address, state]) => [address, held(state)]));
}

async function machinesAt(queries, seq) {
  const { machines } = (await queries.state({ run: "run", seq })).json;
  return Object.fromEntries(Object.entries(machines).map(([address, state]) => [address, shown(state)]));
}

test.each(SEEDS)("without its code, random system %i is shown as its live actors were", async (seed) => {
  for (const run of await record(randomSystem(seed, xstate))) {
    const { queries, trace } = inProcess(() => ({}), { run });
    // Backwards, so that each state is reached from a checkpoint.
    for (const [seq, { system }] of [...run.live.entries()].reverse()) {
      if (system) expect(await machinesAt(queries, seq), `row ${seq}`).toEqual(machinesOf(system));
    }
    expect(await machinesAt(queries, undefined)).toEqual(machinesOf(run.final));

    const { rows, machines } = await trace("run");
    expect(rows.map(({ actor, signalName }) => [actor, signalName])).toEqual(
      run.live.map(({ actor, type }) => [actor, type]),
    );
    for (const [address, states] of Object.entries(machines)) {
      const own = [...run.live.keys()].filter((seq) => address === run.machine || run.live[seq].actor === address);
      expect(states.slice(1).map(({ seq }) => seq)).toEqual(own);
    }
    expect((await queries.why({ run: "run" })).findings.length).toBeGreaterThan(0);
  }
});

test("a long recording has the live context at any row, whole or as it grows", async () => {
  const push = xstate.assign({ items: ({ context, event }) => [...context.items.slice(-20), event.item] });
  const machine = xstate.createMachine({ id: "queue", context: { items: [] }, on: { PUSH: { actions: push } } });
  const [run] = await record((createActor) => {
    const actor = createActor(machine).start();
    for (let item = 0; item < 700; item++) actor.send({ type: "PUSH", item });
  });
  const { queries, source } = inProcess(() => ({}));
  for (const count of [0, 300, 700]) {
    source.put("run", { ...run, rows: run.rows.slice(0, count) });
    await queries.open({ run: "run" });
  }
  for (const seq of [699, 3, 511, 255, 256, 254, 600]) {
    expect((await machinesAt(queries, seq)).queue).toEqual(held(run.live[seq]));
  }
});
