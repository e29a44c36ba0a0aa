import { expect, test } from "vitest";
import { assign, createMachine, fromPromise, sendTo, setup } from "xstate";
import { recordedWith, send } from "../../../e2e/support/recorded-with.ts";
import { textOf } from "../../values/sentence.ts";

const counter = (limit = 1) =>
  createMachine({
    id: "counter",
    context: { n: 0 },
    initial: "low",
    on: { INC: { actions: assign({ n: ({ context }) => context.n + 1 }) } },
    states: { low: { on: { TRY: { guard: ({ context }) => context.n > limit, target: "high" } } }, high: {} },
  });

async function verdicts({ queries, run }) {
  const moments = [];
  for (const { seq } of run.rows) moments.push(await queries.moment({ run: "run", seq, opened: {} }));
  return moments.map(({ recorded }) => recorded.check.excuse ?? recorded.check.verdict);
}

test("unchanged code agrees at every row, and shows what a guard read", async () => {
  const { queries } = await recordedWith(counter(), (actor) => send(actor, "INC", "TRY", "INC", "TRY"));
  expect(await queries.checkRun({ run: "run" })).toMatchObject({
    verdict: "matches",
    message: "Today's code agrees at 4 of 4 rows.",
  });
  const { explanation } = await queries.moment({ run: "run", seq: 1, opened: {} });
  expect(explanation.fate).toBe("blocked");
  expect(explanation.verdicts[0].guards).toMatchObject([{ passed: false, reads: [{ path: "context.n", value: "1" }] }]);
});

test("edited code differs at its first other state, and the recorded one is still shown", async () => {
  const opened = await recordedWith(counter(), (actor) => send(actor, "INC", "TRY", "INC", "TRY"), {
    today: counter(0),
  });
  expect(await verdicts(opened)).toEqual(["agrees", "differs", "agrees", "agrees"]);
  const { queries } = opened;
  expect(await queries.checkRun({ run: "run" })).toMatchObject({ verdict: "differs", seq: 1 });
  const { recorded, state, explanation } = await queries.moment({ run: "run", seq: 1, opened: {} });
  expect(textOf(recorded.check.text)).toContain("today's code ends in high, and the recording in low");
  expect(state.active).toContain("counter.low");
  expect(explanation.verdicts[0].guards.map(({ passed }) => passed)).toEqual([false]);
});

test("code that has lost a recorded state differs, and code that is gone is unchecked", async () => {
  const drive = (actor) => send(actor, "INC");
  const renamed = createMachine({ id: "counter", context: { n: 0 }, initial: "small", states: { small: {} } });
  const edited = await recordedWith(counter(), drive, { today: renamed });
  expect(await edited.queries.checkRun({ run: "run" })).toMatchObject({ verdict: "differs", seq: -1 });
  const gone = await recordedWith(counter(), drive, { file: "deleted.ts" });
  expect(await gone.queries.checkRun({ run: "run" })).toMatchObject({ verdict: "unchecked" });
  expect((await gone.queries.state({ run: "run" })).json).toEqual({
    run: "run",
    seq: 0,
    machines: { counter: { value: "low", context: { n: 1 }, status: "active" } },
  });
});

test("a class instance keeps its methods through the replay, in any order of rows", async () => {
  class Cart {
    items = [];
    add(item) {
      return Object.assign(new Cart(), { items: [...this.items, item] });
    }
  }
  const add = assign({ cart: ({ context, event }) => context.cart.add(event.type) });
  const machine = createMachine({ id: "shop", context: () => ({ cart: new Cart() }), on: { ADD: { actions: add } } });
  const opened = await recordedWith(machine, (actor) => send(actor, "ADD", "ADD", "ADD"));
  expect((await opened.queries.moment({ run: "run", seq: 2, opened: {} })).recorded.check.verdict).toBe("agrees");
  expect(await verdicts(opened)).toEqual(["agrees", "agrees", "agrees"]);
});

class NotFound extends Error {}
const COUNT = { COUNT: { actions: assign({ n: ({ context }) => context.n + 1 }) } };
const withGo = (go, more = {}) =>
  createMachine({
    id: "m",
    context: () => ({ n: 0, lines: [] }),
    initial: "a",
    on: COUNT,
    states: { a: { on: { GO: go } }, b: {} },
    ...more,
  });

test.each([
  [
    "a function in the event",
    withGo({ guard: ({ event }) => event.allows(), target: "b" }),
    "read a value that wasn't kept",
  ],
  [
    "an error's class",
    withGo({ guard: ({ event }) => event.error instanceof NotFound, target: "b" }),
    "read a value that wasn't kept",
  ],
  [
    "an action that changes context",
    withGo({ actions: ({ context }) => context.lines.push("hi") }),
    "changed context in place",
  ],
  [
    "another actor's snapshot",
    withGo(
      {
        actions: [
          sendTo("tally", { type: "NOISE" }),
          assign({ n: ({ system }) => system.get("tally").getSnapshot().context.n + 5 }),
        ],
      },
      { invoke: { id: "tally", systemId: "tally", src: counter() } },
    ),
    "read another actor",
  ],
  [
    "a spawned actor's id",
    withGo({ actions: assign({ lines: ({ spawn }) => [spawn(fromPromise(() => new Promise(() => {}))).id] }) }),
    "read another actor",
  ],
])("%s excuses one row, and the next agrees again", async (_, machine, excuse) => {
  const opened = await recordedWith(machine, (actor) => {
    actor.send({ type: "GO", allows: () => true, error: new NotFound("gone") });
    send(actor, "COUNT");
  });
  const all = await verdicts(opened);
  expect([all[0], all.at(-1)]).toEqual([excuse, "agrees"]);
  expect((await opened.queries.checkRun({ run: "run" })).verdict).toBe("matches");
});

