import { expect, test } from "vitest";
import { hideUntilFit, UnseenRows } from "./check-races.ts";

const frame = { at: 1000 };
const outputs = (...seqs) => seqs.map((seq) => ({ kind: "output", seq }));

function unseenAfter(...freshByFrame) {
  const backlog = new UnseenRows();
  return freshByFrame.map((fresh) => {
    backlog.advance(frame, fresh);
    return backlog.unseen(false);
  });
}

test("a row stays in doubt for as many frames as there were rows awaiting a render", () => {
  expect(unseenAfter(outputs(0), outputs(1), [])).toEqual([[0], [1], []]);
  expect(unseenAfter(outputs(0, 1), outputs(2), [], [])).toEqual([[0, 1], [0, 1, 2], [2], []]);
});

test("at a run's last frame, only a signal that had just come is in doubt", () => {
  const backlog = new UnseenRows();
  backlog.advance(frame, [{ kind: "signal", seq: 0, at: 10 }, ...outputs(1), { kind: "signal", seq: 2, at: 999 }]);
  expect(backlog.unseen(true)).toEqual([2]);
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
