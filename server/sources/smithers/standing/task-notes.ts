import type { NodeKey } from "../../../../shared/runs/standing.ts";
import type { Container } from "../../../../shared/values/entries.ts";
import { addToGroup } from "../../../../shared/values/groups.ts";
import { objectOf, parseOrNull } from "../recorded-json.ts";
import type { RunSelection } from "../run-selection.ts";

// Smithers spreads what it knows of a task over several tables. Each is read once, for all the selected runs.

export const MAY_GO_ON = "r.status not in ('finished', 'cancelled', 'continued')";

export interface AttemptNote {
  attempt: number;
  state: string;
  errorJson: string | null;
  /** Only for a failed attempt of a run that may go on. */
  metaJson: string | null;
}

/** A timer's or a listener's attempt, finished ones included. */
export interface WaitNote extends NodeKey {
  startedAt: number;
  meta: Container;
}

export interface ApprovalNote {
  status: string;
  by: string | null;
  note: string | null;
  request: Container;
}

export interface QuestionNote {
  status: string;
  prompt: string;
  answer: string | null;
}

/** `waits` is by run id, and the others are by `noteKey`. */
export interface TaskNotes {
  attempts: Map<string, AttemptNote[]>;
  waits: Map<string, WaitNote[]>;
  approvals: Map<string, ApprovalNote>;
  questions: Map<string, QuestionNote>;
}

type Keyed<Cells extends unknown[]> = [runId: string, nodeId: string, iteration: number, ...Cells];
export type TextCell = string | null;

export function noteKey(runId: string, nodeId: string, iteration: number): string {
  return JSON.stringify([runId, nodeId, iteration]);
}

export async function readTaskNotes({ reader, where, values }: RunSelection): Promise<TaskNotes> {
  function read<Cells extends unknown[]>(columns: string, table: string, condition: string): Promise<Keyed<Cells>[]> {
    const sql = `select run_id, node_id, iteration, ${columns} from ${table} t
      join _smithers_nodes n using (run_id, node_id, iteration) join _smithers_runs r using (run_id)
      ${where} and ${condition}`;
    return reader.optional(sql, ...values);
  }
  const notes: TaskNotes = { attempts: new Map(), waits: new Map(), approvals: new Map(), questions: new Map() };

  const attempts = await read<[number, string, TextCell, TextCell]>(
    `attempt, t.state, t.error_json, case when t.state = 'failed' and ${MAY_GO_ON} then meta_json end`,
    "_smithers_attempts",
    `(n.state = 'failed' or (n.state <> 'finished' and ${MAY_GO_ON})) order by attempt`,
  );
  for (const [runId, nodeId, iteration, attempt, state, errorJson, metaJson] of attempts) {
    addToGroup(notes.attempts, noteKey(runId, nodeId, iteration), { attempt, state, errorJson, metaJson });
  }

  const waits = await read<[number, string]>(
    "t.started_at_ms, meta_json",
    "_smithers_attempts",
    `${MAY_GO_ON} and (meta_json like '{"kind":"wait-for-event"%' or meta_json like '{"kind":"timer"%') order by attempt`,
  );
  for (const [runId, nodeId, iteration, startedAt, metaJson] of waits) {
    addToGroup(notes.waits, runId, { nodeId, iteration, startedAt, meta: objectOf(parseOrNull(metaJson)) });
  }

  const approvals = await read<[string, TextCell, TextCell, TextCell]>(
    `t.status, ${reader.catalog.columns("_smithers_approvals", ["decided_by", "note", "request_json"])}`,
    "_smithers_approvals",
    "n.state <> 'finished'",
  );
  for (const [runId, nodeId, iteration, status, by, note, requestJson] of approvals) {
    const request = objectOf(parseOrNull(requestJson));
    notes.approvals.set(noteKey(runId, nodeId, iteration), { status, by, note, request });
  }

  const questions = await read<[string, string, TextCell]>(
    "t.status, prompt, response_json",
    "_smithers_human_requests",
    "n.state <> 'finished'",
  );
  for (const [runId, nodeId, iteration, status, prompt, answer] of questions) {
    notes.questions.set(noteKey(runId, nodeId, iteration), { status, prompt, answer });
  }
  return notes;
}
