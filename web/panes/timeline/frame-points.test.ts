import { expect, test } from "vitest";
import { frameBeside } from "../../state/frame-steps.ts";
import { FramePoints } from "./frame-points.ts";

const framesAt = (seqs) => seqs.map((seq, index) => ({ frameNo: index + 1, seq, isOutdated: false }));

function pointsOf(frames, rows) {
  const view = { seqs: Float64Array.from({ length: rows }, (_, seq) => seq) };
  return new FramePoints({ view, frames }, { axis: "row", range: { from: -1, to: rows }, width: 900 });
}

test("frames that share a row are points of their own, short of the next row", () => {
  const points = pointsOf(framesAt([-1, 0, 0, 0, 1, 3, 3]), 4);
  const drawn = points.spaced(3);
  expect(drawn).toHaveLength(7);
  for (const { index, x } of drawn) expect(points.nearest(x + 2)).toBe(index);
});

test("of many frames, no more are drawn than the pixels hold, and a hover reads only a few", () => {
  let reads = 0;
  const all = framesAt(Array.from({ length: 100_000 }, (_, index) => index >> 1));
  const frames = new Proxy(all, {
    get(...access) {
      reads++;
      return Reflect.get(...access);
    },
  });
  const points = pointsOf(frames, 50_000);
  expect(Math.abs(points.xAt(points.nearest(450)) - 450)).toBeLessThan(1);
  expect(reads).toBeLessThan(2000);
  expect(points.spaced(3).length).toBeLessThanOrEqual(300);
});

test("a step leads to the next frame of the same row, and from a row without one to the nearest", () => {
  const frames = framesAt([-1, 0, 0, 2]);
  const beside = (seq, named) => [-1, 1].map((direction) => frameBeside(frames, seq, named, direction)?.frameNo);
  expect([beside(-1), beside(0), beside(0, 3), beside(1), beside(2)]).toEqual([
    [undefined, 2],
    [1, 3],
    [2, 4],
    [3, 4],
    [3, undefined],
  ]);
});
