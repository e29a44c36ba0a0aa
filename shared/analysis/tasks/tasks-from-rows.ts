import type { MountedTask, Render } from "../../replay/render.ts";
import type { Replay } from "../../replay/replay.ts";
import { bareId, type LoopRound, nodeIdIn } from "../../runs/node-id.ts";
import type { OutputRow } from "../../runs/row.ts";
import { isUnderWay, newTask, type Task, type TaskId, taskName } from "../../runs/task.ts";
import { remembered } from "../../values/groups.ts";
import { nameOfWriter } from "./placed-task.ts";
import { roundsOf } from "./task-tree.ts";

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

/** The round of each of the loops, outermost first: the latest that has a row, or the next once that is complete. */
function currentRounds(render: Render, loops: string[], done: Task[]): LoopRound[] {
  const rounds: LoopRound[] = [];
  let inside = done;
  for (const [depth, loop] of loops.entries()) {
    const members = render.tasks.filter((task) => task.loops[depth] === loop);
    const ids = new Set(members.map(({ id }) => id));
    inside = inside.filter(({ id }) => ids.has(bareId(id)));
    const latest = inside.reduce((most, task) => Math.max(most, roundsOf(task)[depth] ?? 0), 0);
    inside = inside.filter((task) => roundsOf(task)[depth] === latest);
    // Whether a round with a loop of its own is complete is more than its rows can tell.
    const isComplete = inside.length >= members.length && members.every((task) => task.loops.length === depth + 1);
    const goesOn = render.loops.some(({ id, ends, rounds: most }) => id === loop && !ends && latest + 1 < most);
    rounds.push([loop, isComplete && goesOn ? latest + 1 : latest]);
  }
  return rounds;
}

/** The tasks that the last render mounts, each in its loop's round. */
function mountedAtEnd(replay: Replay, done: Task[]): TaskId[] {
  const render = replay.renderAt(replay.rows.length);
  const known = new Map<string, LoopRound[]>();
  return (render?.tasks ?? []).map(({ id, loops }) => {
    const rounds = remembered(known, JSON.stringify(loops), () => currentRounds(render as Render, loops, done));
    return { id: nodeIdIn(id, rounds.slice(0, -1)), iteration: rounds.at(-1)?.[1] ?? 0 };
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
  for (const id of mountedAtEnd(replay, [...tasks.values()])) {
    if (!tasks.has(taskName(id))) tasks.set(taskName(id), make(id));
  }
  return [...tasks.values()];
}
