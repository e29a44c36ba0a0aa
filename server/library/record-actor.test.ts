import { spawnSync } from "node:child_process";
import { copyFileSync } from "node:fs";
import { join } from "node:path";
import { setImmediate as settled } from "node:timers/promises";
import { expect, onTestFinished, test, vi } from "vitest";
import { assign, createActor, createMachine, fromPromise, raise, SimulatedClock, sendParent, sendTo } from "xstate";
import { inProcess } from "../../e2e/support/in-process.ts";
import { scratchFolder } from "../../e2e/support/projects.ts";
import { computeMachineState } from "../../shared/library/xstate.ts";
import { Unkept } from "../../shared/values/kept.ts";
import { program } from "../sources/testing/program.ts";
import { closing } from "../sources/testing/projects.ts";
import { storeOf } from "./durable-run.ts";
import { openStore, recordActor } from "./store.ts";

function record(machine, options = {}) {
  const store = closing(openStore(join(scratchFolder(), "foldback.db")));
  const run = store.createRun({ workflow: "machine.ts" });
  const actor = createActor(machine, { ...options, inspect: recordActor(run) });
  const brief = ({ value, context, status, output }) => ({ value, context, status, output });
  const replayed = (at) => brief(computeMachineState(run.ctx({ at }), machine, { id: "m" }));
  const names = () => run.ctx().scope.log.signals.map(({ signalName }) => signalName);
  return { store, run, actor, brief, replayed, names };
}

const log = assign({ log: ({ context, event }) => [...context.log, event.type] });
const keeper = createMachine({
  context: { kept: [] },
  on: { KEEP: { actions: assign({ kept: ({ context, event }) => [...context.kept, event.value] }) } },
});

test("the replay equals the actor after every event, and runs no actor or action", async () => {
  const effect = vi.fn();
  const fetchQuote = vi.fn(async ({ input }) => {
    if (input.tries === 0) throw new RangeError("busy");
    return { price: 7n, until: new Date(5) };
  });
  const clerk = createMachine({
    initial: "idle",
    states: {
      idle: { on: { STAMP: { target: "thinking", actions: sendParent({ type: "STAMPED" }) } } },
      thinking: { after: { 10: "done" } },
      done: { type: "final" },
    },
    output: { stamp: "ok" },
  });
  const machine = createMachine({
    id: "order",
    context: ({ input }) => ({ who: input.who, tries: 0, log: [] }),
    initial: "quoting",
    states: {
      quoting: {
        entry: effect,
        invoke: {
          id: "quote",
          src: fromPromise(fetchQuote),
          input: ({ context }) => context,
          onDone: { target: "filing", actions: assign({ quote: ({ event }) => event.output }) },
          onError: { target: "backingOff", actions: assign({ tries: 1, why: ({ event }) => event.error.message }) },
        },
      },
      backingOff: { after: { 100: "quoting" } },
      filing: {
        invoke: {
          id: "clerk",
          src: clerk,
          onDone: { target: "filed", actions: assign({ by: ({ event }) => event.output }) },
        },
        on: {
          GO: {
            actions: [
              raise({ type: "RAISED" }),
              sendTo(({ self }) => self, { type: "SELF" }),
              raise({ type: "LATER" }, { delay: 5 }),
            ],
          },
          SELF: { actions: [log, sendTo("clerk", { type: "STAMP" })] },
          "*": { actions: log },
        },
      },
      filed: { type: "final" },
    },
    output: ({ context }) => context.log,
  });
  const clock = new SimulatedClock();
  const { actor, brief, replayed, names, store, run } = record(machine, { clock, input: { who: new Set(["a"]) } });
  const live = [];
  actor.subscribe((snapshot) => live.push(brief(snapshot)));
  const steps = [
    () => actor.start(),
    () => clock.increment(100),
    () => actor.send({ type: "GO" }),
    () => clock.increment(10),
  ];
  for (const step of steps) {
    step();
    await settled();
    expect(replayed()).toEqual(brief(actor.getSnapshot()));
  }
  expect(names()).toEqual([
    "xstate.error.actor.quote",
    "xstate.after.100.order.backingOff",
    "xstate.done.actor.quote",
    "GO",
    "SELF",
    "STAMPED",
    "LATER",
    "xstate.done.actor.clerk",
  ]);
  const seqs = run.ctx().scope.log.signals.map(({ seq }) => seq);
  expect([-1, ...seqs].map(replayed)).toEqual(live);
  expect(live.at(-1).output).toEqual(["RAISED", "SELF", "STAMPED", "LATER"]);
  expect([effect.mock.calls.length, fetchQuote.mock.calls.length]).toEqual([2, 2]);
  expect(store.listRuns()).toMatchObject([
    { actor: true, hasStates: true, machine: "order", status: "finished", rows: 10 },
  ]);
});

