import type { Task, Tokens } from "../../runs/task.ts";
import type { Period } from "../../values/periods.ts";
import { type Cutoff, seqOf } from "./as-of.ts";
import { allBars, tokensOf } from "./bars.ts";

/** What tells, without a look at their attempts, whether a cutoff leaves some tasks whole, or comes before them all. */
export interface TaskExtent extends Period, Tokens {
  /** Set where it stands for one task. */
  task: Task | null;
  parts: TaskExtent[];
  /** Of the rows that they wrote. */
  firstSeq: number;
  lastSeq: number;
  /** When the last of those that wrote no row ended. */
  restEnds: number;
}

const MOST_PARTS = 16;
const NO_PARTS: TaskExtent[] = [];

function extentOfTask(task: Task): TaskExtent {
  const bars = allBars(task);
  const from = bars.reduce((first, bar) => Math.min(first, bar.from), Infinity);
  const to = bars.reduce((last, bar) => Math.max(last, bar.from, bar.to), -Infinity);
  const ends = bars.some(({ isOpen }) => isOpen) ? Infinity : to;
  const seq = seqOf(task);
  const { input, output } = tokensOf(task);
  const [firstSeq, lastSeq, restEnds] = seq === null ? [Infinity, -Infinity, ends] : [seq, seq, -Infinity];
  return { task, parts: NO_PARTS, from, to, input, output, firstSeq, lastSeq, restEnds };
}

function joined(parts: TaskExtent[]): TaskExtent {
  const all = (pick: (part: TaskExtent) => number): number[] => parts.map(pick);
  return {
    task: null,
    parts,
    from: Math.min(...all(({ from }) => from)),
    to: Math.max(...all(({ to }) => to)),
    input: parts.reduce((sum, { input }) => sum + input, 0),
    output: parts.reduce((sum, { output }) => sum + output, 0),
    firstSeq: Math.min(...all(({ firstSeq }) => firstSeq)),
    lastSeq: Math.max(...all(({ lastSeq }) => lastSeq)),
    restEnds: Math.max(...all(({ restEnds }) => restEnds)),
  };
}

/** A tree of extents, in which neighbours share a parent. */
export function extentOf(tasks: Task[]): TaskExtent {
  if (tasks.length <= MOST_PARTS) return joined(tasks.map(extentOfTask));
  const middle = tasks.length >> 1;
  return joined([extentOf(tasks.slice(0, middle)), extentOf(tasks.slice(middle))]);
}

export function isWhole({ lastSeq, restEnds }: TaskExtent, cutoff: Cutoff): boolean {
  return lastSeq <= cutoff.seq && restEnds < cutoff.time;
}

export function isToCome({ firstSeq, from }: TaskExtent, cutoff: Cutoff): boolean {
  return firstSeq > cutoff.seq && from >= cutoff.time;
}

/** The tasks that last until that time, or longer. */
export function tasksLastingTo(extent: TaskExtent, time: number): Task[] {
  if (extent.to < time) return [];
  return extent.task ? [extent.task] : extent.parts.flatMap((part) => tasksLastingTo(part, time));
}
