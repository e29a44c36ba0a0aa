import type { Task } from "../../runs/task.ts";
import { remembered } from "../../values/groups.ts";
import { plural } from "../../values/preview.ts";
import { type Cutoff, hasBegunAsOf, isWritten, taskAsOf } from "./as-of.ts";
import { allBars } from "./bars.ts";
import { CostIndex, type TaskCost } from "./cost-index.ts";
import { isInherited, type TaskOutline } from "./task-tree.ts";

/** A task or a group of them, with what it cost. A branch's inherited tasks add nothing to the groups above them. */
export interface TaskNode extends TaskOutline, TaskCost {
  /** What kind of group it is, such as "loop, 2 of 3 rounds". */
  note: string;
}

const costIndexes = new WeakMap<TaskOutline, CostIndex>();

function tasksCountedIn({ task, children }: TaskOutline): Task[] {
  return task ? [task] : children.filter((child) => !isInherited(child)).flatMap(tasksCountedIn);
}

function hasBegun({ task, children }: TaskOutline, cutoff: Cutoff | null): boolean {
  return task ? hasBegunAsOf(task, cutoff) : children.some((child) => hasBegun(child, cutoff));
}

function noteOf({ group, children }: TaskOutline, cutoff: Cutoff | null): string {
  if (!group) return "";
  const { kind, name, mostRounds } = group;
  if (kind !== "loop") return name === null ? "" : kind;
  const begun = children.filter((child) => hasBegun(child, cutoff)).length;
  const rounds = mostRounds === null ? plural(begun, "round") : `${begun} of ${plural(mostRounds, "round")}`;
  return name === null ? rounds : `loop, ${rounds}`;
}

/** One line of the tree as it stood then. A subflow is whole once the task that ran it has written its row. */
export function nodeAsOf(outline: TaskOutline, playhead: Cutoff | null): TaskNode {
  const { task, within } = outline;
  const cutoff = playhead && within && isWritten(within, playhead) ? null : playhead;
  const costs = remembered(costIndexes, outline, () => new CostIndex(tasksCountedIn(outline), allBars));
  return { ...outline, ...costs.asOf(cutoff), task: task && taskAsOf(task, cutoff), note: noteOf(outline, cutoff) };
}
