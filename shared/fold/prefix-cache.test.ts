import fc from "fast-check";
import { afterEach, describe, expect, test, vi } from "vitest";
import * as xstate from "xstate";
import * as oldestXState from "xstate-5.19";
import { z } from "zod";
import { randomEvents, randomMachine } from "../../e2e/support/random-machine.ts";
import { RowLog } from "../runs/row-log.ts";
import { RowWindow } from "../runs/row-window.ts";
import { CachedFold } from "./cached-fold.ts";
import { STRETCH } from "./checkpointed-folding.ts";
import { PrefixCache } from "./prefix-cache.ts";
import { eventReceived } from "./sources.ts";
import { Stepper } from "./stepper.ts";
import { UserCodeMonitor } from "./user-code-monitor.ts";

const { assign, createMachine } = xstate;
const sources = [eventReceived("E", null, {}, (event) => event)];
const rowOf = (payload, seq) => ({ seq, kind: "signal", signalName: "E", correlationId: null, payload, at: 0 });
const foreignCtx = (events, runId = "run") => ({ runId, outputRows: () => [], signalRows: () => events.map(rowOf) });
const ownScope = (events) => ({ runId: "run", input: {}, log: new RowLog(events.map(rowOf)) });
const declare = (machine, more) => ({ id: "m", machine, input: undefined, sources, ...more });

const view = ({ value, context, status, output, historyValue, _nodes }) => ({
  value,
  context,
  status,
  output,
  active: _nodes.map((node) => node.id).sort(),
  history: Object.entries(historyValue)
    .map(([id, nodes]) => [id, ...nodes.map((node) => node.id).sort()])
    .sort(),
});

/** What XState itself gives before and after each event, up to the first that it throws on. */
function oracle({ initialTransition, transition }, machine, events) {
  const views = [];
  try {
    let [snapshot] = initialTransition(machine);
    views.push(view(snapshot));
    for (const event of events) {
      if (snapshot.status === "active") [snapshot] = transition(machine, snapshot, event);
      views.push(view(snapshot));
    }
  } catch {}
  return views;
}

afterEach(() => vi.restoreAllMocks());

describe.each([
  ["XState 5.33", xstate],
  ["XState 5.19", oldestXState],
])("against %s", (_, version) => {
  const edit = fc.record({ op: fc.constantFrom("append", "replace", "truncate"), where: fc.nat(), seed: fc.nat() });

  test("after any edits, a cached seek equals a fresh fold", () => {
    let compared = 0;
    const property = fc.property(fc.nat(), fc.array(edit, { minLength: 2, maxLength: 4 }), (seed, edits) => {
      const machine = randomMachine(seed, { xstate: version });
      const cache = new PrefixCache();
      let events = randomEvents(seed, 150);
      for (const { op, where, seed: next } of edits) {
        const at = where % (events.length + 1);
        if (op === "append") events = [...events, ...randomEvents(next, 1 + (where % 140))];
        if (op === "replace") events = events.toSpliced(at, 1, ...randomEvents(next, 1));
        if (op === "truncate") events = events.slice(0, at);
        const expected = oracle(version, machine, events);
        const scope = ownScope(events);
        for (const count of [events.length, next % (events.length + 1), 0, at % (events.length + 1), events.length]) {
          const ctx = seed % 2 ? foreignCtx(events.slice(0, count)) : new RowWindow(scope, count - 1);
          const fold = () => view(cache.snapshot(ctx, declare(machine)));
          if (count < expected.length) expect(fold()).toEqual(expected[count]);
          else expect(fold).toThrow(expect.objectContaining({ code: "XSTATE_FOLD_FAILED" }));
          compared++;
        }
      }
    });
    fc.assert(property, { seed: 2027, numRuns: 120 });
    expect(compared).toBeGreaterThan(1000);
  });

  test("every step of a long walk equals XState's", () => {
    for (let seed = 0; seed < 150; seed++) {
      const machine = randomMachine(seed, { xstate: version, depth: 3 });
      const events = randomEvents(seed, 120);
      const scope = ownScope(events);
      const cache = new PrefixCache();
      const expected = oracle(version, machine, events);
      const folded = expected.map((_, count) =>
        view(cache.snapshot(new RowWindow(scope, count - 1), declare(machine))),
      );
      expect(folded, `seed ${seed}`).toEqual(expected);
    }
  });
});

