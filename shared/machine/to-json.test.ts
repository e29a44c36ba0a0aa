import { expect, test } from "vitest";
import { createMachine } from "xstate";
import * as lintCases from "../../e2e/machines/lint-cases.ts";
import * as shapes from "../../e2e/machines/shapes.ts";
import { randomMachine } from "../../e2e/support/random-machine.ts";
import { lintErrors } from "../lint/lint.ts";
import { chartOf } from "./chart-of.ts";
import { toXStateJson } from "./to-json.ts";

const oddNames = createMachine({
  id: "v1.2",
  initial: "a.b",
  states: {
    "a.b": {
      on: { GO: "#own", EMPTY: {} },
      invoke: [
        { src: "x", onError: "c" },
        { src: "y", id: "why", onSnapshot: "c" },
      ],
    },
    "#hash": { id: "own", initial: "d", states: { d: {}, back: { type: "history", target: "d" } } },
    c: { tags: ["t"], meta: { ai: true, tool: "look" }, after: { 1.5: "a\\.b", slow: [{ guard: "g" }, "#own.back"] } },
  },
});

const again = (machine) => createMachine(JSON.parse(JSON.stringify(toXStateJson(chartOf(machine)))));

/** The chart without what only functions can give. */
function outline(machine) {
  const dropped = ["builtin", "implemented", "code", "missing", "name", "named"];
  const keep = (key, value) => (dropped.includes(key) ? undefined : value?.derived ? null : value);
  return JSON.parse(JSON.stringify(chartOf(machine), keep));
}

test.each(Object.entries({ ...shapes, ...lintCases, oddNames }))("%s comes back the same", (_, machine) => {
  expect(outline(again(machine))).toEqual(outline(machine));
});

test("random machines come back the same", () => {
  for (let seed = 0; seed < 40; seed++) {
    expect(outline(again(randomMachine(seed)))).toEqual(outline(randomMachine(seed)));
  }
});

test("a derived task id doesn't come back as a constant", () => {
  const machine = again(lintCases.derivedId);
  expect(machine.states.a.meta).toEqual({ smithersTaskIdPattern: "draft-r{round}" });
  expect(lintErrors("m", machine).map(({ code }) => code)).not.toContain("XSTATE_REENTRY_TASK_ID_UNSUPPORTED");
});
