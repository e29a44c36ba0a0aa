import { expect, test } from "vitest";
import { createMachine } from "xstate";
import { chartOf } from "./chart-of.ts";
import { statePlace, transitionPlace } from "./config-path.ts";

test("every place leads to its part of the config", () => {
  let count = 0;
  const two = () => [{ guard: "g", description: `t${count++}` }, { description: `t${count++}` }];
  const invoke = [
    { src: "x", onDone: two() },
    { src: "y", id: "why", onDone: two(), onError: two(), onSnapshot: two() },
  ];
  const inner = { description: "inner", id: "own.id", after: { 1.5: two(), slow: two() }, always: two(), invoke };
  const routed = { description: "routed", id: "routed", route: { description: "route" } };
  const outer = { description: "outer", initial: "inner", onDone: two(), states: { inner, routed } };
  const on = { "a.*": two(), "xstate.done.actor.other": two() };
  const config = { description: "root", initial: "outer", on, states: { outer } };
  const chart = chartOf(createMachine(config));
  const at = (place) => place.reduce((part, key) => part[key], config).description;
  expect(chart.transitions).toHaveLength(count + 1);
  for (const state of chart.states) expect(at(statePlace(state))).toBe(state.description);
  for (const transition of chart.transitions)
    expect(at(transitionPlace(chart, transition))).toBe(transition.description);
});
