import type { Replay } from "../../replay/replay.ts";
import type { OutputRow } from "../../runs/row.ts";
import { type Task, taskName } from "../../runs/task.ts";
import { countUpTo } from "../../values/sorted.ts";
import { barsOf } from "./bars.ts";

/** A task with its place among the run's rows. */
export interface PlacedTask extends Task {
  /** The row that it wrote. */
  seq: number | null;
  /** The position at which each of its attempts and waits began. Empty for a task that never began. */
  starts: number[];
  /** The position at which it ended. Null where it never began, or went on past the last row. */
  end: number | null;
}

export function nameOfWriter({ nodeId, iteration }: OutputRow): string {
  return taskName({ id: nodeId, iteration });
}

/**
 * The time of each row, made to rise. A task that was run again keeps its row's place and gives it a later time, so
 * each row counts as no later than the next. A row without a time takes that of the one before.
 */
export function rowTimes({ rows }: Replay): number[] {
  const times = rows.map(({ at }) => at ?? Number.POSITIVE_INFINITY);
  for (let index = times.length - 2; index >= 0; index--) times[index] = Math.min(times[index], times[index + 1]);
  for (const [index, { at }] of rows.entries()) {
    if (at === null) times[index] = times[index - 1] ?? 0;
  }
  return times;
}

export function placeTasks(replay: Replay, tasks: Task[]): PlacedTask[] {
  const times = rowTimes(replay);
  const written = new Map<string, number>();
  for (const [index, row] of replay.rows.entries()) {
    if (row.kind === "output") written.set(nameOfWriter(row), index);
  }
  return tasks.map((task) => {
    const bars = barsOf(task);
    const starts = bars.map(({ from }) => countUpTo(times, from));
    const index = written.get(taskName(task));
    if (index !== undefined) {
      const beforeItsRow = starts.length > 0 ? starts.map((start) => Math.min(start, index)) : [index];
      return { ...task, seq: replay.rows[index].seq, starts: beforeItsRow, end: index + 1 };
    }
    const last = bars.at(-1);
    const end = last && !last.isOpen ? Math.max(countUpTo(times, last.to), starts[0] + 1) : null;
    return { ...task, seq: null, starts, end: end !== null && end <= times.length ? end : null };
  });
}
