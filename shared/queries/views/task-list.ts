import { type PlacedTask, placeTasks, rowTimes } from "../../analysis/tasks/placed-task.ts";
import { tasksFromRows } from "../../analysis/tasks/tasks-from-rows.ts";
import type { Replay } from "../../replay/replay.ts";
import type { Run } from "../../runs/run.ts";
import type { RunReader } from "../../runs/run-reader.ts";
import { hasLostProcess } from "../../runs/standing.ts";
import { NO_TOKENS, type Task, type Tokens, withoutProcess } from "../../runs/task.ts";

/** All of a run's tasks, without their transcripts. */
export interface TaskList {
  run: string;
  tasks: PlacedTask[];
  /** What went into attempts that a rewind has removed. */
  discarded: Tokens;
  /** The time of each row, by which the tasks are placed. */
  rowTimes: number[];
}

/** The tasks of the nearest run with a record of them, going up from a what-if. */
async function tasksAbove(reader: RunReader, run: Run): Promise<Task[]> {
  const passed = new Set<string>();
  let current: Run | undefined = run;
  while (current?.origin === "what-if" && current.parent && !passed.has(current.id)) {
    passed.add(current.id);
    // The parent may have been deleted since.
    current = (await reader.record(current.parent.runId).catch(() => undefined))?.run;
  }
  return current?.hasFrames ? (await reader.tasks({ run: current.id })).tasks : [];
}

function cutOff(task: Task): Task {
  return {
    ...task,
    state: withoutProcess(task.state),
    attempts: task.attempts.map((attempt) => ({ ...attempt, state: withoutProcess(attempt.state) })),
    subflow: task.subflow && { ...task.subflow, tasks: task.subflow.tasks.map(cutOff) },
  };
}

export async function taskList(reader: RunReader, replay: Replay): Promise<TaskList> {
  const { run } = replay.record;
  const recorded = run.hasFrames ? await reader.tasks({ run: run.id }) : { tasks: [], discarded: NO_TOKENS };
  let tasks = hasLostProcess(run.standing) ? recorded.tasks.map(cutOff) : recorded.tasks;
  if (tasks.length === 0) tasks = tasksFromRows(replay, run.hasFrames ? [] : await tasksAbove(reader, run));
  return { run: run.id, tasks: placeTasks(replay, tasks), discarded: recorded.discarded, rowTimes: rowTimes(replay) };
}
