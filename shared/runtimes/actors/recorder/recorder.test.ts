import { expect, onTestFinished, test, vi } from "vitest";
import * as xstate from "xstate";
import { record, runsOf } from "../../../../e2e/support/record.ts";
import { Backlog } from "./backlog.ts";
import { createRecorder } from "./recorder.ts";

const { assign, createActor, createMachine, enqueueActions, fromCallback, fromObservable, fromPromise, sendTo } =
  xstate;

const counter = createMachine({
  id: "counter",
  context: { n: 0 },
  on: { INC: { actions: assign({ n: ({ context }) => context.n + 1 }) } },
});

const recordsOf = ({ rows }) => rows.map((row) => JSON.parse(row.record));

function recording() {
  const [messages, warnings] = [[], []];
  const recorder = createRecorder({ send: (message) => messages.push(message), warn: (text) => warnings.push(text) });
  return { ...recorder, warnings, runs: () => runsOf(messages) };
}

test("rows come in the order taken, each with its sender and its cause", async () => {
  const clock = new xstate.SimulatedClock();
  const child = createMachine({ on: { ASK: { actions: ({ self }) => self._parent.send({ type: "ANSWER" }) } } });
  const machine = createMachine({
    id: "top",
    invoke: [
      { id: "child", src: child },
      { id: "echo", src: fromCallback(({ receive, sendBack }) => receive(() => sendBack({ type: "ECHO" }))) },
    ],
    on: {
      GO: { actions: [sendTo("child", { type: "ASK" }), sendTo("echo", { type: "CALL" }, { delay: 5, id: "call" })] },
    },
  });
  const [run] = await record((create) => {
    const actor = create(machine, { clock });
    actor.send({ type: "GO" });
    actor.start();
    clock.increment(5);
  });
  const records = recordsOf(run);
  expect(run.rows.map(({ actor, signalName, sender }, seq) => [actor, signalName, sender, records[seq].cause])).toEqual(
    [
      ["top", "GO", undefined, undefined],
      ["top/child", "ASK", "top", 0],
      ["top", "ANSWER", "top/child", 1],
      ["top/echo", "CALL", "top", 0],
      ["top", "ECHO", "top/echo", 3],
    ],
  );
  expect(records[0].during).toEqual([{ kind: "timer", actor: "top", id: "call", set: { event: "CALL", ms: 5 } }]);
  expect(records[3].timer).toBe("call");
  expect(run.recording.opening.flatMap(({ logic }) => logic ?? [])).toEqual(["machine", "machine", "callback"]);
});

test("a promise's end is a note on the row that takes its result, and an observable keeps its latest value", async () => {
  let observer;
  const ticks = fromObservable(() => ({
    subscribe(given) {
      observer = given;
      return { unsubscribe() {} };
    },
  }));
  const invoke = [
    { id: "job", src: fromPromise(async () => 7) },
    { id: "ticks", src: ticks },
  ];
  const [run] = await record(async (create) => {
    create(createMachine({ id: "top", invoke })).start();
    await new Promise((done) => setImmediate(done));
    for (const tick of [1, 2, 3]) observer.next(tick);
  });
  expect(run.recording.opening.flatMap(({ logic }) => logic ?? [])).toEqual(["machine", "promise", "observable"]);
  expect(recordsOf(run)).toEqual([
    { cause: -1, before: [{ kind: "state", actor: "top/job", state: { status: "done", result: 7 } }] },
  ]);
  expect(run.recording.closing).toMatchObject([{ actor: "top/ticks", state: { context: [[[], 3]] } }]);
});

test("a crash is a row, and the app's unhandled error is still thrown", () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const { inspect, runs } = recording();
  const crash = () => JSON.parse("{");
  const machine = createMachine({
    initial: "a",
    states: { a: { on: { GO: { target: "b", actions: crash } } }, b: {} },
  });
  createActor(machine, { inspect }).start().send({ type: "GO" });
  expect(() => vi.runAllTimers()).toThrow(SyntaxError);
  expect(runs()[0].status).toBe("failed");
  const result = { $exception: expect.objectContaining({ base: "SyntaxError" }) };
  expect(recordsOf(runs()[0])).toEqual([{ actions: ["crash"], state: { status: "error", result } }]);
});

test("enqueued actions are named where they ran", async () => {
  const queue = enqueueActions(({ enqueue }) => enqueue("second"));
  const [run] = await record((create) => create(createMachine({ entry: ["first", queue, "third"] })).start());
  expect(run.recording.opening[1].actions).toEqual(["first", "enqueueActions", "second", "third"]);
});

