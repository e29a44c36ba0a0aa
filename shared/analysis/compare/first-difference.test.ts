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

test("looks again only at what either side has replaced", () => {
  let reads = 0;
  const item = () => ({
    get n() {
      reads++;
      return 1;
    },
  });
  const growing = (last) => {
    const items = Array.from({ length: 50 }, item).concat({ n: last });
    return { stateAt: (position) => state("a", { items: items.slice(0, position) }) };
  };
  expect(firstDifference(growing(1), growing(1), 50)).toBeUndefined();
  expect(reads).toBe(100);
  expect(firstDifference(growing(1), growing(2), 51)).toMatchObject({ position: 51, paths: ["context.items[50].n"] });
});
