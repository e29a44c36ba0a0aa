import { expect, test } from "vitest";
import { assign, createActor, createMachine, SimulatedClock, sendParent, sendTo } from "xstate";
import { inProcess } from "../../../e2e/support/in-process.ts";
import { record, runsOf } from "../../../e2e/support/record.ts";
import { recordedWith, send } from "../../../e2e/support/recorded-with.ts";
import { whatIfRun } from "../../analysis/what-if/what-if-run.ts";
import { Backlog } from "./recorder/backlog.ts";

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
  const made = whatIfRun({ parent: "run", edit, keepLater: true }, { record: parent, rows: run.rows });
  const input = JSON.parse(made.record.input.json);
  source.put("what-if", {
    ...run,
    status: "hypothetical",
    input,
    rows: made.rows,
    recording: JSON.parse(made.record.recording),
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

test("a replayed child is still stopped by its parent", async () => {
  const parent = createMachine({
    id: "app",
    initial: "on",
    states: { on: { invoke: { id: "tally", src: tally }, on: { OFF: "off" } }, off: {} },
  });
  const drive = (events) => (actor) => {
    const child = actor.getSnapshot().children.tally;
    events.forEach(child.send);
    send(actor, "OFF");
    return child.getSnapshot();
  };
  const { value, context, status } = drive([add(1), add(3)])(createActor(parent).start());
  const opened = await recordedWith(parent, drive(EVENTS), { today: [parent, tally] });
  expect((await tryOut(opened, { op: "drop", seq: 1 }))["app/tally"]).toEqual({ value, context, status });
});

const desk = createMachine({
  id: "desk",
  context: () => ({ items: [] }),
  initial: "idle",
  on: {
    PUT: { actions: assign({ items: ({ context, event }) => [...context.items, event.item] }) },
    TAKE: { actions: assign({ items: ({ context, event }) => context.items.filter((item) => item !== event.item) }) },
    PUSH: { actions: ({ context }) => context.items.push("pushed") },
    THROW: { actions: () => JSON.parse("{") },
  },
  states: { idle: { on: { RING: "ringing" } }, ringing: { after: { 2000: "idle" }, on: { HUSH: "idle" } } },
});

test("an item is removed by identity as a live actor removes it", async () => {
  const [pen, ink] = [{ name: "pen" }, { name: "ink" }];
  const events = [
    { type: "PUT", item: pen },
    { type: "PUT", item: ink },
    { type: "TAKE", item: pen },
  ];
  const live = createActor(desk).start();
  events.toSpliced(1, 1).forEach(live.send);
  const machines = await tryOut(await recordedWith(desk, (actor) => events.forEach(actor.send)), {
    op: "drop",
    seq: 1,
  });
  expect(machines.desk.context).toEqual(live.getSnapshot().context);
  expect(machines.desk.uncertain).toEqual([expect.stringContaining("the same one")]);
});

test.each([
  ["PUSH", "changed in place"],
  ["THROW", "crashed in an action"],
])("a what-if past %s, which a replay doesn't run, is uncertain", async (type, reason) => {
  const machines = await tryOut(await recordedWith(desk, (actor) => send(actor, "NOISE", type)), {
    op: "drop",
    seq: 0,
  });
  expect(machines.desk.uncertain).toEqual([expect.stringContaining(reason)]);
});

test.each([
  [["RING", "HUSH"], { op: "drop", seq: 1 }, ["RING"]],
  [["RING"], { op: "insert", after: 0, row: { ...asRow(0), signalName: "HUSH" } }, ["RING", "HUSH"]],
  [["HUSH", "RING"], { op: "drop", seq: 0 }, ["RING"]],
])("after %j and %j, why names a timer only if a live actor has one", async (recorded, edit, events) => {
  const clock = new SimulatedClock();
  const opened = await recordedWith(desk, (actor) => send(actor, ...recorded), { clock });
  await tryOut(opened, edit);
  const live = createActor(desk, { clock }).start();
  send(live, ...events);
  const before = live.getSnapshot().value;
  clock.increment(2000);
  const { findings } = await opened.queries.why({ run: "what-if" });
  const waiting = findings.find(({ kind }) => kind === "waiting");
  expect(waiting.message.includes("timer")).toBe(live.getSnapshot().value !== before);
});

test("a what-if starts from the state after a gap, and is uncertain across one", async () => {
  const backlog = new Backlog({ rows: 1, characters: 1e6, runs: 1 });
  const host = { send: (message) => backlog.add(message), sourceOf: () => ({ file: "workflow.tsx" }) };
  await record((create) => EVENTS.forEach(create(tally).start().send), host);
  const [run] = runsOf(backlog.take());
  const define = (_packages, { built }) => ({ count: built.push(tally) });
  const opened = () => ({ ...inProcess(define, { run }), run });
  const edited = await tryOut(opened(), { op: "replace", seq: 2, payload: asRow(4).payload });
  expect(edited.tally).toEqual(liveState([add(1), add(2), add(4)]));
  const across = await tryOut(opened(), { op: "insert", after: -1, row: asRow(1) });
  expect(across.tally.uncertain).toEqual([expect.stringContaining("lost rows")]);
});

test("where two actors are edited, neither is certain", async () => {
  const parent = createMachine({
    id: "app",
    invoke: { id: "tally", src: tally },
    on: { ADD: { actions: sendTo("tally", ({ event }) => event) } },
  });
  const opened = await recordedWith(parent, (actor) => EVENTS.forEach(actor.send), { today: [parent, tally] });
  const first = whatIfRun(
    { parent: "run", edit: { op: "drop", seq: 5 }, keepLater: true },
    { record: await opened.source.readRun("run"), rows: opened.run.rows },
  );
  const run = { ...opened.run, rows: first.rows, recording: JSON.parse(first.record.recording) };
  opened.source.put("run", run);
  const machines = await tryOut({ ...opened, run }, { op: "drop", seq: 0 });
  expect(machines["app/tally"].uncertain).toEqual([expect.stringContaining("the edits to app ")]);
});

const echo = createMachine({
  id: "echo",
  initial: "on",
  states: { on: { on: { PING: { actions: sendParent({ type: "PONG" }) }, OFF: "off" } }, off: {} },
});
const caller = createMachine({
  id: "caller",
  invoke: { id: "echo", src: echo },
  initial: "asking",
  states: { asking: { on: { ASK: { actions: sendTo("echo", { type: "PING" }) }, PONG: "answered" } }, answered: {} },
});
const recordCaller = () => recordedWith(caller, (actor) => send(actor, "ASK"), { today: [caller, echo] });

test("a state that rests on another actor's recorded answer is uncertain", async () => {
  const { queries } = await recordCaller();
  const { whatIf, uncertain } = (await queries.whatIf({ run: "run", drop: 0 })).json;
  expect(whatIf.machines.caller.value).not.toBe(createActor(caller).start().getSnapshot().value);
  expect(uncertain.caller).toEqual([expect.stringMatching(/row 2 it took PONG .* caller\/echo sends/)]);
});

test("an outcome tells only of the actor that is replayed, and says so", async () => {
  const { queries } = await recordCaller();
  const change = { machine: "caller/echo", signal: "OFF", at: 0, keepLater: false };
  const { message, uncertain } = (await queries.whatIf({ run: "run", ...change })).json;
  expect(message).toContain("B waits in off of caller/echo. Only caller/echo is replayed");
  expect(message).not.toMatch(/asking|answered|of caller /);
  expect(Object.keys(uncertain)).toEqual(["caller"]);
});

test("an event that was ignored, and is moved past another actor's, leaves no doubt", async () => {
  const { queries } = await recordedWith(caller, (actor) => send(actor, "NOISE", "ASK"), { today: [caller, echo] });
  const { value, context, status } = (await queries.state({ run: "run" })).json.machines.caller;
  expect((await queries.whatIf({ run: "run", move: 0 })).json.whatIf.machines.caller).toEqual({
    value,
    context,
    status,
  });
});