test("a value that wasn't kept excuses no row that doesn't use it", async () => {
  const withStep = (step) =>
    createMachine({
      id: "m",
      context: { n: 0 },
      on: { GO: { actions: assign({ n: ({ context }) => context.n + step }) } },
    });
  const drive = (actor) => actor.send({ type: "GO", callback() {} });
  expect(await verdicts(await recordedWith(withStep(1), drive, { today: withStep(2) }))).toEqual(["differs"]);
});

test("a crash in an assigner is replayed, and one in an action is no difference", async () => {
  const crash = () => JSON.parse("{");
  const drive = (actor) => send(actor, "GO");
  expect(await verdicts(await recordedWith(withGo({ actions: assign(crash) }), drive))).toEqual(["agrees"]);
  const inAction = await recordedWith(withGo({ target: "b", actions: crash }), drive);
  expect((await inAction.queries.checkRun({ run: "run" })).verdict).toBe("matches");
});

test("of a machine and its provide(), the one that ran is replayed", async () => {
  const base = setup({ guards: { isAdmin: () => false } }).createMachine({
    id: "door",
    initial: "shut",
    states: { shut: { on: { ASK: { guard: "isAdmin", target: "open" } } }, open: {} },
  });
  const admin = base.provide({ guards: { isAdmin: () => true } });
  for (const machine of [base, admin]) {
    expect(
      await verdicts(await recordedWith(machine, (actor) => send(actor, "ASK"), { today: [base, admin] })),
    ).toEqual(["agrees"]);
  }
});

const verdictOf = async (machine, drive, today = machine) =>
  (await (await recordedWith(machine, drive, { today })).queries.checkRun({ run: "run" })).verdict;

test("an item that is removed by identity is no difference, and an edit beside it is one", async () => {
  const list = (step) =>
    withGo(
      {
        actions: assign(({ context, event }) => ({
          lines: context.lines.filter((line) => line !== event.line),
          n: context.n + step,
        })),
      },
      { on: { ADD: { actions: assign({ lines: ({ context, event }) => [...context.lines, event.line] }) } } },
    );
  const drive = (actor) => {
    const lines = [{ text: "a" }, { text: "b" }, { text: "a" }];
    for (const line of lines) actor.send({ type: "ADD", line });
    actor.send({ type: "GO", line: lines[0] });
  };
  expect((await verdicts(await recordedWith(list(1), drive))).at(-1)).toBe("compared objects by identity");
  const edited = await recordedWith(list(1), drive, { today: list(2) });
  expect((await edited.queries.checkRun({ run: "run" })).message).toContain("under today's code n is 2, not 1.");
});

test("a class that a bundler renamed is the same class", async () => {
  class Till {}
  class _Till {}
  const holding = (Class) => createMachine({ id: "m", context: () => ({ till: new Class() }) });
  expect(await verdictOf(holding(Till), () => {}, holding(_Till))).toBe("matches");
  expect(await verdictOf(holding(Till), () => {}, holding(class Safe {}))).toBe("differs");
});

const callback = assign({ n: ({ event }) => event.allows.length });
test.each([
  ["a mended assigner", { actions: assign(() => JSON.parse("{")) }, { actions: assign(() => JSON.parse("{}")) }],
  ["the word system", { actions: assign(() => ({ n: "dark" })) }, { actions: assign(() => ({ n: "system" })) }],
  [
    "a field named sessionId",
    { actions: assign({ n: 1 }) },
    { actions: assign(({ event }) => ({ n: event.sessionId, children: [] })) },
  ],
  [
    "another target, in a row that can't be replayed in full",
    { actions: callback, target: "b" },
    { actions: callback },
  ],
])("%s is no excuse for an edit", async (_, then, today) => {
  const drive = (actor) => actor.send({ type: "GO", allows: () => true });
  expect(await verdictOf(withGo(then), drive, withGo(today))).toBe("differs");
});

const twoStates = (first, more = {}) =>
  createMachine({
    id: "m",
    context: { n: 0 },
    initial: "a",
    states: { a: { on: { GO: "b" }, ...first }, b: {} },
    ...more,
  });
const ping = sendTo(({ self }) => self, { type: "PING" });

test.each([
  ["on entry", { entry: ping }],
  ["on exit", { exit: ping }],
  ["in a transition", { on: { GO: { target: "b", actions: ping } } }],
])("an edit that removes a send %s differs", async (_, sending) => {
  const drive = (actor) => send(actor, "GO");
  expect(await verdictOf(twoStates(sending), drive, twoStates(sending))).toBe("matches");
  expect(await verdictOf(twoStates(sending), drive, twoStates({}))).toBe("differs");
});

test("a provided exit action excuses only the rows that leave its state", async () => {
  const setting = (n) => twoStates({ exit: "reset" }, { on: { SET: { actions: assign({ n }) } } });
  const provided = setting(1).provide({ actions: { reset: assign({ n: 0 }) } });
  const opened = await recordedWith(provided, (actor) => send(actor, "SET", "GO"), { today: setting(2) });
  expect(await verdicts(opened)).toEqual(["differs", "used provided code"]);
});
