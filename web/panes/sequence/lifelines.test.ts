import { expect, test } from "vitest";
import { OUTSIDE, steadyColumns } from "./lifelines.ts";

test.each([
  ["a newcomer takes the column of one that has left", [OUTSIDE, 0, 4, 5], [OUTSIDE, 0, 3, 4], [OUTSIDE, 0, 4, 3]],
  ["a newcomer with no free column goes last", [OUTSIDE, 0, 4], [OUTSIDE, 0, 3, 4], [OUTSIDE, 0, 4, 3]],
  ["one that has left keeps its column for now", [OUTSIDE, 0, 4, 5], [OUTSIDE, 0, 5], [OUTSIDE, 0, 4, 5]],
  ["the outside keeps the first column", [OUTSIDE, 0, 4], [0, 3, 4], [OUTSIDE, 0, 4, 3]],
  ["the outside gets the first column", [0, 4, 3], [OUTSIDE, 0, 3, 4], [OUTSIDE, 0, 3, 4]],
  ["a jump puts them in order", [0, 9, 8, 7], [0, 1, 2, 3], [0, 1, 2, 3]],
  ["many idle columns are dropped", [0, 5, 4, 3, 2], [0, 2], [0, 2]],
])("%s", (_, before, parties, columns) => {
  expect(steadyColumns(before, parties)).toEqual(columns);
});
