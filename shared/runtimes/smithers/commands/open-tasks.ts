import type { MountedTask } from "../../../replay/render.ts";

/** What is known of the mounted tasks. */
export interface TaskProgress {
  /** The iteration of the task's latest row. */
  lastRound(task: MountedTask): number | undefined;
  /** The iteration in which the engine has the task unfinished. */
  openRound(task: MountedTask): number | undefined;
  /** The engine has started it, and has not finished it. */
  hasBegun(task: MountedTask): boolean;
  /** It has ended without a row. */
  isOver(task: MountedTask): boolean;
  /** It is over because it failed, and not as a timer that fired or a task that was skipped. */
  hasFailed(task: MountedTask): boolean;
}

/** The tasks of one loop that its present round, or else its next, has yet to run. */
function openInLoop(tasks: MountedTask[], { lastRound, openRound, hasBegun, isOver }: TaskProgress): MountedTask[] {
  const round = Math.max(0, ...tasks.map((task) => openRound(task) ?? lastRound(task) ?? 0));
  const open = tasks.filter((task) => !isOver(task) && (lastRound(task) ?? -1) < round);
  const { ends, rounds } = tasks[0].handling.loop ?? { ends: true, rounds: 0 };
  // Once its `until` holds, a loop starts nothing more, even in the middle of a round.
  if (ends) return open.filter(hasBegun);
  return open.length === 0 && round + 1 < rounds ? tasks : open;
}

/** The mounted tasks that the engine would still run or wait for, in the workflow's order. */
export function openTasks(mounted: MountedTask[], progress: TaskProgress): MountedTask[] {
  const hasCaught = mounted.some((task) => task.handling.recovery === "caught" && progress.hasFailed(task));
  const tasks = mounted.filter(
    ({ handling }) => !handling.isSkipped && (hasCaught || handling.recovery !== "fallback"),
  );
  const loopOf = ({ loops }: MountedTask): string => JSON.stringify(loops);
  const loops = new Set(tasks.filter((task) => task.loops.length > 0).map(loopOf));
  const tasksIn = (loop: string): MountedTask[] => tasks.filter((task) => loopOf(task) === loop);
  const openInLoops = new Set([...loops].flatMap((loop) => openInLoop(tasksIn(loop), progress)));
  return tasks.filter((task) => {
    if (task.loops.length > 0) return openInLoops.has(task);
    return !progress.isOver(task) && progress.lastRound(task) === undefined;
  });
}
