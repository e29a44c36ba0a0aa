import { describe, expect, test } from "vitest";
import { newTask } from "../../runs/task.ts";
import { timeText } from "../../values/amounts.ts";
import { taskAsOf } from "./as-of.ts";
import { earlierRound } from "./earlier-round.ts";
import { joinSteps } from "./join-steps.ts";
import { TimeAxis } from "./time-axis.ts";

const attempt = (number, startedAt, until, state = "finished") => ({
  attempt: number,
  state,
  startedAt,
  finishedAt: until,
  until,
  error: null,
  model: null,
  tokens: { input: 10, output: 1 },
});
const task = (id, attempts, more = {}) => ({
  ...newTask("r", { id, iteration: 0 }),
  state: "finished",
  attempts,
  ...more,
});

describe("a task as of a row", () => {
  const retried = task("a", [attempt(1, 0, 10, "failed"), attempt(2, 20, 30)], { seq: 5 });
  const at = (time) => taskAsOf(retried, { seq: 4, time });

  test("has only the attempts that had begun, and the tokens of those that had ended", () => {
    expect(at(0)).toMatchObject({ state: "pending", attempts: [] });
    expect(at(15)).toMatchObject({ state: "in-progress", attempts: [{ state: "failed", tokens: { input: 10 } }] });
    expect(at(25).attempts[1]).toMatchObject({ state: "in-progress", until: 25, tokens: { input: 0 } });
  });

  test("is not finished before its row, even in the same millisecond", () => {
    expect(at(30).state).toBe("in-progress");
    expect(taskAsOf(retried, { seq: 5, time: 30 }).state).toBe("finished");
  });
});

test("a long wait is folded, and a short pause is not", () => {
  const bar = (from, to, waits = false) => ({ from, to, waits });
  const hour = 3_600_000;
  const axis = new TimeAxis([bar(0, 9000), bar(9500, 10_000), bar(10_000, hour, true), bar(hour, hour + 10_000)]);
  expect(axis.stretches.filter(({ isFolded }) => isFolded)).toMatchObject([{ from: 10_000, to: hour }]);
  expect(axis.placeOf(10_000)).toBeCloseTo(1 - axis.placeOf(hour));
  expect(axis.placeOf(10_000)).toBeGreaterThan(0.45);
  expect(new TimeAxis([bar(5, 5)]).placeOf(5)).toBe(0);
});

test("numbered ids are rounds only where one came after the other", () => {
  const tasks = [
    task("fix-1", [attempt(1, 0, 10)]),
    task("fix-2", [attempt(1, 5, 15)]),
    task("fix-3", [attempt(1, 20, 30)]),
  ];
  expect(tasks.map((each) => earlierRound(tasks, each)?.id)).toEqual([undefined, undefined, "fix-2"]);
});

describe("joining steps", () => {
  const words = (kind, text, id = null) => ({ kind, at: 0, id, text, omitted: 0 });
  const call = (id, ok) => ({ kind: "tool", at: 0, id, name: id, input: null, result: null, ok });

  test("pairs calls that overlap, and an id that is used again", () => {
    const parts = [call("a", null), call("b", null), call("b", false), call("a", true), call("a", null)];
    expect(joinSteps(parts).map(({ name, ok }) => [name, ok])).toEqual([
      ["a", true],
      ["b", false],
      ["a", null],
    ]);
  });

  test("drops printed text only where it repeats a message", () => {
    const parts = [words("said", "One two."), words("output", "One "), words("output", "two.\n"), call("a", true)];
    expect(joinSteps([...parts, words("output", "One")]).map(({ kind }) => kind)).toEqual(["said", "tool", "output"]);
  });
});

test.each([
  [999, "999 ms"],
  [9960, "10 s"],
  [59_600, "1 min"],
  [342_000, "5 min 42"],
  [7_380_000, "2 h 03"],
  [90_000_000, "1 d 1 h"],
])("%d ms reads as %s", (ms, text) => expect(timeText(ms)).toBe(text));
