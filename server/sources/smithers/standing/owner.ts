import { existsSync } from "node:fs";
import type { Owner } from "../../../../shared/runs/standing.ts";
import type { Alarm } from "./alarm.ts";

/** Smithers' own limit. */
const HEARTBEAT_STALE_MS = 30_000;
const LOOK_AGAIN_MS = 2000;

export interface RunClaim {
  status: string;
  heartbeatAt: number | null;
  /** As `pid:123:uuid`. */
  ownerId: string | null;
  workflowPath: string | null;
}

/** The signal 0 only asks. */
function processExists(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "EPERM";
  }
}

/** A busy or suspended process gives no heartbeat, so a run is given up only when its process is gone as well. */
export function ownerOf({ status, heartbeatAt, ownerId, workflowPath }: RunClaim, alarm: Alarm): Owner | null {
  const isBeating = heartbeatAt !== null && !alarm.hasPassed(heartbeatAt + HEARTBEAT_STALE_MS);
  if (isBeating) return { state: "live" };
  if (status !== "running") return null;

  const pid = Number(ownerId?.match(/^pid:(\d+)/)?.[1]) || null;
  // Another machine's process id means nothing here.
  const ranHere = workflowPath !== null && existsSync(workflowPath);
  const isSilent = pid !== null && ranHere && processExists(pid);
  if (isSilent) alarm.ringIn(LOOK_AGAIN_MS);
  return { state: isSilent ? "silent" : "gone", pid, lastSeenAt: heartbeatAt };
}
