// Where a band's frames lie on the canvas. Each is found by a binary search, so the work follows the pixels and not the run.
import { firstIndex } from "../../../shared/values/sorted.ts";
import { framesAtRow } from "../../state/frame-steps.ts";
import { type Band, INSET, type PlotScene, xOf } from "./bands.ts";
import { coordinateOf, positionAt } from "./scale.ts";

/** Between frames that share a row, where there is room. */
export const FRAME_SPACING = 12;
/** The least room after the last row. */
const END_ROOM = 3 * FRAME_SPACING;

export class FramePoints {
  constructor(
    private readonly band: Band & { kind: "frames" },
    private readonly scene: Pick<PlotScene, "axis" | "range" | "width">,
  ) {}

  /** A row's first frame lies under it, and the others between it and the next row. It never falls as the index rises. */
  xAt(index: number): number {
    const { view, frames } = this.band;
    const { axis, width } = this.scene;
    const { seq } = frames[index];
    const [first, end] = framesAtRow(frames, seq);
    const position = positionAt(view, "row", seq);
    const xOfRow = (at: number): number => xOf(this.scene, coordinateOf(view, axis, at));
    const x = xOfRow(position);
    const room = position < view.seqs.length ? xOfRow(position + 1) - x : Math.max(END_ROOM, width - INSET - x);
    return x + (index - first) * Math.min(FRAME_SPACING, room / (end - first));
  }

  /** The index of the frame nearest to that x; -1 where there are none. */
  nearest(x: number): number {
    const after = this.firstFrom(x);
    if (after === this.band.frames.length) return after - 1;
    return after > 0 && x - this.xAt(after - 1) <= this.xAt(after) - x ? after - 1 : after;
  }

  /** Those on the canvas, but for any that lie less than `gap` after another. */
  spaced(gap: number): { index: number; x: number }[] {
    const points = [];
    for (let index = this.firstFrom(0); index < this.band.frames.length; ) {
      const x = this.xAt(index);
      if (x > this.scene.width) break;
      points.push({ index, x });
      index = this.firstFrom(x + gap);
    }
    return points;
  }

  private firstFrom(x: number): number {
    return firstIndex(this.band.frames.length, (index) => this.xAt(index) >= x);
  }
}
