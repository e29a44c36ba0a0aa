import type { RunView } from "../../../shared/queries/views/run-view.ts";
import { duration } from "../../../shared/values/amounts.ts";
import { firstIndex } from "../../../shared/values/sorted.ts";

export type Axis = "row" | "time";

/** The part of the axis that is on screen. */
export interface Range {
  from: number;
  to: number;
}

/** Where a position lies on the axis: its seq, or its time. */
export function coordinateOf({ seqs, times, run }: RunView, axis: Axis, position: number): number {
  if (axis === "row") return position === 0 ? -1 : seqs[position - 1];
  if (position > 0) return times[position - 1];
  // A fork is younger than its first rows.
  const first = times[0] ?? run.createdAt;
  return run.createdAt < first ? run.createdAt : first - Math.max(1, ((times.at(-1) ?? first) - first) / 50);
}

/** The last position at or before that coordinate; -1 before the start. */
export function positionAt(view: RunView, axis: Axis, coordinate: number): number {
  return firstIndex(view.seqs.length + 1, (position) => coordinateOf(view, axis, position) > coordinate) - 1;
}

export function coordinateOfSeq(view: RunView, axis: Axis, seq: number): number {
  if (axis === "row") return seq;
  return coordinateOf(view, axis, Math.max(0, positionAt(view, "row", seq)));
}

export function nearestPosition(view: RunView, axis: Axis, coordinate: number): number {
  const before = Math.max(0, positionAt(view, axis, coordinate));
  const after = Math.min(view.seqs.length, before + 1);
  const [left, right] = [before, after].map((position) => Math.abs(coordinateOf(view, axis, position) - coordinate));
  return right < left ? after : before;
}

/** All of the runs, with room after the last row for the state that it left. Tasks may go on `until` a later time. */
export function extentOf(views: RunView[], axis: Axis, until: number): Range {
  const from = Math.min(...views.map((view) => coordinateOf(view, axis, 0)));
  const last = Math.max(...views.map((view) => coordinateOf(view, axis, view.seqs.length)));
  return { from, to: Math.max(last + Math.max(1, (last - from) / 16), axis === "time" ? until : 0) };
}

/** The range resized about a point and moved, as far as the extent allows. */
export function zoomed(range: Range, extent: Range, factor: number, about: number, by = 0): Range {
  const span = Math.min(extent.to - extent.from, Math.max(4, (range.to - range.from) * factor));
  const wanted = about - ((about - range.from) * span) / (range.to - range.from) + by;
  const from = Math.max(extent.from, Math.min(extent.to - span, wanted));
  return { from, to: from + span };
}

const MILLISECOND_STEPS = [1, 2, 5, 10, 20, 50, 100, 200, 500];
const SECOND_STEPS = [1, 2, 5, 10, 30, 60, 120, 300, 600, 1800, 3600, 10_800, 21_600, 43_200];
const TIME_STEPS = [...MILLISECOND_STEPS, ...SECOND_STEPS.map((seconds) => seconds * 1000)];

/** A round distance between ticks that is at least `least`. */
export function tickStep(axis: Axis, least: number): number {
  const unit = axis === "row" ? 1 : 86_400_000;
  const power = 10 ** Math.floor(Math.log10(Math.max(1, least / unit)));
  const steps = [...(axis === "time" ? TIME_STEPS : []), ...[1, 2, 5, 10].map((digit) => digit * power * unit)];
  return steps.find((step) => step >= least) as number;
}

/** The label of a tick on the time axis, as exact as the `step` between ticks needs. */
export function elapsed(ms: number, step: number): string {
  if (step < 1000) return `${(ms / 1000).toFixed(step < 100 ? 3 : 1)} s`;
  if (ms === 0) return "0 s";
  const unit = [86_400_000, 3_600_000, 60_000].find((each) => ms >= each) ?? 1000;
  const rest = ms % unit;
  return rest === 0 ? duration(ms) : `${duration(ms - rest)} ${duration(rest)}`;
}
