import { expect, test } from "vitest";
import { WaitingRuns } from "./waiting-runs.ts";

const runsOf = (lengths) => Object.entries(lengths).map(([id, rows]) => ({ id, rows }));
const ids = (runs) => runs.map(({ id }) => id).join(" ");

test("short runs come in batches, then long ones alone, and one that has had its turn comes last", () => {
  const runs = runsOf({ longest: 9000, growing: 3000, a: 5, longer: 5000, b: 1, done: 2, c: 3 });
  const done = new Set();
  const waiting = new WaitingRuns(runs, ({ id }) => !done.has(id), new Set(["growing"]));
  done.add("done");
  const batches = Array.from({ length: 6 }, () => ids(waiting.take(2)));
  expect(batches).toEqual(["a b", "c", "longer", "longest", "growing", ""]);
});

test("a batch looks only at its own runs", () => {
  const runs = Array.from({ length: 10_000 }, (_, index) => ({ id: `run-${index}`, rows: 1 }));
  let looks = 0;
  const waiting = new WaitingRuns(runs, () => ++looks > 0, new Set());
  looks = 0;
  waiting.take(100);
  expect(looks).toBe(100);
});
