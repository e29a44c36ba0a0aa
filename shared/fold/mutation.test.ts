import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { assign, createActor, createMachine, initialTransition, transition } from "xstate";
import { computeMachineState, eventReceived } from "../library/xstate.ts";
import { RowLog } from "../runs/row-log.ts";
import { RowWindow } from "../runs/row-window.ts";
import { CachedFold } from "./cached-fold.ts";
import { UserCodeMonitor } from "./user-code-monitor.ts";

class OpenCart {
  constructor(items) {
    this.items = items;
  }
  add(n) {
    this.items.push(n);
    return this;
  }
  get size() {
    return this.items.length;
  }
}

class PrivateCart {
  #items;
  constructor(items) {
    this.#items = items;
  }
  add(n) {
    this.#items.push(n);
    return this;
  }
  get size() {
    return this.#items.length;
  }
}

const heldItems = new WeakMap();
class WeakCart {
  constructor(items) {
    heldItems.set(this, items);
  }
  add(n) {
    heldItems.get(this).push(n);
  }
  count() {
    return heldItems.get(this).length;
  }
}

function closureOver(items) {
  return { add: (n) => items.push(n), count: () => items.length };
}

function withGetters(items) {
  return {
    items,
    get copy() {
      return [...this.items];
    },
  };
}

const add = (held, n) => held.add(n);
const size = (held) => held.size;
const count = (held) => held.count();

/** How to make each kind of value from a list, change it in place, and read a number from it. */
const KINDS = {
  array: [(items) => items, (held, n) => held.push(n), (held) => held.length],
  Map: [(items) => new Map(items.entries()), (held, n) => held.set(held.size, n), size],
  Set: [(items) => new Set(items), (held) => held.add({}), size],
  Date: [(items) => new Date(items.length), (held) => held.setTime(+held + 1), (held) => +held],
  "typed array": [(items) => Int32Array.of(items.length), (held, n) => held.set([held[0] + n]), (held) => held[0]],
  Buffer: [(items) => Buffer.from([items.length]), (held) => held[0]++, (held) => held[0]],
  "object with a getter": [withGetters, (held, n) => held.items.push(n), (held) => held.copy.length],
  "instance with public fields": [(items) => new OpenCart(items), add, size],
  "instance with private fields": [(items) => new PrivateCart(items), add, size],
  "instance with a WeakMap": [(items) => new WeakCart(items), add, count],
  closure: [closureOver, add, count],
  URLSearchParams: [() => new URLSearchParams(), (held, n) => held.append("n", n), size],
};
const HIDING = /private|WeakMap|closure|URL/;

const MODES = { calm: { name: "calm" }, busy: { name: "busy" } };

/** `origin` says where the first held value comes from. A RESET takes a new one from the event. */
function machineOf([make, change, read], origin) {
  const rest = { seen: 0, mode: MODES.calm };
  const contexts = {
    input: ({ input }) => ({ ...rest, held: make(input.items) }),
    fixed: { ...rest, held: make([]) },
    late: { ...rest, held: null },
  };
  const grow = ({ context, event }) => {
    if (context.held) change(context.held, event.n);
    return { seen: context.seen + (context.held ? read(context.held) : 0) + Number(context.mode === MODES.calm) };
  };
  const isOdd = ({ context }) => context.held !== null && read(context.held) % 2 === 1;
  return createMachine({
    context: contexts[origin],
    initial: "even",
    on: {
      ADD: { actions: assign(grow) },
      RESET: { actions: assign({ held: ({ event }) => event.held ?? make(event.items) }) },
      FLIP: { actions: assign({ mode: ({ context }) => (context.mode === MODES.calm ? MODES.busy : MODES.calm) }) },
    },
    states: {
      even: { on: { TEST: { guard: isOdd, target: "odd" } } },
      odd: { on: { TEST: { guard: (args) => !isOdd(args), target: "even" } } },
    },
  });
}

const rowOf = (payload, seq) => ({ seq, kind: "signal", signalName: "E", correlationId: null, payload, at: 0 });

let runCount = 0;
const scopeOf = (payloads, input = {}) => ({ runId: `run-${runCount++}`, input, log: new RowLog(payloads.map(rowOf)) });

