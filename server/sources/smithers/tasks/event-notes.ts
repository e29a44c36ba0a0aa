import { LRUCache } from "lru-cache";
import { type Tokens, taskName } from "../../../../shared/runs/task.ts";
import type { DatabaseReader } from "../reader.ts";
import { objectOf, parseOrNull, textOf } from "../recorded-json.ts";

export interface TokenReport {
  /** The task's name. */
  task: string;
  attempt: number;
  at: number;
  model: string | null;
  tokens: Tokens;
}

/** The few facts about tasks that Smithers keeps only as events. */
export interface EventNotes {
  reports: TokenReport[];
  /** When a person was last asked about each task, by its name. */
  askedAt: Map<string, number>;
  /** Each time that a process took the run up. */
  starts: number[];
}

interface KnownNotes extends EventNotes {
  /** The last event that was looked at. */
  top: { seq: number; at: number };
}

const MOST_NOTES = 500_000;

function countOf(value: unknown): number {
  return typeof value === "number" ? value : 0;
}

function addNote(notes: EventNotes, type: string, at: number, json: string): void {
  const { nodeId, iteration, attempt, model, inputTokens, outputTokens } = objectOf(parseOrNull(json));
  const task = taskName({ id: String(nodeId), iteration: countOf(iteration) });
  if (type === "RunStarted") {
    notes.starts.push(at);
  } else if (type === "ApprovalRequested") {
    notes.askedAt.set(task, at);
  } else {
    const tokens = { input: countOf(inputTokens), output: countOf(outputTokens) };
    notes.reports.push({ task, attempt: countOf(attempt), at, model: textOf(model), tokens });
  }
}

/** No index finds events by type. But they are only ever added, so each is passed over once. */
export class EventNoteCache {
  private readonly known = new LRUCache<string, KnownNotes>({
    maxSize: MOST_NOTES,
    sizeCalculation: ({ reports }) => 10 + reports.length,
  });

  async read(reader: DatabaseReader, runId: string): Promise<EventNotes> {
    const notes = await this.takeKnown(reader, runId);
    const [top] = await reader.optional<[number, number]>(
      "select seq, timestamp_ms from _smithers_events where run_id = $1 order by seq desc limit 1",
      runId,
    );
    if (top && top[0] > notes.top.seq) {
      const events = await reader.query<[string, number, string]>(
        `select type, timestamp_ms, payload_json from _smithers_events where run_id = $1 and seq > $2
         and type in ('TokenUsageReported', 'ApprovalRequested', 'RunStarted') order by seq`,
        runId,
        notes.top.seq,
      );
      for (const event of events) addNote(notes, ...event);
      notes.top = { seq: top[0], at: top[1] };
    }
    this.known.set(runId, { ...notes });
    return notes;
  }

  /** Starts afresh where the run was deleted and made again, or the database replaced. */
  private async takeKnown(reader: DatabaseReader, runId: string): Promise<KnownNotes> {
    const known = this.known.get(runId);
    if (known) {
      const sql = "select timestamp_ms from _smithers_events where run_id = $1 and seq = $2";
      const [event] = await reader.optional<[number]>(sql, runId, known.top.seq);
      if (event?.[0] === known.top.at) return known;
    }
    return { reports: [], askedAt: new Map(), starts: [], top: { seq: -1, at: 0 } };
  }
}
