import type { MountedTask, Render } from "../../../replay/render.ts";
import { outerLoopsOf } from "../../../runs/node-id.ts";
import type { NodeKey } from "../../../runs/standing.ts";

/** What is known of the mounted tasks. */
export interface TaskProgress {
  /** The task's latest row, in any round. */
  lastRow(task: MountedTask): NodeKey | undefined;
  /** The id and iteration under which the engine has the task unfinished. */
  openAs(task: MountedTask): NodeKey | undefined;
  /** The engine has started it, and has not finished it. */
  hasBegun(task: MountedTask): boolean;
  /** It has ended without a row. */
  isOver(task: MountedTask): boolean;
  /** It is over because it failed, and not as a timer that fired or a task that was skipped. */
  hasFailed(task: MountedTask): boolean;
}

/** Undefined where `key` lies in other rounds of the outer loops. */
function roundWithin(key: NodeKey | undefined, outerRounds: number[]): number | undefined {
  if (!key) return undefined;
  const rounds = [...outerLoopsOf(key.nodeId).map(([, round]) => round), key.iteration];
  return outerRounds.every((round, depth) => rounds[depth] === round) ? rounds[outerRounds.length] : undefined;
}

/** The tasks of one loop that its present round, or else its next, has yet to run. */
function openInLoop(
  tasks: MountedTask[],
  outerRounds: number[],
  render: Render,
  progress: TaskProgress,
): MountedTask[] {
  const depth = outerRounds.length;
  const lastRound = (task: MountedTask): number | undefined => roundWithin(progress.lastRow(task), outerRounds);
  const openRound = (task: MountedTask): number | undefined => roundWithin(progress.openAs(task), outerRounds);
  const round = Math.max(0, ...tasks.map((task) => openRound(task) ?? lastRound(task) ?? 0));
  const own = tasks.filter(({ loops }) => loops.length === depth + 1);
  const open = [
    ...own.filter((task) => !progress.isOver(task) && (lastRound(task) ?? -1) < round),
    ...openInLoops(tasks, [...outerRounds, round], render, progress),
  ];
  const loop = own[0]?.handling.loop ?? render.loops.find(({ id }) => id === tasks[0].loops[depth]);
  // Once its `until` holds, a loop starts nothing more, even in the middle of a round.
  if (!loop || loop.ends) return open.filter(progress.hasBegun);
  return open.length === 0 && round + 1 < loop.rounds ? tasks : open;
}

/** The same for each loop that lies directly within these rounds. */
function openInLoops(
  tasks: MountedTask[],
  outerRounds: number[],
  render: Render,
  progress: TaskProgress,
): MountedTask[] {
  const loopOf = ({ loops }: MountedTask): string | undefined => loops[outerRounds.length];
  const loops = [...new Set(tasks.map(loopOf))].filter((loop) => loop !== undefined);
  const tasksIn = (loop: string): MountedTask[] => tasks.filter((task) => loopOf(task) === loop);
  return loops.flatMap((loop) => openInLoop(tasksIn(loop), outerRounds, render, progress));
}

/** The mounted tasks that the engine would still run or wait for, in the workflow's order. */
export function openTasks(render: Render, progress: TaskProgress): MountedTask[] {
  const mounted = render.tasks;
  const hasCaught = mounted.some((task) => task.handling.recovery === "caught" && progress.hasFailed(task));
  const tasks = mounted.filter(
    ({ handling }) => !handling.isSkipped && (hasCaught || handling.recovery !== "fallback"),
  );
  const inLoops = new Set(openInLoops(tasks, [], render, progress));
  return tasks.filter((task) => {
    if (task.loops.length > 0) return inLoops.has(task);
    return !progress.isOver(task) && progress.lastRow(task) === undefined;
  });
}
