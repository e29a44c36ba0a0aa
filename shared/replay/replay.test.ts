import { expect, test } from "vitest";
import { assign, createActor, createMachine, spawnChild } from "xstate";
import { z } from "zod";
import { inProcess, output, signal, workflowFile } from "../../e2e/support/in-process.ts";
import { draft, like, reviewMachine, reviewWorkflow, revise, ship } from "../../e2e/support/review-workflow.ts";

const statesOf = (trace, id) => trace.machines[id].map(({ value, context }) => ({ value, context }));

/** A live actor's state at its start and after each event. */
function liveStates(machine, input, events) {
  const actor = createActor(machine, { input }).start();
  const now = () => ({ value: actor.getSnapshot().value, context: actor.getSnapshot().context });
  const states = [now()];
  for (const event of events) {
    actor.send(event);
    states.push(now());
  }
  return states;
}

const tally = createMachine({
  id: "tally",
  context: { names: [] },
  on: { ADD: { actions: assign({ names: ({ context, event }) => [...context.names, event.name] }) } },
});

test("a workflow's machine has a live actor's state after every row", async () => {
  const { trace } = inProcess(reviewWorkflow(), {
    run: { rows: [draft(0, "a"), revise, like, draft(1, "b"), ship], input: { limit: 2 } },
  });
  const events = [
    { type: "DRAFTED", text: "a" },
    { type: "REVISE" },
    { type: "LIKE" },
    { type: "DRAFTED", text: "b" },
    { type: "SHIP" },
  ];
  expect(statesOf(await trace("run"), "review")).toEqual(liveStates(reviewMachine, { limit: 2 }, events));
});

test("a durable fold is replayed with its sources, and a run of events without them", async () => {
  const file = ({ defineFold, eventReceived }) => ({
    fold: defineFold(tally, {
      id: "tally",
      events: [eventReceived("ADD", null, {}, () => ({ type: "ADD", name: "mapped" }))],
    }),
  });
  const rows = [signal("ADD", { name: "raw" })];
  const { trace } = inProcess(file, { durable: { rows }, events: { rows, holdsEvents: true } });
  expect(statesOf(await trace("durable"), "tally").at(-1).context.names).toEqual(["mapped"]);
  expect(statesOf(await trace("events"), "tally").at(-1).context.names).toEqual(["raw"]);
});

test("only a run of events may spawn", async () => {
  const parent = createMachine({
    id: "parent",
    initial: "a",
    states: { a: { on: { GO: "b" } }, b: { entry: spawnChild(tally) } },
  });
  const rows = [signal("GO")];
  const { trace } = inProcess(() => ({ parent }), { durable: { rows }, events: { rows, holdsEvents: true } });
  expect((await trace("durable")).error).toMatchObject({ code: "XSTATE_SPAWN_UNSUPPORTED", seq: 0 });
  expect(statesOf(await trace("events"), "parent").at(-1).value).toBe("b");
});

test.each([
  ["before the hook", (ctx, read) => ((name) => () => ({ type: "ADD", name }))(read(ctx))],
  ["inside the mapper", (ctx, read) => () => ({ type: "ADD", name: read(ctx) })],
])("a row that is read %s makes each render fold the earlier rows in its own way", async (_, mapperOf) => {
  const file = workflowFile({ plan: z.object({ lead: z.string() }) }, (api, ctx) => {
    const map = mapperOf(ctx, ({ latest }) => latest(api.outputs.plan, "plan")?.lead ?? "nobody");
    api.useSmithersMachine(tally, { id: "tally", events: [api.eventReceived("vote", null, {}, map)] });
  });
  const rows = [signal("vote"), output("plan", "plan", { lead: "bo" }), signal("vote")];
  const expected = [[], ["nobody"], ["bo"], ["bo", "bo"]];
  const whole = inProcess(file, { run: { rows } });
  expect(statesOf(await whole.trace("run"), "tally").map(({ context }) => context.names)).toEqual(expected);

  const growing = inProcess(file);
  for (let count = 0; count <= rows.length; count++) {
    growing.source.put("run", { rows: rows.slice(0, count) });
    await growing.queries.open({ run: "run" });
  }
  expect(statesOf(await growing.trace("run"), "tally").map(({ context }) => context.names)).toEqual(expected);
});

test("a machine that mounts late is marked as unmounted before that", async () => {
  const file = workflowFile({}, (api, ctx) => {
    if (ctx.signalRows("open").length > 0) api.useSmithersMachine(tally, { id: "tally" });
  });
  const { queries } = inProcess(file, { run: { rows: [signal("noise"), signal("open")] } });
  const mountedAt = async (seq) => (await queries.state({ run: "run", seq })).json.machines.tally.mounted ?? true;
  expect([await mountedAt(0), await mountedAt(1)]).toEqual([false, true]);
});

test("an open run follows an append, a replaced row and a rewind, and says which it was", async () => {
  const { queries, source } = inProcess(reviewWorkflow());
  async function after(rows) {
    source.put("run", { rows });
    const { revision } = await queries.open({ run: "run" });
    const { value, context } = (await queries.state({ run: "run" })).json.machines.review;
    return [value, context.text, revision];
  }
  expect(await after([draft(0, "a")])).toEqual(["inReview", "a", null]);
  expect(await after([draft(0, "a"), ship])).toEqual(["shipped", "a", null]);
  expect(await after([draft(0, "b"), ship])).toEqual(["shipped", "b", { kind: "replaced", seq: 0, count: 1 }]);
  expect(await after([draft(0, "b")])).toEqual(["inReview", "b", { kind: "rewound", seq: 1, count: 2 }]);
});

test("a run that is loaded afresh still tells of a rewind, even of one from between the two loads", async () => {
  const { queries, source } = inProcess(reviewWorkflow());
  async function reloadedWith(rows) {
    await queries.forget({});
    source.put("run", { rows });
    return (await queries.open({ run: "run" })).revision;
  }
  expect(await reloadedWith([draft(0)])).toBeNull();
  expect(await reloadedWith([draft(0), like, ship])).toBeNull();
  expect(await reloadedWith([draft(0)])).toEqual({ kind: "rewound", seq: 1, count: 1 });
  expect(await reloadedWith([draft(0), ship])).toEqual({ kind: "rewound", seq: 1, count: 1 });
  expect(await reloadedWith([draft(0), like])).toEqual({ kind: "replaced", seq: 1, count: 2 });
});

test("the rows before a broken one keep their states", async () => {
  const { trace } = inProcess(reviewWorkflow(), { run: { rows: [draft(0), { ...ship, json: "{" }, like] } });
  const { machines, error, rows } = await trace("run");
  expect(machines.review.map(({ seq }) => seq)).toEqual([-1, 0]);
  expect(error).toMatchObject({ code: "SIGNAL_PAYLOAD_INVALID", seq: 1 });
  expect(rows).toHaveLength(3);
});