describe("on 10,000 events over a parallel, nested machine", () => {
  const count = assign({ n: ({ context }) => context.n + 1 });
  const flip = (to) => ({ on: { TICK: to } });
  const machine = createMachine({
    context: { n: 0 },
    type: "parallel",
    states: {
      left: { initial: "in", states: { in: { initial: "a", states: { a: flip("b"), b: flip("a") } } } },
      right: { on: { TICK: { actions: count } } },
    },
  });
  const ticks = (length) => Array.from({ length }, () => ({ type: "TICK" }));

  function transitionsOf(cache, events) {
    const advance = vi.spyOn(Stepper.prototype, "advance").mockClear();
    expect(cache.snapshot(foreignCtx(events), declare(machine)).context.n).toBe(
      events.filter(({ type }) => type === "TICK").length,
    );
    return advance.mock.calls.length;
  }

  test("an append folds only the new suffix", () => {
    const cache = new PrefixCache();
    expect(transitionsOf(cache, ticks(10_000))).toBe(10_000);
    expect(transitionsOf(cache, ticks(10_000))).toBe(0);
    expect(transitionsOf(cache, ticks(10_007))).toBe(7);
  });

  test("a seek in either direction folds at most one stretch", () => {
    const cache = new PrefixCache();
    transitionsOf(cache, ticks(10_000));
    for (const length of [17, 9_999, 5_000, 4_999, 0, 7_777, 10_000]) {
      expect(transitionsOf(cache, ticks(length))).toBeLessThan(STRETCH);
    }
  });

  test("a changed row refolds from that row's stretch", () => {
    const cache = new PrefixCache();
    transitionsOf(cache, ticks(10_000));
    expect(transitionsOf(cache, ticks(10_000).with(9_000, { type: "OTHER" }))).toBeLessThan(1_000 + STRETCH);
  });
});

