// What the timeline shows, and where on its canvas.
import type { PlacedTask } from "../../../shared/analysis/tasks/placed-task.ts";
import type { FrameView } from "../../../shared/queries/views/frame-views.ts";
import type { MachineView, RunView } from "../../../shared/queries/views/run-view.ts";
import { type Lane, type LaneMachine, lanesOf } from "./lanes.ts";
import type { Axis, Range } from "./scale.ts";
import { type TaskBlock, taskLanesOf } from "./task-lanes.ts";

export interface BandNote {
  seq: number;
  text: string;
  tone: "second" | "warn" | "bad" | "muted";
}

/** One line of the timeline. */
export type Band = { name: string; view: RunView } & (
  | { kind: "lane"; machine: LaneMachine; lane: Lane }
  | { kind: "tasks"; blocks: TaskBlock[] }
  | { kind: "rows"; machine: Pick<MachineView, "fates"> | undefined }
  | { kind: "frames"; frames: FrameView[] }
  | { kind: "notes"; notes: BandNote[] }
);

/** A stretch of seqs behind all the bands. */
export interface Shade extends Pick<BandNote, "text" | "tone"> {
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

/** A run's lanes of states, its lanes of tasks, and then its rows. */
export function bandsOf(
  view: RunView,
  machine: MachineView | undefined,
  tasks: PlacedTask[] = [],
  prefix = "",
): Band[] {
  const states = machine
    ? lanesOf(machine).map((lane): Band => ({ kind: "lane", name: prefix + lane.name, view, machine, lane }))
    : [];
  const taskLanes = taskLanesOf(tasks).map(
    (blocks, index): Band => ({ kind: "tasks", name: index === 0 ? `${prefix}tasks` : "", view, blocks }),
  );
  return [...states, ...taskLanes, { kind: "rows", name: `${prefix}rows`, view, machine: view.system ?? machine }];
}
