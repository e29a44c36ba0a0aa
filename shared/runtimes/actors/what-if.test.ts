import { expect, test } from "vitest";
import { assign, createActor, createMachine, sendTo } from "xstate";
import { recordedWith, send } from "../../../e2e/support/recorded-with.ts";
import { whatIfRun } from "../../../server/sources/own/what-if.ts";

const tally = createMachine({
  id: "tally",
  context: ({ input }) => ({ sum: input?.from ?? 0, years: [] }),
  initial: "open",
  states: {
    open: {
      always: { guard: ({ context }) => context.sum >= 10, target: "full" },
      on: {
        ADD: {
          actions: assign(({ context, event }) => ({
            sum: context.sum + event.by,
            years: [...context.years, event.on.getUTCFullYear()],
          })),
        },
      },
    },
    full: { type: "final" },
  },
});
const add = (by) => ({ type: "ADD", by, on: new Date(0) });
const EVENTS = [add(1), add(2), add(3)];

function liveState(events, input?) {
  const actor = createActor(tally, { input }).start();
  for (const event of events) if (actor.getSnapshot().status === "active") actor.send(event);
  const { value, context, status } = actor.getSnapshot();
  return { value, context, status };
}

/** Saves the what-if as the run "what-if", and gives its machines' last states. */
async function tryOut({ queries, source, run }, request) {
  const edit = await queries.checkEdit({ run: "run", edit: request });
  const parent = await source.readRun("run");
  const made = whatIfRun({ parent: "run", edit, keepLater: true }, parent, run.rows, []);
  const input = JSON.parse(made.input.json);
  source.put("what-if", {
    ...run,
    status: "hypothetical",
    input,
    rows: made.rows,
    recording: JSON.parse(made.recording),
  });
  return (await queries.state({ run: "what-if" })).json.machines;
}

const recordTally = (options?) => recordedWith(tally, (actor) => EVENTS.forEach(actor.send), options);
const asRow = (by, actor?) => ({
  kind: "signal",
  signalName: "ADD",
  correlationId: null,
  actor,
  payload: { by, on: { $date: new Date(0).toJSON() } },
});

test.each([
  [{ op: "drop", seq: 1 }, [add(1), add(3)]],
  [{ op: "insert", after: 0, row: asRow(9) }, [add(1), add(9), add(2), add(3)]],
  [{ op: "move", seq: 2, after: -1 }, [add(3), add(1), add(2)]],
  [{ op: "input", input: { from: 8 } }, EVENTS, { from: 8 }],
])("the what-if %j ends where a live actor does", async (edit, events, input) => {
  expect((await tryOut(await recordTally(), edit)).tally).toEqual(liveState(events, input));
});

test("a payload that is edited as text keeps its Date", async () => {
  const opened = await recordTally();
  const payload = JSON.parse(await opened.queries.valueText({ run: "run", seq: 1, path: ["payload"] }));
  const machines = await tryOut(opened, { op: "replace", seq: 1, payload: { ...payload, by: 4 } });
  expect(machines.tally).toEqual(liveState([add(1), add(4), add(3)]));
});

test("a child is replayed alone, and its parent is marked as merely recorded", async () => {
  const relay = sendTo("tally", ({ event }) => event);
  const parent = createMachine({
    id: "app",
    initial: "idle",
    states: {
      idle: { on: { START: "on" } },
      on: { invoke: { id: "tally", src: tally }, on: { ADD: { actions: relay } } },
    },
  });
  const drive = (actor) => [{ type: "START" }, ...EVENTS].forEach(actor.send);
  const opened = await recordedWith(parent, drive, { today: [parent, tally] });
  const machines = await tryOut(opened, { op: "insert", after: 0, row: asRow(3, "app/tally") });
  expect(machines["app/tally"]).toEqual(liveState([add(3), ...EVENTS]));
  expect(machines.app.uncertain).toEqual([expect.stringContaining("replays only app/tally")]);
});

test("a what-if without the code is refused", async () => {
  const opened = await recordedWith(tally, (actor) => send(actor, "NOISE"), { file: "deleted.ts" });
  await expect(tryOut(opened, { op: "drop", seq: 0 })).rejects.toThrow(/deleted.ts can't be loaded/);
});
