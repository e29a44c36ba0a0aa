import { isParked, sumTokens, type TaskAttempt, type Usage } from "../../../../shared/runs/task.ts";
import { timeCovered } from "../../../../shared/values/periods.ts";
import type { DatabaseReader } from "../reader.ts";
import { type RunAttempts, readAttempts } from "./attempts.ts";
import type { EventNoteCache } from "./event-notes.ts";

const RUNS_AT_ONCE = 200;

/** The attempts of the runs, and of their subflows at any depth. */
async function readWithSubflows(
  reader: DatabaseReader,
  events: EventNoteCache,
  runIds: string[],
): Promise<Map<string, RunAttempts>> {
  const all = new Map<string, RunAttempts>();
  const unread = [...runIds];
  while (unread.length > 0) {
    for (const [runId, attempts] of await readAttempts(reader, events, unread.splice(0, RUNS_AT_ONCE))) {
      all.set(runId, attempts);
      for (const { subflow } of attempts.tasks.values()) {
        if (subflow !== null && !all.has(subflow)) unread.push(subflow);
      }
    }
  }
  return all;
}

/** A subflow's own attempt also spans its waits, so the attempts of its run stand in its place. */
function workOf(runId: string, all: Map<string, RunAttempts>): TaskAttempt[] {
  return [...(all.get(runId)?.tasks.values() ?? [])].flatMap(({ waits, attempts, subflow }) => {
    if (subflow !== null) return workOf(subflow, all);
    return attempts.filter(({ state }) => !waits && !isParked(state));
  });
}

export async function readUsage(
  reader: DatabaseReader,
  events: EventNoteCache,
  runIds: string[],
): Promise<[string, Usage][]> {
  const all = await readWithSubflows(reader, events, runIds);
  return runIds
    .filter((runId) => all.has(runId))
    .map((runId) => {
      const work = workOf(runId, all);
      const ms = timeCovered(work.map(({ startedAt, until }) => ({ from: startedAt, to: until })));
      return [runId, { ms, tokens: sumTokens(work.map(({ tokens }) => tokens)) }];
    });
}
