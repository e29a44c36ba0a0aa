import fc from "fast-check";
import { expect, test, vi } from "vitest";
import * as xstate from "xstate";
import { assign, createActor, createMachine, sendTo } from "xstate";
import { inProcess, signal, workflowFile } from "../../../e2e/support/in-process.ts";
import { randomSystem } from "../../../e2e/support/random-system.ts";
import { record } from "../../../e2e/support/record.ts";
import { toJson } from "../../values/json.ts";

/** Follows the manual. */
function applied(root, { op, path, value, start, count, insert }) {
  const holder = { root };
  const keys = ["root", ...path];
  const parent = keys.slice(0, -1).reduce((inner, key) => inner[key], holder);
  const key = keys.at(-1);
  if (op === "remove") delete parent[key];
  else if (op === "set")
    Object.defineProperty(parent, key, { value, enumerable: true, writable: true, configurable: true });
  else parent[key] = parent[key].slice(0, start).concat(insert, parent[key].slice(start + count));
  return holder.root;
}

function withContexts(states) {
  let context;
  return states.map(({ changes, ...state }, index) => {
    expect(["context" in state, changes !== undefined]).toEqual([index === 0, index > 0]);
    context = index === 0 ? state.context : changes.reduce(applied, structuredClone(context));
    return { ...state, context };
  });
}

const ASSIGNERS = {
  APPEND: ({ list }, data) => ({ list: [...list, data] }),
  PREPEND: ({ list }, data) => ({ list: [data, ...list] }),
  SHIFT: ({ list }) => ({ list: list.slice(1) }),
  PUSH: ({ list }, data) => ({ list: Object.assign(list, { [list.length]: data }) }),
  WRITE: ({ text }, data) => ({ text: `${text}${JSON.stringify(data)} and so on, at some length 😀` }),
  SET: (_, data) => ({ held: data }),
  UNSET: () => ({ held: undefined }),
  MAP: ({ map }, data) => ({ map: new Map(map).set(map.size % 3, data) }),
  CYCLE: ({ list }) => {
    const held = { inner: { list } };
    held.inner.self = held;
    return { held };
  },
  THROW: () => {
    throw new Error("Refused");
  },
};
const NAMES = Object.keys(ASSIGNERS);
const actionOf = (type) => ({ actions: assign(({ context, event }) => ASSIGNERS[type](context, event.data)) });
const machine = createMachine({
  id: "m",
  context: () => ({ list: [], text: "", map: new Map() }),
  on: Object.fromEntries(NAMES.map((type) => [type, actionOf(type)])),
});
const file = workflowFile({}, (api) => {
  const events = NAMES.map((type) => api.eventReceived(type, null, {}, (data) => ({ type, data })));
  api.useSmithersMachine(machine, { id: "m", events });
});
const traceOf = (rows, options?) => inProcess(file, { run: { rows } }).trace("run", options);

function liveContexts(events) {
  const actor = createActor(machine).start();
  const now = () => JSON.parse(JSON.stringify(toJson(actor.getSnapshot().context)));
  const start = now();
  const later = events.map(([type, data]) => {
    actor.send({ type, data: JSON.parse(JSON.stringify(data)) });
    return now();
  });
  return [start, ...later];
}

test("applying the changes gives the full form's states, which are a live actor's", async () => {
  const event = fc.tuple(
    fc.constantFrom(...NAMES.slice(0, -1)),
    fc.dictionary(fc.string(), fc.jsonValue(), { maxKeys: 3 }),
  );
  const property = fc.asyncProperty(fc.array(event, { maxLength: 40, size: "max" }), async (events) => {
    const rows = events.map(([type, data]) => signal(type, data));
    const full = await traceOf(rows);
    const brief = await traceOf(rows, { changes: true });
    expect(full.machines.m.map(({ context }) => context)).toEqual(liveContexts(events));
    expect({ ...brief, machines: { m: withContexts(brief.machines.m) } }).toEqual(full);
  });
  await fc.assert(property, { seed: 18, numRuns: 60 });
});

test.each(["APPEND", "PREPEND", "PUSH", "WRITE"])(
  "the changes of %s grow with the rows, over several pieces",
  async (type) => {
    const events = Array.from({ length: 200 }, (_, n) => [type, { n, text: "x".repeat(4000) }]);
    const rows = events.map(([name, data]) => signal(name, data));
    const { machines } = await traceOf(rows, { changes: true });
    expect(JSON.stringify(machines).length).toBeLessThan(200 * 4500);
    const contexts = machines.m
      .slice(1)
      .flatMap(({ changes }) => changes)
      .reduce(applied, machines.m[0].context);
    const actor = createActor(machine).start();
    for (const [name, data] of events) actor.send({ type: name, data });
    expect(contexts).toEqual(toJson(actor.getSnapshot().context));
  },
);