describe.each(Object.entries(KINDS))("a callback that changes in place: %s", (name, kind) => {
  const [make, change, read] = kind;
  const view = ({ value, context: { seen, mode, held } }) => [value, seen, mode.name, held && read(held)];
  const map = ({ type, items, inMapper }) => ({ type, n: items.pop(), items, held: inMapper ? make(items) : null });
  const sources = [eventReceived("E", null, {}, map)];

  const payload = fc.record({
    type: fc.constantFrom("ADD", "ADD", "ADD", "TEST", "TEST", "FLIP", "RESET"),
    items: fc.array(fc.nat(9), { minLength: 1, maxLength: 3 }),
    inMapper: fc.boolean(),
  });
  const scenario = fc.record({
    origin: fc.constantFrom("input", "late", ...(HIDING.test(name) ? [] : ["fixed"])),
    payloads: fc.array(payload, { maxLength: 200, size: "max" }),
    seeks: fc.array(fc.nat(), { minLength: 6, maxLength: 6 }),
  });

  /** Plain XState, on a machine, an input and payloads of its own. */
  function expectedViews(origin, payloads) {
    const machine = machineOf(kind, origin);
    let [snapshot] = initialTransition(machine, { items: [1] });
    const views = [view(snapshot)];
    for (const each of structuredClone(payloads)) {
      [snapshot] = transition({ ...machine, getInitialSnapshot: () => ({}) }, snapshot, map(each));
      views.push(view(snapshot));
    }
    return views;
  }

  function check(seekerOf) {
    const property = fc.property(scenario, ({ origin, payloads, seeks }) => {
      const expected = expectedViews(origin, payloads);
      const scope = scopeOf(structuredClone(payloads), { items: [1] });
      const seek = seekerOf(machineOf(kind, origin), scope, expected);
      for (const position of [...seeks.map((each) => each % expected.length), payloads.length, 0]) {
        expect(seek(position)).toEqual(expected[position]);
      }
      expect([scope.input, scope.log.rows.map((row) => row.payload)]).toEqual([{ items: [1] }, payloads]);
    });
    fc.assert(property, { seed: 12, numRuns: 8 });
  }

  test("the library gives XState's states, although its caller changes each snapshot too", () => {
    check((machine, scope) => (position) => {
      const snapshot = computeMachineState(new RowWindow(scope, position - 1), machine, { id: "m", events: sources });
      const seen = view(snapshot);
      if (position % 3 !== 1 && snapshot.context.held) change(snapshot.context.held, 1);
      if (position % 3 === 2) snapshot.context.seen = -1;
      return seen;
    });
  });

  test("the inspector gives XState's states, through walks and trials too", () => {
    check((machine, scope, expected) => {
      const cached = new CachedFold(new UserCodeMonitor({ sandboxed: true }));
      const viewOf = ({ configuration, context }) => view({ value: configuration.value, context });
      return (position) => {
        cached.sync(new RowWindow(scope, position - 1), { id: "m", machine, input: scope.input, sources });
        const { fold } = cached;
        const cursor = fold.at(position);
        const trial = { type: "ADD", n: 1 };
        fold.tryFrom(cursor, [trial], (copy) => fold.stepper.advance(copy, trial));
        if (position % 3 !== 0) return viewOf(cursor);
        const walk = fold.walker(-1);
        const walked = expected.slice(0, position + 1).map((_, each) => viewOf(walk(each - 1)));
        expect(walked).toEqual(expected.slice(0, position + 1));
        return viewOf(cursor);
      };
    });
  });
});

describe("a snapshot of the library's", () => {
  const queueMachine = (context) =>
    createMachine({
      context,
      on: {
        SET: { actions: assign({ queue: ({ event }) => event.queue }) },
        SERVE: { actions: assign(({ context: { queue } }) => ({ served: queue[0], queue: queue.slice(1) })) },
      },
    });
  const events = [eventReceived("E", null, {}, (event) => event)];
  const stateAt = (scope, machine, seq) => computeMachineState(new RowWindow(scope, seq), machine, { id: "m", events });

  test("may be sorted long after it was given, and stays sorted", () => {
    const machine = queueMachine(() => ({ queue: [] }));
    const scope = scopeOf([{ type: "SET", queue: ["zoe", "ana"] }, { type: "SERVE" }, { type: "SERVE" }]);
    const { queue } = stateAt(scope, machine, 0).context;
    stateAt(scope, machine, 2);
    queue.sort();
    expect(stateAt(scope, machine, 1).context.served).toBe("zoe");
    expect(queue).toEqual(["ana", "zoe"]);
  });

  test("can't change how the machine starts in another run", () => {
    const machine = queueMachine({ queue: ["zoe", "ana"], mode: MODES.calm });
    stateAt(scopeOf([]), machine, -1).context.queue.sort();
    const snapshot = stateAt(scopeOf([{ type: "SERVE" }]), machine, 0);
    expect(snapshot.context.served).toBe("zoe");
    expect(snapshot.context.mode).toBe(MODES.calm);
    expect(snapshot.machine).toBe(machine);
  });
});

