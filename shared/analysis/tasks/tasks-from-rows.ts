import type { MountedTask } from "../../replay/render.ts";
import type { Replay } from "../../replay/replay.ts";
import { bareId, nodeIdIn, outerLoopsOf } from "../../runs/node-id.ts";
import type { OutputRow } from "../../runs/row.ts";
import { isUnderWay, newTask, type Task, type TaskId, taskName } from "../../runs/task.ts";
import { nameOfWriter } from "./placed-task.ts";

// A what-if or an import has rows, and no record of attempts. Its tasks are those that wrote the rows, and those that
// today's code mounts after the last one. The tasks of the run that a what-if came from fill in the rest.

type TaskLooks = Pick<Task, "kind" | "label" | "agent" | "groups">;

function looksOf({ kind, loops }: MountedTask): TaskLooks {
  const groups = loops.map((name) => ({ key: `loop ${name}`, kind: "loop", name, mostRounds: null }));
  return { kind, label: null, agent: null, groups };
}

/** What is known of each task besides its attempts, by the id that the workflow gave it. */
function knownLooks(replay: Replay, ancestors: Task[]): Map<string, TaskLooks> {
  const looks = new Map<string, TaskLooks>();
  const end = replay.rows.length;
  for (let position = replay.long ? end : 0; position <= end; position++) {
    for (const task of replay.renderAt(position)?.tasks ?? []) looks.set(task.id, looksOf(task));
  }
  for (const { id, kind, label, agent, groups } of ancestors) looks.set(bareId(id), { kind, label, agent, groups });
  return looks;
}

function innermostLoop({ groups }: TaskLooks): string | undefined {
  return groups.findLast(({ kind }) => kind === "loop")?.key;
}

/** The tasks that the last render mounts, each in the latest round of its loop. */
function mountedAtEnd(replay: Replay, done: Task[], looks: Map<string, TaskLooks>): TaskId[] {
  const latestByLoop = new Map(done.map((task) => [innermostLoop(task), task]));
  const mounted = replay.renderAt(replay.rows.length)?.tasks ?? [];
  return mounted.map(({ id }) => {
    const loop = innermostLoop(looks.get(id) as TaskLooks);
    const latest = loop === undefined ? undefined : latestByLoop.get(loop);
    return latest ? { id: nodeIdIn(id, outerLoopsOf(latest.id)), iteration: latest.iteration } : { id, iteration: 0 };
  });
}

/** `ancestors` are the tasks of the nearest run above this one that has a record of them. */
export function tasksFromRows(replay: Replay, ancestors: Task[]): Task[] {
  const { runId } = replay.scope;
  const looks = knownLooks(replay, ancestors);
  const recorded = new Map(ancestors.map((task) => [taskName(task), task]));
  const make = (id: TaskId): Task => ({ ...newTask(runId, id), ...looks.get(bareId(id.id)) });

  function writerOf(row: OutputRow): Task {
    const original = recorded.get(nameOfWriter(row));
    const isOriginal = original && !row.hypothetical && !isUnderWay(original.state);
    return isOriginal ? original : { ...make({ id: row.nodeId, iteration: row.iteration }), state: "finished" };
  }

  const tasks = new Map<string, Task>();
  for (const row of replay.rows) {
    if (row.kind === "output") tasks.set(nameOfWriter(row), writerOf(row));
  }
  for (const id of mountedAtEnd(replay, [...tasks.values()], looks)) {
    if (!tasks.has(taskName(id))) tasks.set(taskName(id), make(id));
  }
  return [...tasks.values()];
}
