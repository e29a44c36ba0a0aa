import { rowTimes } from "../../analysis/tasks/placed-task.ts";
import type { MountedTask, Render } from "../../replay/render.ts";
import type { Replay } from "../../replay/replay.ts";
import { bareId } from "../../runs/node-id.ts";
import type { Attempt, RunHistory } from "../../runs/run.ts";
import { hasLostProcess } from "../../runs/standing.ts";
import { taskName, withoutProcess } from "../../runs/task.ts";
import { addToGroup, remembered } from "../../values/groups.ts";

/** A task that the workflow mounts at some row. One in a loop is shown in the latest round that it had begun by then. */
export interface TaskView extends Pick<MountedTask, "id" | "kind" | "event"> {
  /** Its name in the run's list of tasks. */
  name: string;
  /** From 1. Null outside a loop. */
  round: number | null;
  /** The row that it had written by then. */
  seq: number | null;
  /** Those that had begun by then. */
  attempts: Pick<Attempt, "attempt" | "state" | "error">[];
}

const MOST_TASKS = 100;

const indexes = new WeakMap<RunHistory, { byId: Map<string, Attempt[]>; times: number[] }>();

/** The attempts at a task, in any round, as they stood at that position. After the last row, all count. */
function attemptsBy(replay: Replay, history: RunHistory | undefined, id: string, position: number): Attempt[] {
  if (!history || history.attempts.length === 0) return [];
  const { byId, times } = remembered(indexes, history, () => {
    const groups = new Map<string, Attempt[]>();
    for (const attempt of history.attempts) addToGroup(groups, bareId(attempt.nodeId), attempt);
    return { byId: groups, times: rowTimes(replay) };
  });
  const all = byId.get(id) ?? [];
  if (position === replay.rows.length) {
    if (!hasLostProcess(replay.record.run.standing)) return all;
    return all.map((each) => ({ ...each, state: withoutProcess(each.state) }));
  }
  const time = times[position - 1] ?? 0;
  return all
    .filter(({ startedAt }) => startedAt < time)
    .map((each) => ((each.finishedAt ?? 0) > time ? { ...each, state: "in-progress", error: null } : each));
}

export function taskViews(replay: Replay, position: number, render: Render, history?: RunHistory): TaskView[] {
  return render.tasks.slice(0, MOST_TASKS).map((task) => {
    const begun = attemptsBy(replay, history, task.id, position);
    const row = replay.rowOfTask(task, position);
    const { nodeId, iteration } = begun.at(-1) ?? row ?? { nodeId: task.id, iteration: 0 };
    const isOfRound = (each: { nodeId: string; iteration: number }): boolean =>
      each.nodeId === nodeId && each.iteration === iteration;
    return {
      id: task.id,
      kind: task.kind,
      event: task.event,
      name: taskName({ id: nodeId, iteration }),
      round: task.loops.length > 0 ? iteration + 1 : null,
      seq: row && isOfRound(row) ? row.seq : null,
      attempts: begun.filter(isOfRound).map(({ attempt, state, error }) => ({ attempt, state, error })),
    };
  });
}