const gapped = [0, 1, 4, 5, 9].map((seq) => ({ ...signal("APPEND", { seq }), seq }));

test.each([
  [{ from: 1, to: 5 }, [1, 4, 5]],
  [{ from: 2, to: 8 }, [4, 5]],
  [{ from: 0, to: 0 }, [0]],
  [{ from: 5 }, [5, 9]],
  [{ to: 1 }, [-1, 0, 1]],
  [{ to: -1 }, [-1]],
  [{ from: 9, to: 100 }, [9]],
  [{ from: 2, to: 3 }, []],
])("the range %j has the states at %j", async (range, seqs) => {
  const whole = await traceOf(gapped);
  const within = (list) => list.filter(({ seq }) => seqs.includes(seq));
  const expected = { run: "run", rows: within(whole.rows), machines: { m: within(whole.machines.m) } };
  expect(expected.machines.m).toHaveLength(seqs.length);
  expect(await traceOf(gapped, range)).toEqual(expected);
  expect(withContexts((await traceOf(gapped, { ...range, changes: true })).machines.m)).toEqual(expected.machines.m);
});

test("a range that holds no row of the run is refused", async () => {
  await expect(traceOf(gapped, { from: 10 })).rejects.toThrow("has no row 10. Its last is 9.");
  await expect(traceOf(gapped, { from: 5, to: 4 })).rejects.toThrow("starts at 5, which is after its end, 4");
});

test("a range has the fold's error only if it reaches it", async () => {
  const rows = [signal("SET"), signal("THROW"), signal("SET")];
  expect((await traceOf(rows, { to: 0 })).error).toBeUndefined();
  expect((await traceOf(rows, { to: 1 })).error).toMatchObject({ seq: 1 });
  expect((await traceOf(rows, { from: 2 })).error).toMatchObject({ seq: 1 });
});

test("each actor of a recording has its own changes", async () => {
  const root = createMachine({
    id: "root",
    invoke: { id: "child", src: machine },
    on: { TELL: { actions: sendTo("child", ({ event }) => ({ type: "APPEND", data: event.data })) } },
  });
  const [run] = await record((start) => {
    const actor = start(root).start();
    for (const data of [1, 2, 3]) actor.send({ type: "TELL", data });
  });
  const { trace } = inProcess(() => ({ root }), { run });
  const states = withContexts((await trace("run", { from: 2, changes: true })).machines["root/child"]);
  expect(states.map(({ context }) => context.list)).toEqual([
    [1, 2],
    [1, 2, 3],
  ]);
});

test("a range's end spares the later rows, in JSON and in text", async () => {
  let taken = 0;
  const counting = createMachine({
    id: "m",
    on: { GO: { guard: () => ++taken > 0, actions: assign({ text: "x".repeat(300_000) }) } },
  });
  const rows = Array.from({ length: 3000 }, () => signal("GO"));
  const { queries, trace } = inProcess(() => ({ counting }), { run: { rows, holdsEvents: true } });
  expect((await trace("run", { to: 5 })).machines.m).toHaveLength(7);
  const [{ indexes }] = (await queries.traceTables({ run: "run", to: 5 })).tables;
  expect(await queries.traceLines({ run: "run", to: 5, table: "m", indexes })).toHaveLength(6);
  expect(taken).toBeLessThan(100);
  expect(taken).toBeGreaterThan(5);
});

test("the start of a recording is that of its whole trace, without the actors that come later", async () => {
  const warn = vi.spyOn(console, "warn").mockImplementation(() => {});
  let leftOut = 0;
  for (let seed = 0; seed < 8; seed++) {
    const [run] = await record(randomSystem(seed, xstate));
    const open = () => inProcess(() => ({}), { run });
    const held = open();
    const whole = await held.trace("run");
    for (let to = -1; to < Math.min(run.rows.length, 12); to++) {
      const upTo = (list) => list.filter(({ seq }) => seq <= to);
      const started = Object.entries(whole.machines).filter(([, states]) => upTo(states).length > 0);
      const machines = Object.fromEntries(started.map(([id, states]) => [id, upTo(states)]));
      leftOut += Object.keys(whole.machines).length - started.length;
      for (const { trace } of [open(), held]) {
        expect(await trace("run", { to }), `seed ${seed}`).toEqual({ run: "run", rows: upTo(whole.rows), machines });
      }
    }
  }
  warn.mockRestore();
  expect(leftOut).toBeGreaterThan(0);
});

test("an event that came too early is said to, though its handler is entered after the range", async () => {
  const door = createMachine({ id: "m", initial: "a", states: { a: { on: { OPEN: "b" } }, b: { on: { GO: "a" } } } });
  const { trace } = inProcess(() => ({ door }), { run: { rows: [signal("GO"), signal("OPEN")], holdsEvents: true } });
  expect((await trace("run", { to: 0 })).machines.m.at(-1).explanation).toContain("b does, and was entered at row 1");
});
