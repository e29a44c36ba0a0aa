import { describe, expect, test } from "vitest";
import { and, assign, createActor, createMachine, enqueueActions, not, raise, setup } from "xstate";
import { inProcess, signal } from "../../../e2e/support/in-process.ts";
import { withAnswers } from "../../machine/guard-answers.ts";

const file = "workflow.tsx";

/** A simulation of the machine `m`, as the page would store it. */
function simulation(exports, { rows = [], input = {}, machine = "m" } = {}) {
  const run = { origin: "simulation", holdsEvents: true, machine, rows, input };
  const { queries } = inProcess(() => exports, { run });
  const nextRows = () => queries.nextRows({ run: "run" });
  return {
    queries,
    nextRows,
    start: () => queries.simulationStart({ file, machine }),
    payloadOf: async (label) => (await nextRows()).find((next) => next.label === label).row.payload,
    state: async () => (await queries.moment({ run: "run", opened: {} })).state?.active.at(-1),
  };
}

const machineOf = (a, implementations = {}, context = {}) =>
  setup(implementations).createMachine({ id: "m", context, initial: "a", states: { a, yes: {}, no: {} } });
const either = (guard) => [{ guard, target: "#m.yes" }, { target: "#m.no" }];

describe("a guard without an implementation", () => {
  const finishing = { initial: "x", states: { x: { on: { GO: "end" } }, end: { type: "final" } } };
  const checking = enqueueActions(({ check, enqueue }) => enqueue.raise({ type: check("g") ? "YES" : "NO" }));
  const PLACES = {
    "an event": { on: { GO: either("g") } },
    onDone: { ...finishing, onDone: either("g") },
    "an always after a raised event": {
      initial: "x",
      states: { x: { on: { GO: { actions: raise({ type: "ON" }) }, ON: "y" } }, y: { always: either("g") } },
    },
    "a composition": { ...finishing, onDone: either(and([() => true, not("g")])) },
    enqueueActions: { on: { GO: { actions: checking }, YES: "yes", NO: "no" } },
  };

  test.each(Object.entries(PLACES))("on %s is asked about, and goes as a live actor's would", async (_, a) => {
    const m = machineOf(a);
    expect(await simulation({ m }).payloadOf("GO")).toEqual({ $guards: { g: true } });
    for (const g of [true, false]) {
      const actor = createActor(m.provide({ guards: { g: () => g } })).start();
      actor.send({ type: "GO" });
      const { state } = simulation({ m }, { rows: [signal("GO", { $guards: { g } })] });
      expect(await state()).toBe(`m.${actor.getSnapshot().value}`);
    }
  });

  test("is answered afresh by each event that takes the same way", async () => {
    const m = machineOf({
      ...finishing,
      onDone: [
        { guard: "g", target: "yes" },
        { target: "a", reenter: true },
      ],
    });
    const rows = [false, false, true].map((g) => signal("GO", { $guards: { g } }));
    expect(await simulation({ m }, { rows }).state()).toBe("m.yes");
  });

  test.each([[{ user: "ann" }], [7]])("on the first always is answered beside the input %j", async (given) => {
    const m = machineOf({ always: [{ guard: "g", target: "yes" }, ...either("h")] }, {}, ({ input }) => ({ input }));
    expect((await simulation({ m }).start()).answers).toEqual({ g: true, h: true });
    const input = withAnswers(given, { g: false, h: false });
    const { state, queries } = simulation({ m }, { input });
    expect(await state()).toBe("m.no");
    expect(JSON.parse(await queries.valueText({ run: "run", path: ["context"] }))).toEqual({ input: given });
  });

  test("is not asked about where the event can't meet it", async () => {
    const m = createMachine({
      id: "m",
      initial: "a",
      states: { a: { on: { GO: "b" } }, b: {}, c: { always: { guard: "g", target: "a" } } },
    });
    expect(await simulation({ m }).payloadOf("GO")).toEqual({});
    expect(await simulation({ m }).start()).toEqual({ holdsEvents: true, input: null, answers: {} });
  });
});

