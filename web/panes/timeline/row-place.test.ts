import { expect, test } from "vitest";
import { placeAmong } from "./row-place.ts";

const upTo = (count) => Array.from({ length: count }, (_, seq) => seq);

test.each([
  ["no rows", [], -1],
  ["1 row to come", [0], -1],
  ["the only one", [0], 0],
  ["the last of 6", upTo(6), 5],
  ["2nd of 3", [0, 7, 9], 7],
  ["12th of 2,000", upTo(2000), 11],
  ["1,021st of 2,000", upTo(2000), 1020],
])("a row's place reads %s", (text, seqs, seq) => {
  expect(placeAmong(seqs, seq)).toBe(text);
});
