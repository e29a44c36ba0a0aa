// Finds a place among a run's frames, which are in the order of their rows.
import type { FrameView } from "../../shared/queries/views/frame-views.ts";
import { firstIndex } from "../../shared/values/sorted.ts";

/** The indexes of the frames at a row: from the first, up to the end. Without any, both are that of the next frame. */
export function framesAtRow(frames: FrameView[], seq: number): [first: number, end: number] {
  const first = firstIndex(frames.length, (index) => frames[index].seq >= seq);
  return [first, firstIndex(frames.length, (index) => frames[index].seq > seq)];
}

/** The frame with that number, if it is at that row. */
export function namedAtRow(frames: FrameView[], seq: number, named: number | undefined): FrameView | undefined {
  return frames.slice(...framesAtRow(frames, seq)).find(({ frameNo }) => frameNo === named);
}

/** The index of the frame that is named, or else of the row's first that holds today's rows. -1 where there is none. */
export function frameIndexAt(frames: FrameView[], seq: number, named: number | undefined): number {
  const [first, end] = framesAtRow(frames, seq);
  const here = frames.slice(first, end);
  const chosen = here.find(({ frameNo }) => frameNo === named) ?? here.find(({ isOutdated }) => !isOutdated);
  return chosen ? first + here.indexOf(chosen) : -1;
}

/** The frame that one step leads to, if there is one. */
export function frameBeside(
  frames: FrameView[],
  seq: number,
  named: number | undefined,
  direction: 1 | -1,
): FrameView | undefined {
  const index = frameIndexAt(frames, seq, named);
  if (index >= 0) return frames[index + direction];
  const [next] = framesAtRow(frames, seq);
  return frames[direction === 1 ? next : next - 1];
}
