import { describe, expect, test } from "vitest";
import { createActor, createMachine, fromCallback, fromPromise, raise, spawnChild } from "xstate";
import { lint, lintOrdinary } from "./lint.ts";

const machineOf = (config, given) => createMachine({ id: "m", initial: "a", ...config }, given);
const statesWith = (wanted, machine) =>
  lintOrdinary("m", machine).flatMap(({ code, state }) => (code === wanted ? [state] : []));

function started(machine) {
  const actor = createActor(machine);
  actor.subscribe({ error() {} });
  return actor.start();
}

test("a machine that XState runs may invoke, wait and act", () => {
  const invoke = { src: fromPromise(async () => 1), onDone: "b", onError: "b" };
  const machine = machineOf({ states: { a: { invoke, entry: () => {} }, b: { after: { 5: "a" } } } });
  expect(lintOrdinary("m", machine)).toEqual([]);
  expect(lint("m", machine)).toHaveLength(3);
});

describe("a state that finishes", () => {
  const job = { initial: "busy", states: { busy: { on: { END: "over" } }, over: { type: "final" } } };
  const both = { type: "parallel", states: { x: job, y: job } };
  const beside = (on) => ({ type: "parallel", states: { x: { initial: "job", states: { job } }, y: { on } } });

  test.each([
    ["with no way out", { a: job }, {}, ["m.a"]],
    ["under a handler that goes nowhere", { a: job }, { OUT: { actions: "note" } }, ["m.a"]],
    [
      "under an onDone that waits for another",
      { a: { initial: "job", states: { job }, onDone: "b" } },
      {},
      ["m.a.job"],
    ],
    ["in all its regions", { a: both }, {}, ["m.a"]],
    ["beside a region that stays", { a: beside({ OUT: {} }) }, {}, ["m.a.x.job"]],
    ["with onDone", { a: { ...job, onDone: "b" } }, {}, []],
    ["in all its regions, with onDone", { a: { ...both, onDone: "b" } }, {}, []],
    ["with a handler", { a: { ...job, on: { OUT: "b" } } }, {}, []],
    ["under the root's handler", { a: job }, { OUT: ".b" }, []],
    ["under a listener for its done event", { a: job }, { "xstate.done.state.m.a": ".b" }, []],
    ["beside a region that leaves", { a: beside({ OUT: "#m.b" }) }, {}, []],
  ])("%s", (_, states, on, flagged) => {
    const machine = machineOf({ states: { ...states, b: {} }, on });
    expect(statesWith("STATE_DONE_UNHANDLED", machine)).toEqual(flagged);
    const actor = started(machine);
    for (const type of ["END", "OUT"]) actor.send({ type });
    expect(actor.getSnapshot().matches("a")).toBe(flagged.length > 0);
  });
});

describe("an invoke that fails", () => {
  const src = fromPromise(() => Promise.reject(new Error("no")));
  const invoke = { id: "load", src };

  test.each([
    ["with no handler", { invoke }, {}, true],
    ["by its name", { invoke: { src: "load" } }, {}, true],
    ["with a handler for another actor", { invoke }, { "xstate.error.actor.save": ".b" }, true],
    ["with onError", { invoke: { src, onError: "b" } }, {}, false],
    ["under the root's handler", { invoke }, { "xstate.error.actor.load": ".b" }, false],
    ["under a wildcard", { invoke }, { "xstate.error.*": ".b" }, false],
    ["above a child's handler", { invoke, initial: "x", states: { x: { on: { "*": {} } } } }, {}, false],
    ["never, as it only listens", { invoke: { src: fromCallback(() => {}) } }, {}, false],
  ])("%s", async (_, a, on, isFlagged) => {
    const machine = machineOf({ states: { a, b: { on: { "*": {} } } }, on }, { actors: { load: src } });
    expect(statesWith("INVOKE_ERROR_UNHANDLED", machine)).toEqual(isFlagged ? ["m.a"] : []);
    const actor = started(machine);
    await new Promise((resolve) => setTimeout(resolve));
    expect(actor.getSnapshot().status).toBe(isFlagged ? "error" : "active");
  });
});

test("an undefined delay or actor is a warning, until it is provided", () => {
  const entry = [raise({ type: "X" }, { delay: "soon" }), spawnChild("helper"), raise({ type: "X" }, { delay: 5 })];
  const a = { entry, after: { later: "a", 10: "a" }, invoke: { src: "watch" } };
  const machine = machineOf({ states: { a } });
  expect(lintOrdinary("m", machine).map(({ code, severity, place }) => [code, severity, place.slice(2)])).toEqual([
    ["DELAY_NOT_IMPLEMENTED", "warning", ["after", "later"]],
    ["ACTOR_NOT_IMPLEMENTED", "warning", ["invoke", 0, "src"]],
    ["DELAY_NOT_IMPLEMENTED", "warning", ["entry", 0]],
    ["ACTOR_NOT_IMPLEMENTED", "warning", ["entry", 1]],
  ]);
  const idle = fromCallback(() => {});
  const provided = machine.provide({ delays: { soon: 0, later: () => 1 }, actors: { watch: idle, helper: idle } });
  expect(lintOrdinary("m", provided)).toEqual([]);
});

test("only the branches after an unguarded one are hidden", () => {
  const guarded = { guard: () => true, target: "a" };
  const on = { FINE: [guarded, "a"], WRONG: [guarded, { actions: "note" }, guarded, "a"], "*": "a" };
  expect(
    lintOrdinary("m", machineOf({ states: { a: { on } } })).map(({ code, transition }) => [code, transition]),
  ).toEqual([
    ["TRANSITION_HIDDEN", "m.a:WRONG:2"],
    ["TRANSITION_HIDDEN", "m.a:WRONG:3"],
  ]);
});
