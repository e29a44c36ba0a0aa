import { describe, expect, test } from "vitest";
import * as current from "xstate";
import * as oldest from "xstate-5.19";
import { EVENT_TYPES, randomMachine, randomOf } from "../../e2e/support/random-machine.ts";
import { explore } from "./explore.ts";
import { Flow } from "./flow.ts";
import { lint, lintErrors } from "./lint.ts";
import { mayStray } from "./paths.ts";
import { Subject } from "./subject.ts";

const { createMachine, stateIn } = current;
const meta = { smithersTaskId: "task" };
const reentries = (machine) => lintErrors("m", machine).filter(({ code }) => code.includes("REENTRY"));
const flagged = (config) => reentries(createMachine({ id: "m", ...config })).map(({ state }) => state);

/** A random machine with a constant task id on every state, and guards that answer by chance. */
function walker(seed, xstate, depth) {
  const { chance, pick } = randomOf(-seed);
  let entered = [];
  let fuel = 0;
  const decorate = (node, id = "m") => {
    // With fewer transitions, fewer states are on cycles.
    for (const event of Object.keys(node.on ?? {})) if (chance(0.5)) delete node.on[event];
    const note = xstate.assign(() => void entered.push(id));
    if (node.type !== "history") Object.assign(node, { meta, entry: note });
    for (const [key, child] of Object.entries(node.states ?? {})) decorate(child, `${id}.${key}`);
  };
  const toss = () => chance(0.5);
  const guards = { even: toss, big: toss, composed: toss, hasFuel: () => fuel-- > 0 && toss() };
  const machine = randomMachine(seed, { xstate, depth, decorate }).provide({ guards });
  function walk() {
    const actor = xstate.createActor(xstate.createMachine({}));
    const scope = { ...actor._actorScope, self: actor };
    [entered, fuel] = [[], 20];
    let snapshot = machine.getInitialSnapshot(scope);
    for (let step = 0; step < 25 && snapshot.status === "active"; step++) {
      fuel = 20;
      snapshot = machine.transition(snapshot, { type: pick(EVENT_TYPES) }, scope);
    }
    return entered;
  }
  return { machine, walk };
}

const repeated = (entered) => entered.filter((id, index) => entered.indexOf(id) < index);

describe.each([
  ["5.33", current],
  ["5.19", oldest],
])("on random walks of XState %s", (_, xstate) => {
  test("no state that is entered twice escapes, with exploring or without", () => {
    let seen = 0;
    for (let seed = 1; seed <= 150; seed++) {
      const { machine, walk } = walker(seed, xstate, 2);
      const walks = Array.from({ length: 6 }, walk);
      const twice = [...new Set(walks.flatMap(repeated))];
      const subject = new Subject("m", machine);
      const flow = Flow.of(subject);
      const findings = lint("m", machine);
      const states = (code) => findings.filter((found) => found.code.includes(code)).map(({ state }) => state);
      expect(states("REENTRY"), `seed ${seed}`).toEqual(expect.arrayContaining(twice));
      const escaped = mayStray(subject) ? [] : twice.filter((id) => !flow.routeBack(subject.state(id)));
      expect(escaped, `seed ${seed}`).toEqual([]);
      const libelled = states("UNREACHABLE").filter((id) => walks.flat().includes(id));
      expect(libelled, `seed ${seed}`).toEqual([]);
      seen += twice.length;
    }
    expect(seen).toBeGreaterThan(200);
  });

  test("each state flagged beyond Smithers' own is entered twice by some walk", () => {
    let seen = 0;
    for (let seed = 1; seed <= 120; seed++) {
      const { machine, walk } = walker(seed, xstate, 1);
      if (!explore(new Subject("m", machine))) continue;
      const unproven = new Set(reentries(machine).flatMap(({ refused, state }) => (refused ? [] : state)));
      seen += unproven.size;
      for (let tries = 0; tries < 3000 && unproven.size > 0; tries++) {
        for (const id of repeated(walk())) unproven.delete(id);
      }
      expect([...unproven], `seed ${seed}`).toEqual([]);
    }
    expect(seen).toBeGreaterThan(40);
  });
});

test("a handler that the state always overrides is no way back", () => {
  const states = { a: { meta, on: { RESET: "b" } }, b: { type: "final" } };
  expect(flagged({ initial: "a", on: { RESET: ".a" }, states })).toEqual([]);
  states.a.on.RESET = { guard: "sometimes", target: "b" };
  expect(flagged({ initial: "a", on: { RESET: ".a" }, states })).toEqual(["m.a"]);
});

test("stateIn is decided by the configuration", () => {
  const config = (where) => ({
    initial: "a",
    on: { BACK: { guard: stateIn(where), target: ".b" } },
    states: { a: {}, b: { meta, on: { GO: "c" } }, c: {} },
  });
  expect(flagged(config("a"))).toEqual([]);
  expect(flagged({ ...config("c"), initial: "b" })).toEqual(["m.b"]);
});

test("a second entry needs no cycle", () => {
  const work = { meta, initial: "one", states: { one: { on: { GO: "#m.aside" } }, two: { type: "final" } } };
  expect(flagged({ initial: "work", states: { work, aside: { on: { GO: "work.two" } } } })).toEqual(["m.work"]);
});

test("a parallel state's handler for one region restarts the others", () => {
  const left = { initial: "a", states: { a: {}, b: {} } };
  const right = { initial: "x", states: { x: { meta } } };
  expect(flagged({ type: "parallel", on: { SKIP: ".left.b" }, states: { left, right } })).toEqual(["m.right.x"]);
  left.on = { SKIP: ".b" };
  expect(flagged({ type: "parallel", states: { left, right } })).toEqual([]);
});

test("a raised event can go round before a done event leaves", () => {
  const states = { a: { meta, on: { GO: "f" } }, f: { type: "final", entry: current.raise({ type: "AGAIN" }) } };
  const work = { initial: "a", states, on: { AGAIN: { guard: stateIn("#m.work.f"), target: ".a" } }, onDone: "end" };
  expect(flagged({ initial: "work", states: { work, end: { type: "final" } } })).toEqual(["m.work.a"]);
});

test("past the budget, the graph still tells the two apart", () => {
  const toggle = { initial: "off", states: { off: { on: { ON: { guard: "g", target: "on" } } }, on: {} } };
  const states = Object.fromEntries(Array.from({ length: 24 }, (_, index) => [`r${index}`, toggle]));
  states.main = { initial: "once", states: { once: { meta, on: { GO: "loop" } }, loop: {} } };
  states.main.states.loop = { initial: "a", on: { AGAIN: ".a" }, states: { a: { meta } } };
  const machine = createMachine({ id: "m", type: "parallel", states });
  expect(explore(new Subject("m", machine))).toBeNull();
  expect(reentries(machine).map(({ state }) => state)).toEqual(["m.main.loop.a"]);
});

test("a chain of 5,000 states overflows no stack", () => {
  const link = (index) => [`s${index}`, { on: { GO: index < 4998 ? `s${index + 1}` : "s0" } }];
  const states = Object.fromEntries(Array.from({ length: 4999 }, (_, index) => link(index)));
  states.s7.meta = meta;
  const [finding, ...others] = lint("m", createMachine({ id: "m", initial: "s0", states }));
  const { transitions } = finding.cycle;
  expect([finding.state, transitions[0], transitions.at(-1), others]).toEqual(["m.s7", "m.s7:GO:0", "m.s6:GO:0", []]);
});
