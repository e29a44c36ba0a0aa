import type { MountedTask, Render } from "../../replay/render.ts";
import { bareId, splitMountedId } from "../../runs/node-id.ts";
import type { Frame } from "../../runs/run.ts";
import { messageOf } from "../../values/error.ts";
import { listOf, textOf } from "../../values/sentence.ts";
import type { Disagreement } from "./check-result.ts";
import type { FrameRenders } from "./frame-renders.ts";
import { runSideBySide } from "./mounted-tasks.ts";

export interface FrameComparison {
  /** Today's render of each frame, up to the first that differs. */
  fits: Map<Frame, Render>;
  disagreement?: Disagreement;
}

function idsOf(frame: Frame): string[] {
  return frame.mountedTaskIds.map((id) => bareId(splitMountedId(id).nodeId));
}

function mismatch(render: Render, frame: Frame): { missing: string[]; extra: string[] } {
  const recorded = new Set(idsOf(frame));
  const rendered = new Set(render.tasks.map(({ id }) => bareId(id)));
  const missing = render.opaque ? [] : [...recorded].filter((id) => !rendered.has(id));
  const extra = render.tasks.filter(({ id, maybe }) => !maybe && !recorded.has(bareId(id))).map(({ id }) => id);
  return { missing, extra };
}

/** How many tasks are amiss. */
export function distance(render: Render, frame: Frame): number {
  const { missing, extra } = mismatch(render, frame);
  return render.error === undefined ? missing.length + extra.length : Number.POSITIVE_INFINITY;
}

/** Two tasks of a sequence that the frame has the other way round. */
function swappedTasks(render: Render, frame: Frame): [MountedTask, MountedTask] | undefined {
  const ids = idsOf(frame);
  const places = new Map(ids.map((id, index) => [id, index]));
  // Loops side by side may use one id each.
  if (places.size < ids.length) return undefined;
  const tasks = render.tasks.filter(({ maybe, handling }) => !maybe && handling.recovery !== "fallback");
  const placeOf = ({ id }: MountedTask): number => places.get(bareId(id)) as number;
  const index = tasks.findIndex(
    (task, at) => at > 0 && placeOf(task) < placeOf(tasks[at - 1]) && !runSideBySide(task, tasks[at - 1]),
  );
  return index < 0 ? undefined : [tasks[index - 1], tasks[index]];
}

function sayMismatch(render: Render, frame: Frame): string {
  if (render.error !== undefined) return `today's render fails: ${messageOf(render.error).replace(/\.$/, "")}`;
  const { missing, extra } = mismatch(render, frame);
  const [gone, added] = [missing, extra].map((ids) => textOf(listOf(ids)));
  if (missing.length > 0) {
    return `the run mounted ${gone}, and today's code ${extra.length > 0 ? `mounts ${added}` : "doesn't"}`;
  }
  if (extra.length > 0) return `today's code also mounts ${added}`;
  const [first, second] = swappedTasks(render, frame) ?? [];
  return `the run had ${second?.id} before ${first?.id}, and today's code has it after`;
}

/** Renders today's workflow at each frame, and compares the tasks and their order with the record. */
export async function compareFrames(renders: FrameRenders, frames: Frame[]): Promise<FrameComparison> {
  const fits = new Map<Frame, Render>();
  for (const frame of frames) {
    const distanceOf = (render: Render): number => distance(render, frame) || (swappedTasks(render, frame) ? 1 : 0);
    const usual = renders.at(frame);
    const fit = distanceOf(usual) === 0 ? usual : await renders.findOther(frame, distanceOf);
    if (!fit) {
      const message = `At frame ${frame.frameNo} ${sayMismatch(usual, frame)}.`;
      return { fits, disagreement: { frame: frame.frameNo, seq: frame.horizon as number, message } };
    }
    fits.set(frame, fit);
  }
  return { fits };
}