test("odd values are kept where they can be, and never reach the actor as an error", () => {
  const { actor, replayed } = record(keeper);
  const cycle = {};
  cycle.self = cycle;
  const hostile = {
    get secret() {
      throw new Error("no looking");
    },
  };
  const kept = [new RangeError("far"), new Map([[1, undefined]]), Number.NaN, { $date: "text" }];
  actor.start();
  for (const value of [...kept, cycle, function named() {}, hostile, 1]) actor.send({ type: "KEEP", value });
  expect(actor.getSnapshot().context.kept).toHaveLength(8);
  expect(replayed().context.kept).toEqual([
    ...kept,
    { self: new Unkept("cycle back to $.value", { $cycle: "$.value" }) },
    new Unkept("ƒ named()", { $function: "named" }),
    { secret: new Unkept("getter") },
    1,
  ]);
});

test("events before the start count, and those after a stop don't", () => {
  const { actor, replayed } = record(keeper);
  const warn = vi.spyOn(console, "warn").mockImplementation(() => {});
  onTestFinished(() => warn.mockRestore());
  actor.send({ type: "KEEP", value: new Date(1) });
  actor.start().stop();
  actor.send({ type: "KEEP", value: 2 });
  expect(replayed().context).toEqual({ kept: [new Date(1)] });
  expect(actor.getSnapshot().context).toEqual({ kept: [new Date(1)] });
});

test("a second actor gets a run of its own, and one that never starts gets none", () => {
  const { store, run, replayed } = record(keeper);
  const inspect = recordActor(run);
  const [first, second] = [1, 2].map(() => createActor(keeper, { inspect }).start());
  first.send({ type: "KEEP", value: 1 });
  second.send({ type: "KEEP", value: 2 });
  const runs = store.listRuns();
  expect(runs).toMatchObject([
    { workflow: "machine.ts", rows: 1 },
    { id: run.id, rows: 1 },
  ]);
  expect(replayed().context.kept).toEqual([1]);
  expect(computeMachineState(store.getRun(runs[0].id).ctx(), keeper, { id: "m" }).context.kept).toEqual([2]);
});

test("a run is continued from the snapshot that it ended with, and its children start anew", () => {
  const machine = createMachine({ ...keeper.config, id: "top", invoke: { id: "child", src: keeper } });
  const { store, run, actor, replayed } = record(machine);
  actor.start().send({ type: "KEEP", value: 1 });
  const snapshot = actor.getPersistedSnapshot();
  const next = createActor(machine, { snapshot, inspect: recordActor(run) }).start();
  next.getSnapshot().children.child.send({ type: "KEEP", value: 0 });
  next.send({ type: "KEEP", value: 2 });
  expect(replayed().context.kept).toEqual([1, 2]);
  expect(store.listRuns()).toMatchObject([{ status: "running", rows: 3 }]);
  const { rows } = storeOf.get(run).readSince(run.id);
  expect(rows.map((row) => row.actor)).toEqual(["top", "top/child#2", "top"]);
  expect(JSON.parse(rows[1].record).before).toMatchObject([
    { actor: "top/child", state: { status: "stopped" } },
    { actor: "top", restored: true, state: { context: [[[], { kept: [1] }]] } },
    { kind: "start", actor: "top/child#2", restored: true },
  ]);
});

