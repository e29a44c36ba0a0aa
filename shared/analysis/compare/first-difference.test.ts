import { expect, test } from "vitest";
import { firstDifference, statesOf } from "./first-difference.ts";

const state = (value, context = {}, status = "active") => ({ value, status, context });
const listed = (...states) => ({ stateAt: (position) => states[position] });

test("finds the first row that differs, though the states meet again", () => {
  const a = listed(state("a"), state("b", { items: [1] }), state("c"));
  const b = listed(state("a"), state("b", { items: [2] }), state("c"));
  expect(firstDifference(a, b, 2)).toMatchObject({ position: 1, paths: ["context.items[0]"] });
  expect(firstDifference(a, b, 0)).toBeUndefined();
});

test("names a value and a status that differ", () => {
  const found = firstDifference(listed(state({ a: "x" })), listed(state({ a: "y" }, {}, "done")), 0);
  expect(found?.paths).toEqual(["value", "status"]);
});

test("a state that only one side has is a difference", () => {
  const late = listed(undefined, state("a"));
  expect(firstDifference(statesOf(undefined), late, 1)).toEqual({
    position: 1,
    a: undefined,
    b: state("a"),
    paths: [],
  });
});
