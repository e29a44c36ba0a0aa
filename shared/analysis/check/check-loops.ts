import type { MountedTask, Render } from "../../replay/render.ts";
import { splitMountedId } from "../../runs/node-id.ts";
import type { Attempt, Frame } from "../../runs/run.ts";
import { plural } from "../../values/preview.ts";
import type { Disagreement } from "./check-result.ts";
import type { FrameRenders } from "./frame-renders.ts";
import { runSideBySide, tasksNamed } from "./mounted-tasks.ts";

// A loop's tasks are mounted whether or not it goes on, so its rounds show only in the attempts.

/** Of the frames of a loop's last round, this many are searched for a render in which its `until` holds. */
const MOST_FRAMES = 20;

/** Undefined where the id is not that of just one task, in a loop that is sure to be mounted. */
function loopedTask(render: Render, nodeId: string): MountedTask | undefined {
  const [task, other] = tasksNamed(render, nodeId);
  return task?.handling.loop && !task.maybe && !other ? task : undefined;
}

/** Compares the rounds that the run's loops took with today's limits and `until`s. */
export class LoopCheck {
  constructor(
    private readonly renders: FrameRenders,
    private readonly fits: Map<Frame, Render>,
    private readonly attempts: Attempt[],
  ) {}

  /** The first round that the run took, and today's code would not. */
  async extraRound(): Promise<Disagreement | undefined> {
    for (const { nodeId, iteration } of this.attempts) {
      const frame = iteration > 0 ? this.framesOf(nodeId, iteration - 1).at(-1) : undefined;
      const loop = frame && this.fits.has(frame) && this.loopIn(frame, nodeId);
      if (!loop) continue;
      const fact = `The run went on to round ${iteration + 1} of ${nodeId}`;
      const seq = frame.horizon as number;
      if (iteration >= loop.rounds) {
        return { seq, message: `${fact}, and today's loop stops after ${plural(loop.rounds, "round")}.` };
      }
      if (!(await this.couldBe(frame, nodeId, false)))
        return { seq, message: `${fact}, and today's loop ends before it.` };
    }
    return undefined;
  }

  /** A loop that the run has left, and today's code would go round again. */
  async missingRound(): Promise<Disagreement | undefined> {
    const last = this.renders.frames.at(-1) as Frame;
    const render = this.fits.get(last);
    for (const id of render ? last.mountedTaskIds : []) {
      const { nodeId, iteration } = splitMountedId(id);
      const task = loopedTask(render as Render, nodeId);
      if (task?.loops.length !== 1 || iteration + 1 >= (task.handling.loop?.rounds ?? 0)) continue;
      const row = this.renders.replay.rowOfTask(task, this.renders.replay.rows.length);
      if (row?.iteration !== iteration || !this.isLeft(task, render as Render)) continue;
      if (await this.couldEnd(nodeId, iteration)) continue;
      const message = `The run left the loop of ${nodeId} after ${plural(iteration + 1, "round")}, and today's goes on.`;
      return { seq: row.seq, message };
    }
    return undefined;
  }

  private framesOf(nodeId: string, iteration: number): Frame[] {
    return this.renders.framesWith(`${nodeId}::${iteration}`);
  }

  private loopIn(frame: Frame, nodeId: string): MountedTask["handling"]["loop"] | undefined {
    return loopedTask(this.fits.get(frame) as Render, nodeId)?.handling.loop;
  }

  /** The run has finished, or has begun a task that comes after the loop. */
  private isLeft(task: MountedTask, render: Render): boolean {
    if (this.renders.replay.record.run.status === "finished") return true;
    const follows = (other: MountedTask): boolean =>
      other.loops.length === 0 && !other.maybe && !other.handling.recovery && !runSideBySide(task, other);
    const later = render.tasks.slice(render.tasks.indexOf(task)).filter(follows);
    const begun = this.attempts.find(({ nodeId }) => nodeId === task.id)?.startedAt ?? 0;
    return this.attempts.some(({ nodeId, startedAt }) => startedAt > begun && later.some(({ id }) => id === nodeId));
  }

  /** A loop that has ended stays so, whatever its `until` says later. */
  private async couldEnd(nodeId: string, iteration: number): Promise<boolean> {
    const frames = this.framesOf(nodeId, iteration);
    if (frames.some((frame) => this.loopIn(frame, nodeId)?.ends)) return true;
    for (const frame of frames.slice(0, MOST_FRAMES)) {
      if (await this.couldBe(frame, nodeId, true)) return true;
    }
    return frames.length > MOST_FRAMES;
  }

  /** Whether the loop's `until` can have had that value in the frame's render. */
  private async couldBe(frame: Frame, nodeId: string, ends: boolean): Promise<boolean> {
    const distance = (render: Render): number => (loopedTask(render, nodeId)?.handling.loop?.ends === ends ? 0 : 1);
    return distance(this.fits.get(frame) as Render) === 0 || Boolean(await this.renders.findOther(frame, distance));
  }
}
