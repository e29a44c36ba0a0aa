import { framesOfTodaysRows } from "../../analysis/frames.ts";
import type { Replay } from "../../replay/replay.ts";
import { bareId, splitMountedId } from "../../runs/node-id.ts";
import type { RunHistory } from "../../runs/run.ts";

/** Some tasks, of which only the first few are named. */
export interface SomeTasks {
  names: string[];
  count: number;
}

/** A frame as a point of the timeline. */
export interface FrameView {
  frameNo: number;
  at: number;
  /** The last of today's rows that it lies after. */
  seq: number;
  /** It holds a row that a retry has since replaced. */
  isOutdated: boolean;
  /** Its tasks that the frame before didn't have, and its others. */
  mounted: SomeTasks;
  kept: SomeTasks;
}

const MOST_NAMED = 4;

function someTasks(mountedIds: string[]): SomeTasks {
  const names = mountedIds.slice(0, MOST_NAMED).map((id) => bareId(splitMountedId(id).nodeId));
  return { names, count: mountedIds.length };
}

/** In the order of their rows, and at one row in that of their numbers. A frame whose snapshot is gone has no place. */
export function frameViews(replay: Replay, history: RunHistory): FrameView[] {
  const current = new Set(framesOfTodaysRows(history));
  const views = history.frames.flatMap((frame, index): FrameView[] => {
    const { frameNo, at, horizon, mountedTaskIds } = frame;
    if (horizon === null) return [];
    const before = new Set(history.frames[index - 1]?.mountedTaskIds);
    const mounted = someTasks(mountedTaskIds.filter((id) => !before.has(id)));
    const kept = someTasks(mountedTaskIds.filter((id) => before.has(id)));
    return [
      { frameNo, at, seq: replay.seqAt(replay.positionOf(horizon)), isOutdated: !current.has(frame), mounted, kept },
    ];
  });
  return views.sort((a, b) => a.seq - b.seq);
}
