import { mergePeriods, type Period } from "../../values/periods.ts";
import { firstIndex } from "../../values/sorted.ts";
import type { TaskBar } from "./bars.ts";

/** A stretch of time and its part of the axis, which runs from 0 to 1. */
export interface AxisStretch extends Period {
  left: number;
  width: number;
  /** Nothing worked in it, and it is drawn narrower than it was. */
  isFolded: boolean;
}

/** A pause is folded once it is this long, and longer than this share of all the work. */
const SHORTEST_FOLD_MS = 1000;
const SHORTEST_FOLD_SHARE = 0.15;
const FOLD_WIDTH = 0.045;
const ALL_FOLDS_WIDTH = 0.3;

/** Maps a run's time to a line, with long pauses folded so that the work keeps its room. */
export class TimeAxis {
  readonly stretches: AxisStretch[] = [];
  /** The time that is not folded. */
  readonly shownMs: number;

  constructor(bars: TaskBar[]) {
    const all = mergePeriods(bars);
    const work = mergePeriods(bars.filter(({ waits }) => !waits));
    const workMs = work.reduce((sum, { from, to }) => sum + to - from, 0);
    const shortestFold = Math.max(SHORTEST_FOLD_MS, workMs * SHORTEST_FOLD_SHARE);
    const start = all[0]?.from ?? 0;
    const end = all.at(-1)?.to ?? 0;

    let shownFrom = start;
    let pausedAt = start;
    for (const { from, to } of [...work, { from: end, to: end }]) {
      if (from - pausedAt > shortestFold) {
        this.add(shownFrom, pausedAt, false);
        this.add(pausedAt, from, true);
        shownFrom = from;
      }
      pausedAt = to;
    }
    this.add(shownFrom, end, false);

    const shown = this.stretches.filter(({ isFolded }) => !isFolded);
    this.shownMs = shown.reduce((sum, { from, to }) => sum + to - from, 0);
    const folds = this.stretches.length - shown.length;
    const foldsWidth = shown.length === 0 ? 1 : Math.min(ALL_FOLDS_WIDTH, folds * FOLD_WIDTH);
    let left = 0;
    for (const stretch of this.stretches) {
      const share = (stretch.to - stretch.from) / this.shownMs;
      stretch.left = left;
      stretch.width = stretch.isFolded ? foldsWidth / folds : share * (1 - foldsWidth);
      left += stretch.width;
    }
  }

  /** From 0 to 1. */
  placeOf(time: number): number {
    const stretch = this.stretches[firstIndex(this.stretches.length, (index) => this.stretches[index].to >= time)];
    if (!stretch) return this.stretches.length > 0 ? 1 : 0;
    return stretch.left + (stretch.width * Math.max(0, time - stretch.from)) / (stretch.to - stretch.from);
  }

  private add(from: number, to: number, isFolded: boolean): void {
    if (to > from) this.stretches.push({ from, to, isFolded, left: 0, width: 0 });
  }
}
