import { expect, test } from "vitest";
import { duration, timeText } from "./amounts.ts";

test.each([
  [999.7, "1 s", "1.0 s"],
  [59_400, "59 s", "59 s"],
  [59_700, "1 min", "1 min"],
  [60_200, "1 min", "1 min"],
  [3_599_900, "1 h", "1 h"],
  [86_399_900, "1 d", "1 d"],
])("%d ms is rounded into the larger unit alike, in brief and to two places", (ms, brief, longer) => {
  expect([duration(ms), timeText(ms)]).toEqual([brief, longer]);
});
