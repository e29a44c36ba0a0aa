// What the timeline shows, and where on its canvas.
import type { MachineView, RunView } from "../../../shared/queries/views/run-view.ts";
import { type Lane, lanesOf } from "./lanes.ts";
import type { Axis, Range } from "./scale.ts";

export interface Note {
  seq: number;
  text: string;
  tone: "second" | "warn" | "bad" | "muted";
}

/** One line of the timeline. */
export type Band = { name: string; view: RunView } & (
  | { kind: "lane"; machine: MachineView; lane: Lane }
  | { kind: "rows"; machine: MachineView | undefined }
  | { kind: "frames"; horizons: number[]; notes: Note[] }
);

/** A stretch of seqs behind all the bands. */
export interface Shade extends Pick<Note, "text" | "tone"> {
  from: number;
  to: number;
}

export interface PlotScene {
  bands: Band[];
  shades: Shade[];
  axis: Axis;
  range: Range;
  width: number;
}

export const AXIS_HEIGHT = 22;
export const BAND_HEIGHT = 21;
/** Room at each side, for a mark on the first or last row. */
export const INSET = 10;

export function xOf({ range, width }: Pick<PlotScene, "range" | "width">, coordinate: number): number {
  return INSET + ((coordinate - range.from) / (range.to - range.from)) * (width - 2 * INSET);
}

export function coordinateAt({ range, width }: Pick<PlotScene, "range" | "width">, x: number): number {
  return range.from + ((x - INSET) / (width - 2 * INSET)) * (range.to - range.from);
}

/** A run's lanes, and then its rows. */
export function bandsOf(view: RunView, machine: MachineView | undefined, prefix = ""): Band[] {
  const rows: Band = { kind: "rows", name: `${prefix}rows`, view, machine };
  if (!machine) return [rows];
  const lanes = lanesOf(machine).map((lane): Band => ({ kind: "lane", name: prefix + lane.name, view, machine, lane }));
  return [...lanes, rows];
}