describe("the payload that is asked for", () => {
  const pinOf = (event) => event.pin;
  const implementations = {
    guards: { long: (_, { text }) => text.length > 3 },
    actions: { add: assign(({ context }, { by }) => ({ count: context.count + by })) },
  };
  test.each([
    ["destructuring", { guard: ({ event: { pin } }) => pin.length === 4 }, { pin: "" }],
    ["a helper", { guard: (args) => pinOf(args.event).trim() }, { pin: "" }],
    ["a guard's params", { guard: { type: "long", params: ({ event: e }) => ({ text: e.name }) } }, { name: "" }],
    ["an action's params", { actions: { type: "add", params: ({ event: { by } }) => ({ by }) } }, { by: 0 }],
    ["a nested read", { guard: ({ event }) => event.user.tags.some(Boolean) }, { user: { tags: [] } }],
    ["a field named like a method", { actions: assign({ q: ({ event: e }) => e.search }) }, { search: "" }],
    ["the context that it replaces", { actions: assign({ count: ({ event: { to } }) => to }) }, { to: 5 }],
    ["a method, before a conversion", { guard: ({ event: { v } }) => +v === 0 && v.trim() }, { v: "" }],
    ["a spread", { actions: assign({ q: ({ event }) => ({ ...event.book }) }) }, { book: {} }],
    ["a later branch", [{ guard: ({ event: { a } }) => a }, { guard: ({ event: { b } }) => b > 1 }], { a: "", b: 0 }],
    ["a raised event", { actions: raise(({ event: { id } }) => ({ type: "X", id })) }, { id: "" }],
  ])("follows %s", async (_, GO, payload) => {
    const m = machineOf({ on: { GO } }, implementations, { count: 5 });
    expect(await simulation({ m }).payloadOf("GO")).toEqual(payload);
  });

  test("may be anything where the event is spread", async () => {
    const m = machineOf({ on: { SET: { actions: assign(({ event: { type, ...rest } }) => rest) }, GO: "yes" } });
    expect((await simulation({ m }).nextRows()).map(({ takesAnyField }) => takesAnyField)).toEqual([true, false]);
  });

  test("has the shape of an invoke's output", async () => {
    const onDone = { guard: ({ event: { output } }) => output.score > 5 };
    const m = machineOf({ invoke: { id: "job", src: "rate", onDone } });
    expect(await simulation({ m }).payloadOf("Finish rate")).toEqual({ output: { score: 0 }, actorId: "job" });
  });

  test("is found without changing the context", async () => {
    const m = machineOf(
      { on: { GO: { guard: ({ context, event }) => context.seen.push(event.x) } } },
      {},
      { seen: [] },
    );
    await simulation({ m }).nextRows();
    expect(m.config.context).toEqual({ seen: [] });
  });
});

test.each([
  ["an initializer", {}, ({ input: { user, max = 3 } }) => ({ name: user.name, max }), { user: { name: "" } }],
  ["a default", {}, ({ input }) => ({ max: input.max ?? 3 }), { max: 3 }],
  ["an entry action", { entry: assign({ id: ({ event }) => event.input.id }) }, {}, { id: "" }],
  ["nothing", {}, () => ({ count: 0 }), null],
])("the input that is asked for follows %s", async (_, a, context, input) => {
  const start = await simulation({ m: machineOf(a, {}, context) }).start();
  expect({ input: start.input }).toMatchObject({ input });
});

test("timers of equal length are told apart by their regions", async () => {
  const timed = { initial: "waiting", states: { waiting: { after: { 1000: {} } } } };
  const m = createMachine({ id: "m", type: "parallel", states: { left: timed, right: timed } });
  const labels = (await simulation({ m }).nextRows()).map(({ label }) => label);
  expect(labels).toEqual(["Fire after 1 s in left", "Fire after 1 s in right"]);
});

describe("a move that fails is refused", () => {
  const m = machineOf(
    { on: { GO: { guard: ({ event }) => event.pin.length > 9 } } },
    {},
    ({ input }) => input.user.settings,
  );
  const input = { user: { settings: {} } };
  const { queries } = simulation({ m }, { input, rows: [signal("GO", { pin: "1" })] });
  const row = (payload) => ({ kind: "signal", signalName: "GO", correlationId: null, payload });
  const refusal = { code: "XSTATE_FOLD_FAILED", message: expect.stringMatching(/^Nothing was saved.*reading '/) };

  test.each([
    [{ op: "insert", after: 0, row: row({}) }, { row: row({ pin: "" }) }],
    [{ op: "replace", seq: 0, payload: {} }, { payload: { pin: "" } }],
    [{ op: "input", input: {} }, { input }],
  ])("as %j, in a simulation only", async (edit, mended) => {
    await expect(queries.checkMove({ run: "run", edit })).rejects.toMatchObject(refusal);
    expect(await queries.checkEdit({ run: "run", edit })).toEqual(edit);
    const working = { ...edit, ...mended };
    await expect(queries.checkMove({ run: "run", edit: working })).resolves.toBeUndefined();
  });

  test("at the start", async () => {
    const start = { file, machine: "m", holdsEvents: true };
    await expect(queries.checkSimulation({ ...start, input: {} })).rejects.toMatchObject(refusal);
    await expect(queries.checkSimulation({ ...start, input })).resolves.toBeUndefined();
  });
});

describe("after its machine's id is renamed, a simulation", () => {
  const m = machineOf({ on: { GO: "yes" } });
  const stored = { machine: "old", rows: [signal("GO")] };

  test("goes on under the file's only machine", async () => {
    expect(await simulation({ m }, stored).state()).toBe("m.yes");
  });

  test("names the id that is gone, where the file has several", async () => {
    const { queries, state } = simulation({ m, other: createMachine({ id: "other" }) }, stored);
    expect(await state()).toBeUndefined();
    expect(JSON.stringify(await queries.findings({ run: "run" }))).toMatch(/has no machine \\"old\\"/);
  });
});
