import { barsOf } from "../../../shared/analysis/tasks/bars.ts";
import type { PlacedTask } from "../../../shared/analysis/tasks/placed-task.ts";
import { bareId } from "../../../shared/runs/node-id.ts";
import { isWait } from "../../../shared/runs/task.ts";
import type { Period } from "../../../shared/values/periods.ts";

/** One task on the timeline. */
export interface TaskBlock {
  label: string;
  look: "work" | "wait" | "failed";
  /** Positions. The end is infinite where it went on past the last row. */
  start: number;
  end: number;
  /** Its attempts and waits. Empty for a task that has none on record. */
  periods: Period[];
}

const MOST_LANES = 4;
const URGENCY: TaskBlock["look"][] = ["wait", "work", "failed"];

function troubleOf({ state, attempts }: PlacedTask): string | undefined {
  if (state === "cut-off") return "cut off";
  if (state !== "failed") return undefined;
  if (attempts.length < 2) return "failed";
  return attempts.length === 2 ? "failed twice" : `failed ${attempts.length} times`;
}

function blockOf(task: PlacedTask): TaskBlock {
  const trouble = troubleOf(task);
  const calmLook = isWait(task.kind) || task.decision !== null ? "wait" : "work";
  return {
    label: trouble ? `${bareId(task.id)} · ${trouble}` : bareId(task.id),
    look: trouble ? "failed" : calmLook,
    start: task.starts[0],
    end: task.end ?? Number.POSITIVE_INFINITY,
    periods: barsOf(task),
  };
}

/** The tasks that began, in as few lanes as keep them apart. Past the limit they share the last, with failures on top. */
export function taskLanesOf(tasks: PlacedTask[]): TaskBlock[][] {
  const blocks = tasks.filter(({ starts }) => starts.length > 0).map(blockOf);
  const lanes: TaskBlock[][] = [];
  for (const block of blocks.sort((a, b) => a.start - b.start)) {
    const free = lanes.findIndex((lane) => lane[lane.length - 1].end <= block.start);
    const index = free >= 0 ? free : Math.min(lanes.length, MOST_LANES - 1);
    lanes[index] ??= [];
    lanes[index].push(block);
  }
  return lanes.map((lane) => lane.sort((a, b) => URGENCY.indexOf(a.look) - URGENCY.indexOf(b.look)));
}