test("StrictMode's unused actor is no run, and its start, stop and start are one", () => {
  const { inspect, runs } = recording();
  createActor(counter, { inspect });
  const actor = createActor(counter, { inspect }).start();
  // As @xstate/react does it.
  const snapshot = actor.getSnapshot();
  Object.assign(actor.stop(), { _processingStatus: 0, _snapshot: snapshot });
  expect(runs()).toMatchObject([{ status: "stopped" }]);
  actor.start().send({ type: "INC" });
  expect(runs()).toMatchObject([{ status: "running", rows: [{ signalName: "INC" }] }]);
  const [{ before, state }] = recordsOf(runs()[0]);
  expect([before.map((note) => note.state.status), state]).toEqual([["stopped", "active"], { context: [[["n"], 1]] }]);
});

test("recordAll records each system once, until it is undone", () => {
  const [all, again, own] = [recording(), recording(), recording()];
  const undo = [all.recordAll(xstate.Actor), again.recordAll(xstate.Actor)];
  createActor(counter).start().send({ type: "INC" });
  createActor(counter, { inspect: own.inspect }).start();
  xstate.transition(counter, xstate.initialTransition(counter)[0], { type: "INC" });
  for (const each of undo.reverse()) each();
  createActor(counter).start();
  expect([...all.runs(), ...again.runs()]).toMatchObject([{ machine: "counter", rows: [{ signalName: "INC" }] }]);
  expect(own.runs()).toHaveLength(1);
});

test("an end in the middle of an action keeps that row, and leaves finished runs as they are", () => {
  const { inspect, end, runs } = recording();
  createActor(createMachine({ type: "final" }), { inspect }).start();
  createActor(createMachine({ on: { QUIT: { actions: end } } }), { inspect })
    .start()
    .send({ type: "QUIT" });
  expect(runs()).toMatchObject([{ status: "finished" }, { status: "ended", rows: [{ signalName: "QUIT" }] }]);
});

test("a receiver that throws ends the recording with one warning, and the app carries on", () => {
  const warn = vi.fn();
  const send = vi.fn(({ kind }) => kind === "row" && JSON.parse("{"));
  const actor = createActor(counter, { inspect: createRecorder({ send, warn }).inspect }).start();
  for (let i = 0; i < 3; i++) actor.send({ type: "INC" });
  expect([actor.getSnapshot().context.n, warn.mock.calls.length]).toEqual([3, 1]);
  expect(send.mock.calls.map(([{ kind, status }]) => status ?? kind)).toEqual(["open", "row", "ended"]);
});

test("an actor without XState 5's internals gets one message", () => {
  class Actor {
    system = {};
    start() {}
  }
  const { recordAll, inspect, warnings } = recording();
  recordAll(Actor);
  new Actor().start();
  inspect({ type: "@xstate.actor", actorRef: new Actor() });
  expect(warnings).toEqual([expect.stringContaining("XState 6")]);
});

test("a row's size follows what changed, among 1,000 actors", () => {
  const add = assign({ all: ({ context, spawn }) => [...context.all, spawn(counter)] });
  const { inspect, runs } = recording();
  const actor = createActor(createMachine({ context: { all: [] }, on: { ADD: { actions: add } } }), {
    inspect,
  }).start();
  for (let i = 0; i < 1000; i++) actor.send({ type: "ADD" });
  expect(runs()[0].rows[999].record.length).toBeLessThan(500);
});

test("a backlog of too many runs drops the oldest whole", () => {
  const backlog = new Backlog({ rows: 100, characters: 1e6, runs: 2 });
  const { inspect } = createRecorder({ send: (message) => backlog.add(message) });
  const actors = [1, 2, 3].map((input) => createActor(counter, { inspect, input }).start());
  for (const actor of actors) actor.send({ type: "INC" });
  expect(runsOf(backlog.take()).map(({ input, rows }) => [input, rows.length])).toEqual([
    [2, 1],
    [3, 1],
  ]);
});

test("a change in place, deep in a list that is otherwise copied, is in the row and reaches an actor that shares it", async () => {
  const items = Array.from({ length: 100 }, (_, id) => ({ id, tags: ["new"] }));
  const tag = assign(({ context }) => {
    context.items[50].tags.push("late");
    return { items: [...context.items] };
  });
  const invoke = { id: "view", src: createMachine({ context: { shown: items[50] } }) };
  const machine = createMachine({ id: "top", context: { items }, invoke, on: { TAG: { actions: tag } } });
  const [run] = await record((create) => create(machine).start().send({ type: "TAG" }));
  const [{ state, during }] = recordsOf(run);
  expect(state).toEqual({ context: [[["items", 50, "tags"], 1, 0, ["late"]]], inPlace: true });
  expect(during).toMatchObject([{ actor: "top/view", state: { context: [[["shown", "tags"], 1, 0, ["late"]]] } }]);
});