describe("the cache", () => {
  const adder = (by) =>
    createMachine({
      context: ({ input }) => ({ sum: input?.start ?? 0 }),
      on: { ADD: { actions: assign({ sum: ({ context, event }) => context.sum + by * event.data.n }) } },
    });
  const add = (n) => ({ type: "ADD", data: { n } });

  test("sees a payload that was changed in place, and a changed input", () => {
    const cache = new PrefixCache();
    const machine = adder(1);
    const events = [add(1), add(2)];
    expect(cache.snapshot(foreignCtx(events), declare(machine)).context.sum).toBe(3);
    events[0].data.n = 10;
    expect(cache.snapshot(foreignCtx(events), declare(machine)).context.sum).toBe(12);
    expect(cache.snapshot(foreignCtx(events), declare(machine, { input: { start: 5 } })).context.sum).toBe(17);
  });

  test.each([
    ["Date", () => new Date(1), (date) => date.setTime(2), (date) => date.getTime()],
    ["Map", () => new Map([["n", 1]]), (map) => map.set("n", 2), (map) => map.get("n")],
    ["Set", () => new Set(["a"]), (set) => set.add("b"), (set) => set.size],
  ])("sees a change in what a %s holds", (_, make, change, read) => {
    const cache = new PrefixCache();
    const actions = assign({ n: ({ event }) => read(event.held) });
    const machine = createMachine({ context: { n: 0 }, on: { READ: { actions } } });
    const events = [{ type: "READ", held: make() }];
    expect(cache.snapshot(foreignCtx(events), declare(machine)).context.n).toBe(1);
    change(events[0].held);
    expect(cache.snapshot(foreignCtx(events), declare(machine)).context.n).toBe(2);
  });

  test("folds the past from the events that it is shown, and not from older ones that have changed since", () => {
    const cached = new CachedFold(new UserCodeMonitor({ sandboxed: true }));
    const machine = adder(1);
    function sumOf(events) {
      const source = eventReceived("E", null, {}, (index) => events[index]);
      const { count } = cached.sync(foreignCtx([...events.keys()]), declare(machine, { sources: [source] }));
      return cached.fold.at(count).context.sum;
    }
    const older = [add(1), add(2), add(4)];
    expect(sumOf(older)).toBe(7);
    older[0].data.n = 100;
    expect(sumOf([add(1), add(2)])).toBe(3);
  });

  test.each([
    ["Map", () => new Map(), (map, n) => map.set(n, n)],
    ["Set", () => new Set(), (set, n) => set.add(n)],
  ])("keeps the past whole when an assigner changes a %s in place", (_, make, put) => {
    const actions = assign({ held: ({ context, event }) => put(context.held, event.data.n) });
    const machine = createMachine({ context: () => ({ held: make() }), on: { ADD: { actions } } });
    const cache = new PrefixCache();
    const events = [add(0), add(1), add(2)];
    for (const length of [3, 1, 0, 2]) {
      expect(cache.snapshot(foreignCtx(events.slice(0, length)), declare(machine)).context.held.size).toBe(length);
    }
  });

  test("tells apart machines that differ only in what their closures hold", () => {
    const cache = new PrefixCache();
    expect(cache.snapshot(foreignCtx([add(1)]), declare(adder(1))).context.sum).toBe(1);
    expect(cache.snapshot(foreignCtx([add(1)]), declare(adder(2))).context.sum).toBe(2);
  });

  test("forgets the least recently used fold", () => {
    const cache = new PrefixCache(2);
    const machine = adder(1);
    const advance = vi.spyOn(Stepper.prototype, "advance");
    const folded = ["a", "b", "a", "c", "a", "b"].map((runId) => {
      advance.mockClear();
      cache.snapshot(foreignCtx([add(1)], runId), declare(machine));
      return advance.mock.calls.length;
    });
    expect(folded).toEqual([1, 1, 0, 1, 0, 1]);
  });

  test("warns once when the reducer changes, and not because a schema has parsed", () => {
    const warn = vi.spyOn(console, "warn").mockImplementation(() => {});
    const cache = new PrefixCache();
    const schemaOf = () => z.object({ type: z.string(), data: z.lazy(() => z.object({ n: z.number().default(1) })) });
    const schema = schemaOf();
    const fold = (source) => cache.snapshot(foreignCtx([add(1)]), declare(adder(1), { sources: [source] }));
    for (const each of [schema, schema, schemaOf()]) fold(eventReceived("E", each, {}, (event) => event));
    expect(warn).not.toHaveBeenCalled();
    fold(eventReceived("E", schema, {}, () => null));
    fold(eventReceived("E", schema, {}, () => []));
    expect(warn).toHaveBeenCalledOnce();
  });

  test("keeps the past whole when an assigner starts to mutate late in a run", () => {
    const push = ({ context, event }) => {
      if (event.n < 300) return { items: [...context.items, event.n] };
      context.items.push(event.n);
      return { items: context.items };
    };
    const machine = createMachine({ context: { items: [] }, on: { ADD: { actions: assign(push) } } });
    const events = Array.from({ length: 600 }, (_, n) => ({ type: "ADD", n }));
    const cache = new PrefixCache();
    for (const length of [600, 256, 301, 0, 599, 384]) {
      const { context } = cache.snapshot(foreignCtx(events.slice(0, length)), declare(machine));
      expect(context.items).toEqual(events.slice(0, length).map(({ n }) => n));
    }
  });

  test("gives a snapshot that XState can go on from", () => {
    const machine = randomMachine(4);
    const events = randomEvents(4, 12);
    const snapshot = new PrefixCache().snapshot(foreignCtx(events.slice(0, -1)), declare(machine));
    expect(snapshot.machine).toBe(machine);
    expect(snapshot.matches(snapshot.value)).toBe(true);
    expect(view(xstate.transition(machine, snapshot, events.at(-1))[0])).toEqual(
      oracle(xstate, machine, events).at(-1),
    );
  });
});
