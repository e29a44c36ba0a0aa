import type { MountedTask, Render } from "../../replay/render.ts";
import { bareId } from "../../runs/node-id.ts";

/** Loops side by side may each have a task of that id. */
export function tasksNamed(render: Render, nodeId: string): MountedTask[] {
  const wanted = bareId(nodeId);
  return render.tasks.filter(({ id }) => bareId(id) === wanted);
}

/** Whether neither of two tasks waits for the other by its place. */
export function runSideBySide(a: MountedTask, b: MountedTask): boolean {
  return a.groups.findLast((group) => b.groups.includes(group))?.isParallel ?? false;
}