test("a run that is continued under edited code has the states of both charts", async () => {
  const door = (states) =>
    createMachine({ id: "door", initial: Object.keys(states)[0], invoke: { id: "log", src: keeper }, states });
  const { run, actor } = record(door({ wrapped: { on: { UNWRAP: "shut" } }, shut: { on: { KICK: "wrapped" } } }));
  actor.start().send({ type: "UNWRAP" });
  const edited = door({ shut: { on: { LOCK: "locked" } }, locked: { on: { UNLOCK: "shut" } } });
  const next = createActor(edited, { snapshot: actor.getPersistedSnapshot(), inspect: recordActor(run) }).start();
  next.getSnapshot().children.log.send({ type: "KEEP", value: 1 });
  next.send({ type: "LOCK" });

  const { record: stored, rows } = storeOf.get(run).readSince(run.id);
  const recording = JSON.parse(stored.recording);
  const { queries, trace } = inProcess(() => ({}), { run: { ...stored.run, id: "run", input: {}, recording, rows } });
  const stateAt = async (seq) => (await queries.state({ run: "run", seq })).text.door.state;
  expect([await stateAt(-1), await stateAt(2)]).toEqual(["wrapped", next.getSnapshot().value]);
  const { findings } = await queries.why({ run: "run", machine: "door" });
  expect(findings.map(({ message }) => message)).toEqual(["door is waiting in locked for UNLOCK."]);
  expect((await trace("run")).machines["door/log#2"].at(-1)).toMatchObject({ seq: 1, fate: "updated" });
});

test("a run of format 1 is continued with its root's events", () => {
  const file = join(scratchFolder(), "foldback.db");
  copyFileSync(new URL("../sources/own/format-1.db", import.meta.url), file);
  const store = closing(openStore(file));
  const run = store.getRun("actor");
  const snapshot = createActor(keeper).getPersistedSnapshot();
  createActor(keeper, { snapshot, inspect: recordActor(run) })
    .start()
    .send({ type: "KEEP", value: new Date(3) });
  expect(computeMachineState(run.ctx(), keeper, { id: "m" }).context.kept).toEqual([new Date(3)]);
  expect(store.listRuns()[1]).toMatchObject({ id: "actor", hasStates: false, rows: 2 });
});

test("an actor that starts from a snapshot is recorded, and a fold of its rows alone is refused", () => {
  const snapshot = keeper.resolveState({ value: {}, context: { kept: [1] } });
  const { store, actor, replayed } = record(keeper, { snapshot });
  actor.start().send({ type: "KEEP", value: 2 });
  expect(store.listRuns()).toMatchObject([{ hasStates: true, rows: 1 }]);
  expect(replayed).toThrow(/started from a snapshot/);
});

test("a signal is refused while the actor is recorded, and is a what-if in a fork", () => {
  const { run, actor, replayed } = record(keeper);
  actor.start().send({ type: "KEEP", value: 1 });
  expect(() => run.signal("KEEP", { value: 9 })).toThrow(/being recorded/);
  const fork = run.fork({ at: 0 });
  fork.signal("KEEP", { value: 9 });
  expect(() => fork.output("t", { nodeId: "n" }, 1)).toThrow(/only events/);
  actor.send({ type: "KEEP", value: 2 });
  expect(replayed().context.kept).toEqual([1, 2]);
  expect(computeMachineState(fork.ctx(), keeper, { id: "m" }).context.kept).toEqual([1, 9]);
  expect(JSON.parse(storeOf.get(fork).readSince(fork.id).record.recording).replayed).toEqual({ "(machine)": 1 });
});

test("a row that can't be saved ends the recording with a warning, and the actor carries on", () => {
  const { run, actor, replayed } = record(keeper);
  const warn = vi.spyOn(process, "emitWarning").mockImplementation(() => {});
  onTestFinished(() => warn.mockRestore());
  actor.start();
  for (const value of [1, 2]) actor.send({ type: "KEEP", value });
  run.rewind(0);
  for (const value of [3, 4]) actor.send({ type: "KEEP", value });
  expect(actor.getSnapshot().context.kept).toHaveLength(4);
  expect(replayed().context.kept).toEqual([1]);
  expect(warn.mock.calls).toEqual([
    [expect.stringMatching(`Stopped recording run ${run.id}.*ends at row 0`), "FoldbackWarning"],
  ]);
});

test("a process that exits in an action leaves that row, and a run that has ended", () => {
  const file = join(scratchFolder(), "foldback.db");
  const source = `
    import { createActor, createMachine } from "xstate";
    import { openStore, recordActor } from "foldback/store";
    const run = openStore(process.argv[2]).createRun({ workflow: "a.ts" });
    const machine = createMachine({ on: { QUIT: { actions: () => process.exit(3) } } });
    createActor(machine, { inspect: recordActor(run) }).start().send({ type: "QUIT" });`;
  expect(spawnSync(process.execPath, [program(source), file]).status).toBe(3);
  expect(closing(openStore(file)).listRuns()).toMatchObject([{ status: "ended", rows: 1 }]);
});