describe("an instance with private fields in a context that is no function", () => {
  const kind = KINDS["instance with private fields"];
  const events = [eventReceived("E", null, {}, (event) => event)];
  const adds = Array.from({ length: 200 }, () => ({ type: "ADD", n: 1 }));

  test("is folded forwards by the library, which refuses to go back", () => {
    const machine = machineOf(kind, "fixed");
    const scope = scopeOf(adds);
    const sizeAt = (seq) =>
      computeMachineState(new RowWindow(scope, seq), machine, { id: "m", events }).context.held.size;
    expect([2, 150, 150, 199].map(sizeAt)).toEqual([3, 151, 151, 200]);
    expect(() => sizeAt(5)).toThrow(expect.objectContaining({ code: "FOLD_SHARES_STATE" }));
  });

  test("gives no state in the inspector where only a method would show the change", () => {
    class Tally {
      #count = 0;
      add() {
        this.#count++;
      }
      isAbove(limit) {
        return this.#count > limit;
      }
    }
    const failureWith = (use) => {
      const actions = assign({ answer: ({ context }) => use(context.tally) });
      const machine = createMachine({ context: { tally: new Tally() }, on: { ADD: { actions } } });
      const cached = new CachedFold(new UserCodeMonitor({ sandboxed: true }));
      cached.sync(new RowWindow(scopeOf(adds)), { id: "m", machine, input: undefined, sources: events });
      cached.fold.at(adds.length);
      return cached.fold.failure?.code;
    };
    expect(failureWith((tally) => tally.isAbove(1))).toBeUndefined();
    expect(failureWith((tally) => tally.add())).toBe("FOLD_SHARES_STATE");
  });

  test("gives no state in the inspector, in any run, and names the callback", () => {
    const machine = machineOf(kind, "fixed");
    for (const payloads of [adds, []]) {
      const cached = new CachedFold(new UserCodeMonitor({ sandboxed: true }));
      cached.sync(new RowWindow(scopeOf(payloads)), { id: "m", machine, input: undefined, sources: events });
      expect(cached.fold.at(payloads.length)).toBeUndefined();
      expect(cached.fold.failure).toMatchObject({ code: "FOLD_SHARES_STATE", callback: { role: "assigner" } });
      expect(cached.fold.failure.message).toContain("context.held");
    }
  });
});

describe("self.getSnapshot()", () => {
  const note = assign({
    seen: ({ context, self }) => [...context.seen, [self.getSnapshot().value, self.getSnapshot().context.input]],
  });
  const machine = createMachine({
    context: ({ input }) => ({ input, seen: [] }),
    initial: "a",
    states: { a: { on: { GO: { target: "b", actions: note } } }, b: { on: { GO: { target: "a", actions: note } } } },
  });
  const payloads = Array.from({ length: 4 }, () => ({ type: "GO" }));
  const options = { id: "m", events: [eventReceived("E", null, {}, (event) => event)] };

  test("gives a durable fold what it gives under XState's transition", () => {
    let [expected] = initialTransition(machine, 7);
    for (const event of payloads) [expected] = transition(machine, expected, event);
    expect(computeMachineState(new RowWindow(scopeOf(payloads, 7)), machine, options).context).toEqual(
      expected.context,
    );
  });

  test("gives a recorded actor's fold what it gave the actor", () => {
    const actor = createActor(machine, { input: 7 }).start();
    for (const event of payloads) actor.send(event);
    const window = new RowWindow({ ...scopeOf(payloads, 7), holdsEvents: true });
    expect(computeMachineState(window, machine, options).context).toEqual(actor.getSnapshot().context);
  });
});

describe("an assigner that pushes onto a list, past the rows that are checked one by one", () => {
  const ROWS = 700;
  let calls = 0;
  const push = ({ context, event }) => {
    calls++;
    context.items.push({ n: event.n });
    if (event.n < 0) throw new Error("negative");
    return context.items;
  };
  const chat = () =>
    createMachine({ context: () => ({ items: [] }), on: { ADD: { actions: assign({ items: push }) }, SKIP: {} } });
  const sources = [eventReceived("E", null, {}, (event) => event)];
  const events = Array.from({ length: ROWS }, (_, n) => ({ type: n % 7 === 3 ? "SKIP" : "ADD", n }));

  function foldOf(payloads) {
    const cached = new CachedFold(new UserCodeMonitor({ sandboxed: true }));
    cached.sync(new RowWindow(scopeOf(payloads)), { id: "m", machine: chat(), input: {}, sources });
    cached.fold.at(payloads.length);
    return cached.fold;
  }

  test("has XState's state at every row, in either direction, and each row that pushed is named", () => {
    const actor = createActor(chat()).start();
    const lengths = [0, ...events.map((event) => actor.send(event) ?? actor.getSnapshot().context.items.length)];
    const { items } = actor.getSnapshot().context;
    const fold = foldOf(events);
    for (const count of [...lengths.keys(), 640, 639, 65, 64, 63, 500]) {
      expect(JSON.stringify(fold.viewAt(count).context.items)).toBe(JSON.stringify(items.slice(0, lengths[count])));
    }
    for (const count of [ROWS, 333, 334, 12])
      expect(fold.at(count).context.items).toEqual(items.slice(0, lengths[count]));
    const named = events.map((_, seq) => fold.breachAt(seq)?.what);
    expect(named).toEqual(events.map(({ type }) => (type === "ADD" ? "context.items" : undefined)));
  });

  test("keeps the state from before a row that pushed and then threw", () => {
    const fold = foldOf([...events, { type: "ADD", n: -1 }]);
    expect(fold.failure.seq).toBe(ROWS);
    expect(fold.at(ROWS).context.items.at(-1)).toEqual({ n: ROWS - 1 });
  });

  test("is called once for each row by the library", () => {
    calls = 0;
    computeMachineState(new RowWindow(scopeOf(events)), chat(), { id: "m", events: sources });
    expect(calls).toBe(events.filter(({ type }) => type === "ADD").length);
  });
});
