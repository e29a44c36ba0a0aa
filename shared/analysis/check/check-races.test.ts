import { expect, test } from "vitest";
import { hideUntilFit, UnseenRows } from "./check-races.ts";

/** Each task is `[startedAt, finishedAt]` and writes the row of its index. Each frame is `[at, ...freshSeqs]`. */
function unseenBy(tasks, frames, signals = {}) {
  const attempts = tasks.map(([startedAt, finishedAt], seq) => ({
    nodeId: `t${seq}`,
    iteration: 0,
    startedAt,
    finishedAt,
  }));
  const rowOf = (seq) =>
    seq in signals
      ? { kind: "signal", seq, at: signals[seq] }
      : { kind: "output", seq, nodeId: `t${seq}`, iteration: 0, at: tasks[seq]?.[1] ?? 1 };
  const backlog = new UnseenRows(attempts);
  return frames.map(([at, ...fresh]) => Object.values(backlog.advance({ at }, fresh.map(rowOf))).flat());
}

test("a task that ran alone was seen by the render that it brought about", () => {
  const tasks = [
    [5, 20],
    [35, 50],
  ];
  expect(unseenBy(tasks, [[0], [30, 0], [60, 1]])).toEqual([[], [], []]);
});

test("tasks that end together are in doubt until each has had a render, or the engine was quiet", () => {
  const tasks = [
    [5, 20],
    [5, 21],
  ];
  expect(unseenBy(tasks, [[0], [30, 0, 1], [40], [50]])).toEqual([[], [0, 1], [0, 1], []]);
  expect(unseenBy(tasks, [[0], [30, 0, 1], [60_000]])).toEqual([[], [0, 1], []]);
});

test("rows that a fork inherited are never in doubt", () => {
  expect(unseenBy([], [[30, 0, 1, 2]])).toEqual([[]]);
});

test("a signal is in doubt only if it came after the render could have begun", () => {
  expect(unseenBy([[5, 2000]], [[0], [3000, 0, 1, 2]], { 1: 1500, 2: 2400 })).toEqual([[], [2]]);
});

test("the rows that a render missed are found, and no others make it fit", () => {
  const many = Array.from({ length: 40 }, (_, seq) => seq);
  const eachOf = (missed) => (hidden) =>
    missed.filter((seq) => !hidden.includes(seq)).length + hidden.filter((seq) => !missed.includes(seq)).length;
  expect(hideUntilFit(many, eachOf([3, 17, 18, 30]))).toBe(true);
  expect(hideUntilFit(many, (hidden) => (hidden.length === 25 ? 0 : 1))).toBe(true);
  expect(hideUntilFit([0, 1, 2, 3], (hidden) => (hidden.join() === "0,2" ? 0 : 1))).toBe(true);
  expect(hideUntilFit(many, eachOf([3, 99]))).toBe(false);
});
