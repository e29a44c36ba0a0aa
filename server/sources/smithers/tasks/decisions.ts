import { isUnderWay, type Task, taskName } from "../../../../shared/runs/task.ts";
import type { Period } from "../../../../shared/values/periods.ts";
import type { DatabaseReader } from "../reader.ts";
import type { RunAttempts } from "./attempts.ts";

async function readQuestions(reader: DatabaseReader, runId: string): Promise<Map<string, string>> {
  const found = await reader.optional<[string, number, string]>(
    "select node_id, iteration, prompt from _smithers_human_requests where run_id = $1",
    runId,
  );
  return new Map(found.map(([id, iteration, prompt]) => [taskName({ id, iteration }), prompt]));
}

/** The stretches of the run's past that rewinds have undone. */
async function readUndone(reader: DatabaseReader, runId: string): Promise<Period[]> {
  const found = await reader.optional<[number, number]>(
    `select f.created_at_ms, a.timestamp_ms from _smithers_time_travel_audit a
     join _smithers_frames f on f.run_id = a.run_id and f.frame_no = a.to_frame_no
     where a.run_id = $1 and a.result = 'success'`,
    runId,
  );
  return found.map(([from, to]) => ({ from, to }));
}

/** Gives each task that asked a person its decision. A decided row has lost its time of asking, which the events keep. */
export async function addDecisions(
  reader: DatabaseReader,
  runId: string,
  tasks: Map<string, Task>,
  own: RunAttempts,
): Promise<void> {
  const approvals = await reader.optional<[string, number, string, number | null, string | null]>(
    "select node_id, iteration, status, decided_at_ms, decided_by from _smithers_approvals where run_id = $1",
    runId,
  );
  if (approvals.length === 0) return;
  const questions = await readQuestions(reader, runId);
  const undone = await readUndone(reader, runId);
  for (const [id, iteration, status, decidedAt, by] of approvals) {
    const name = taskName({ id, iteration });
    const task = tasks.get(name);
    const askedAt = own.notes.askedAt.get(name) ?? decidedAt;
    if (task?.run !== runId || askedAt === null) continue;
    const answer = {
      question: questions.get(name) ?? null,
      approved: status === "requested" ? null : status === "approved",
      by,
    };
    const wasUndone = !isUnderWay(task.state) && undone.some(({ from, to }) => from < askedAt && askedAt < to);
    const [first] = task.attempts;
    if (!wasUndone) {
      task.decision = { ...answer, askedAt, until: Math.max(askedAt, decidedAt ?? own.aliveAt) };
    } else if (first) {
      // A decision outlives a rewind, and is taken again without any wait.
      task.decision = { ...answer, askedAt: first.startedAt, until: first.startedAt };
    }
  }
}
