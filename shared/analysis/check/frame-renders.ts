import type { Render } from "../../replay/render.ts";
import type { Replay } from "../../replay/replay.ts";
import { splitMountedId } from "../../runs/node-id.ts";
import type { Frame, FrameSnapshot, RunHistory } from "../../runs/run.ts";
import type { RunReader } from "../../runs/run-reader.ts";
import { addToGroup } from "../../values/groups.ts";
import { hideUntilFit, type Unseen, UnseenRows } from "./check-races.ts";

/** How far a render is from the record. 0 is a fit. */
type Distance = (render: Render) => number;

/** The loops' iterations that a frame's render may have had: its snapshot's, or those that its task ids give. */
function iterationsOf(frame: Frame, snapshot: FrameSnapshot | null, render: Render): Record<string, number>[] {
  const loops = [...new Set(render.tasks.flatMap(({ loops: around }) => around))];
  const rounds = new Set(frame.mountedTaskIds.map((id) => splitMountedId(id).iteration));
  const fromIds = [...rounds].map((round) =>
    Object.fromEntries((loops.length ? loops : ["loop"]).map((id) => [id, round])),
  );
  // After a resume `ctx.iteration` is 0 for a while, whatever the round, just as it is where there is a second loop.
  return snapshot ? [snapshot.iterations, { ...snapshot.iterations, "": 0 }, ...fromIds] : fromIds;
}

/** Why the run can't be rendered at all, if it can't. */
export function sayUnrenderable({ problem, program, record }: Replay): string | undefined {
  if (problem) return problem.message;
  return program.workflow ? undefined : `${record.run.workflow} no longer exports a ${program.engineName} workflow.`;
}

/** Today's renders of a run's frames. */
export class FrameRenders {
  /** Those whose rows are known. */
  readonly frames: Frame[];
  private readonly unseen = new Map<Frame, Unseen>();
  private byTask: Map<string, Frame[]> | undefined;

  constructor(
    readonly replay: Replay,
    private readonly reader: RunReader,
    history: RunHistory,
  ) {
    this.frames = history.frames.filter(({ horizon }) => horizon !== null);
    const backlog = new UnseenRows(history.attempts);
    let before = 0;
    for (const frame of this.frames) {
      const position = replay.positionOf(frame.horizon);
      this.unseen.set(frame, backlog.advance(frame, replay.rows.slice(before, position)));
      before = position;
    }
  }

  /** Those that mount a task, which is given as `nodeId::iteration`. */
  framesWith(mountedId: string): Frame[] {
    if (!this.byTask) {
      this.byTask = new Map();
      for (const frame of this.frames) {
        for (const id of frame.mountedTaskIds) addToGroup(this.byTask, id, frame);
      }
    }
    return this.byTask.get(mountedId) ?? [];
  }

  /** The render of all the frame's rows. */
  at(frame: Frame): Render {
    return this.replay.renderAt(this.replay.positionOf(frame.horizon)) as Render;
  }

  promptsAt(frame: Frame): Render {
    return this.replay.promptsAt(this.replay.positionOf(frame.horizon));
  }

  /** Looks among the other renders that the engine may have made for the frame, for one that fits. */
  async findOther(frame: Frame, distance: Distance, { withPrompts = false } = {}): Promise<Render | undefined> {
    const { replay } = this;
    // The snapshot has the payloads from before a retry, and the loops' iterations.
    const snapshot = await this.reader.frame(replay.scope.runId, frame.frameNo);
    const rows = snapshot ? replay.decode(snapshot.rows) : replay.rows.slice(0, replay.positionOf(frame.horizon));
    const usual = withPrompts ? this.promptsAt(frame) : this.at(frame);
    const iterations = usual.readsIterations ? iterationsOf(frame, snapshot, usual) : [undefined];
    let fit: Render | undefined;
    const distanceWithout = (hidden: number[]): number => {
      const seen = rows.filter(({ seq }) => !hidden.includes(seq));
      const renders = iterations.map((each) =>
        withPrompts ? replay.promptsOver(seen, each) : replay.renderOver(seen, each),
      );
      const distances = renders.map(distance);
      fit ??= renders[distances.indexOf(0)];
      return Math.min(...distances);
    };
    const { outputs, signals } = this.unseenBy(frame);
    // A render reads all the signals at once, so it misses only the last ones.
    for (let seen = signals.length; seen >= 0 && !fit; seen--) {
      hideUntilFit(outputs, (hidden) => distanceWithout([...hidden, ...signals.slice(seen)]));
    }
    return fit;
  }

  /** A run that has finished or parked has given every task's row its render. */
  private unseenBy(frame: Frame): Unseen {
    const unseen = this.unseen.get(frame) as Unseen;
    const isAtRest = frame === this.frames.at(-1) && /^(finished|waiting-)/.test(this.replay.record.run.status);
    return isAtRest ? { ...unseen, outputs: [] } : unseen;
  }
}
