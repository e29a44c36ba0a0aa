import {
  NO_TOKENS,
  sumTokens,
  type TaskAttempt,
  type TaskId,
  type TaskState,
  type Tokens,
  taskName,
} from "../../../../shared/runs/task.ts";
import { addToGroup, remembered } from "../../../../shared/values/groups.ts";
import type { DatabaseReader } from "../reader.ts";
import { recordedError } from "../recorded-json.ts";
import type { EventNoteCache, EventNotes, TokenReport } from "./event-notes.ts";

export interface AttemptedTask extends TaskId {
  /** Its attempts wait for a signal or a timer. */
  waits: boolean;
  attempts: TaskAttempt[];
  /** The run that it started. */
  subflow: string | null;
}

export interface RunAttempts {
  /** By the task's name. */
  tasks: Map<string, AttemptedTask>;
  notes: EventNotes;
  /** The tokens of attempts that no longer exist. */
  discarded: Tokens;
  /** The last time at which the run is known to have been going on. */
  aliveAt: number;
}

type AttemptCells = [
  runId: string,
  nodeId: string,
  iteration: number,
  attempt: number,
  state: TaskState,
  startedAt: number,
  finishedAt: number | null,
  heartbeatAt: number | null,
  errorJson: string | null,
  metaStart: string | null,
];

const WAIT_META = /^\{"kind":"(timer|wait-for-event)"/;

// The meta holds the prompt, and lies behind the answer. Only an agent has an answer, so the test spares reading both.
const ATTEMPT_COLUMNS = `run_id, node_id, iteration, attempt, state, started_at_ms, finished_at_ms, heartbeat_at_ms,
  error_json, case when response_text is null then substr(meta_json, 1, 32) end`;

/** An attempt whose process died is only closed by the next resume, which may come days later. */
function endOf(cells: AttemptCells, aliveAt: number, starts: number[]): number {
  const [, , , , state, startedAt, finishedAt, heartbeatAt, , metaStart] = cells;
  const end = finishedAt ?? Math.max(startedAt, aliveAt);
  const waits = WAIT_META.test(metaStart ?? "");
  const wasCutOff = state === "cancelled" || state === "in-progress";
  const outlivedItsProcess = wasCutOff && !waits && starts.some((at) => at > startedAt && at <= end);
  return outlivedItsProcess ? Math.max(startedAt, heartbeatAt ?? 0) : end;
}

/** A rewind deletes attempts, frees their numbers and keeps their events. So a report must also fit by its time. */
function addTokens(tasks: RunAttempts["tasks"], reports: TokenReport[]): Tokens {
  const unmatched: Tokens[] = [];
  for (const { task, attempt, at, model, tokens } of reports) {
    const owner = tasks.get(task)?.attempts.find((each) => each.attempt === attempt && each.startedAt <= at);
    if (owner) {
      owner.tokens = sumTokens([owner.tokens, tokens]);
      owner.model = model;
    } else {
      unmatched.push(tokens);
    }
  }
  return sumTokens(unmatched);
}

function attemptsOf(found: AttemptCells[], notes: EventNotes, runAliveAt: number, children: Set<string>): RunAttempts {
  let aliveAt = runAliveAt;
  for (const [, , , , , startedAt, finishedAt, heartbeatAt] of found) {
    aliveAt = Math.max(aliveAt, startedAt, finishedAt ?? 0, heartbeatAt ?? 0);
  }
  const tasks = new Map<string, AttemptedTask>();
  for (const cells of found) {
    const [runId, id, iteration, attempt, state, startedAt, finishedAt, , errorJson, metaStart] = cells;
    const task = remembered(tasks, taskName({ id, iteration }), (): AttemptedTask => {
      const child = `${runId}:child:${id}:${iteration}`;
      const subflow = children.has(child) ? child : null;
      return { id, iteration, waits: WAIT_META.test(metaStart ?? ""), attempts: [], subflow };
    });
    const until = endOf(cells, aliveAt, notes.starts);
    // Smithers notes why a subflow parked as if it were an error.
    const error = state.startsWith("waiting-") ? null : recordedError(errorJson);
    const before = task.attempts.at(-1);
    if (before?.state.startsWith("waiting-")) Object.assign(before, { state: "resumed", until: startedAt });
    task.attempts.push({ attempt, state, startedAt, finishedAt, until, error, model: null, tokens: NO_TOKENS });
  }
  return { tasks, notes, discarded: addTokens(tasks, notes.reports), aliveAt };
}

/** The attempts of some runs, by run id. A run that has made none is left out, unless `all` is set. */
export async function readAttempts(
  reader: DatabaseReader,
  events: EventNoteCache,
  runIds: string[],
  { all = false } = {},
): Promise<Map<string, RunAttempts>> {
  const isAsked = `in (${runIds.map((_, index) => `$${index + 1}`).join(", ")})`;
  const found = new Map<string, AttemptCells[]>(all ? runIds.map((id) => [id, []]) : []);
  const sql = `select ${ATTEMPT_COLUMNS} from _smithers_attempts where run_id ${isAsked} order by attempt`;
  for (const cells of await reader.optional<AttemptCells>(sql, ...runIds)) addToGroup(found, cells[0], cells);
  const result = new Map<string, RunAttempts>();
  if (found.size === 0) return result;

  const times = reader.catalog.columns("_smithers_runs", ["heartbeat_at_ms", "finished_at_ms"]);
  const runs = await reader.query<[string, number | null, number | null]>(
    `select run_id, ${times} from _smithers_runs where run_id ${isAsked}`,
    ...runIds,
  );
  const children = await reader.query<[string]>(
    `select run_id from _smithers_runs where parent_run_id ${isAsked}`,
    ...runIds,
  );
  const childIds = new Set(children.flat());
  for (const [runId, heartbeatAt, finishedAt] of runs) {
    const cells = found.get(runId);
    if (!cells) continue;
    const aliveAt = Math.max(heartbeatAt ?? 0, finishedAt ?? 0);
    result.set(runId, attemptsOf(cells, await events.read(reader, runId), aliveAt, childIds));
  }
  return result;
}
