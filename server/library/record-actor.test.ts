import { join } from "node:path";
import { setImmediate as settled } from "node:timers/promises";
import { expect, onTestFinished, test, vi } from "vitest";
import { assign, createActor, createMachine, fromPromise, raise, SimulatedClock, sendParent, sendTo } from "xstate";
import { scratchFolder } from "../../e2e/support/projects.ts";
import { computeMachineState } from "../../shared/library/xstate.ts";
import { closing } from "../sources/testing/projects.ts";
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
  const { actor, brief, replayed, names, store } = record(machine, { clock, input: { who: new Set(["a"]) } });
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
  expect(live.map((_, index) => replayed(index - 1))).toEqual(live);
  expect(live.at(-1).output).toEqual(["RAISED", "SELF", "STAMPED", "LATER"]);
  expect([effect.mock.calls.length, fetchQuote.mock.calls.length]).toEqual([2, 2]);
  expect(store.listRuns()).toMatchObject([{ actor: true, rows: 8 }]);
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
  const kept = [new Map([[1, undefined]]), Number.NaN, { $date: "text" }];
  actor.start();
  for (const value of [...kept, cycle, function named() {}, hostile, 1]) actor.send({ type: "KEEP", value });
  expect(actor.getSnapshot().context.kept).toHaveLength(7);
  expect(replayed().context.kept).toEqual([
    ...kept,
    { self: { $cycle: "$.value" } },
    { $function: "named" },
    { $unreadable: "no looking" },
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

test("a run is continued only by an actor that starts where it ended", () => {
  const { store, run, actor, replayed } = record(keeper);
  actor.start().send({ type: "KEEP", value: 1 });
  const snapshot = actor.getPersistedSnapshot();
  expect(() => createActor(keeper, { inspect: recordActor(run) })).toThrow(/already has rows/);
  const empty = store.createRun({ workflow: "machine.ts" });
  expect(() => createActor(keeper, { snapshot, inspect: recordActor(empty) })).toThrow(/starts from a snapshot/);
  createActor(keeper, { snapshot, inspect: recordActor(run) })
    .start()
    .send({ type: "KEEP", value: 2 });
  expect(replayed().context.kept).toEqual([1, 2]);
});

test("a row that can't be saved ends the recording with a warning, and the actor carries on", () => {
  const { run, actor, replayed } = record(keeper);
  const warn = vi.spyOn(process, "emitWarning").mockImplementation(() => {});
  onTestFinished(() => warn.mockRestore());
  actor.start();
  for (const value of [1, "x".repeat(65 * 2 ** 20), 3]) actor.send({ type: "KEEP", value });
  expect(actor.getSnapshot().context.kept).toHaveLength(3);
  expect(replayed().context.kept).toEqual([1]);
  expect(warn.mock.calls).toEqual([
    [expect.stringMatching(`Stopped recording run ${run.id}.*64 MB`), "FoldbackWarning"],
  ]);
});
