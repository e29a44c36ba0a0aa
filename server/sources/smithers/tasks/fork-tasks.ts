import { newTask, type Task, taskName } from "../../../../shared/runs/task.ts";
import type { DatabaseReader } from "../reader.ts";
import { objectOf } from "../recorded-json.ts";
import { readSnapshotPart } from "../snapshots.ts";

/** Where a fork left its parent. */
export interface ForkPoint {
  parent: string;
  frameNo: number;
  /** The parent's attempts up to this time led to that frame. */
  at: number;
  /** The names of the tasks that the fork took over as finished. */
  finished: Set<string>;
}

/** Undefined for a run that is no fork. */
export async function readForkPoint(reader: DatabaseReader, runId: string): Promise<ForkPoint | undefined> {
  const [found] = await reader.optional<[string, number, number, string, number | null]>(
    `select b.parent_run_id, b.parent_frame_no, b.created_at_ms, s.content_hash,
       (select created_at_ms from _smithers_snapshots where run_id = b.parent_run_id and frame_no = b.parent_frame_no)
     from _smithers_branches b join _smithers_snapshots s on s.run_id = b.run_id and s.frame_no = 0
     where b.run_id = $1`,
    runId,
  );
  if (!found) return undefined;
  const [parent, frameNo, forkedAt, hash, frameAt] = found;
  const nodes = Object.values(objectOf(await readSnapshotPart(reader, { runId, frameNo: 0, hash }, "nodes")));
  const finished = nodes
    .map(objectOf)
    .filter(({ state }) => state === "finished")
    .map(({ nodeId, iteration }) => taskName({ id: String(nodeId), iteration: Number(iteration ?? 0) }));
  // A parent that was rewound since has another frame of that number, or none.
  return { parent, frameNo, at: Math.min(forkedAt, frameAt ?? forkedAt), finished: new Set(finished) };
}

/** The parent's task as the fork got it: finished, with the attempts that did it, or else not begun. */
export function handedOver(task: Task, fork: ForkPoint, runId: string): Task {
  if (!fork.finished.has(taskName(task))) {
    const { kind, label, agent, groups } = task;
    return { ...newTask(runId, task), kind, label, agent, groups };
  }
  const attempts = task.attempts.filter(({ startedAt }) => startedAt <= fork.at);
  const wasRedone = attempts.length === 0;
  return { ...task, state: "finished", attempts, ...(wasRedone && { decision: null, subflow: null }) };
}
