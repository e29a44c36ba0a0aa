import type { RunStamps } from "../watched-source.ts";
import { unresumedForks } from "./fork.ts";
import type { DatabaseReader } from "./reader.ts";
import { outermostSeq } from "./rows.ts";
import { RUN_COLUMNS } from "./runs.ts";
import type { Alarm } from "./standing/alarm.ts";
import { readStandings, stampOf } from "./standing/standing.ts";

// A mark is the text of a few cheap queries' results, which changes when what they sum up does.

/** What the run has done besides writing rows. */
const HISTORY = [
  "select count(*), max(created_at_ms) from _smithers_frames where run_id = $1",
  "select state, count(*), max(finished_at_ms) from _smithers_attempts where run_id = $1 group by state order by state",
  "select status, count(*) from _smithers_approvals where run_id = $1 group by status order by status",
];

/** Rewinds and retries, which change rows that were already read. */
const REWRITES = [
  "select id, result from _smithers_time_travel_audit where run_id = $1 order by id",
  `select count(*), max(finished_at_ms) from _smithers_attempts
   where run_id = $1 and attempt > 1 and state = 'finished'`,
];

/** Heartbeats and events of all runs. Sums of times outgrow a double, so they are read as text. */
const PULSE = [
  "select count(*), cast(sum(heartbeat_at_ms) as text) from _smithers_runs",
  `select cast(sum(heartbeat_at_ms) as text) from _smithers_attempts
   where run_id in (select run_id from _smithers_runs where status = 'running')`,
  `select sum((select max(seq) from _smithers_events e where e.run_id = r.run_id)) from _smithers_runs r
   where status = 'running'`,
];

export async function readStamps(reader: DatabaseReader, id: string, alarm: Alarm): Promise<RunStamps | undefined> {
  const columns = reader.catalog.columns("_smithers_runs", [...RUN_COLUMNS, "workflow_hash"]);
  const [run] = await reader.query(`select ${columns} from _smithers_runs where run_id = $1`, id);
  if (!run) return undefined;

  async function mark(known: unknown, queries: string[], ...values: string[]): Promise<string> {
    const results = [known];
    for (const sql of queries) results.push(await reader.optional(sql, ...values));
    return JSON.stringify(results);
  }
  const createdAt = run[RUN_COLUMNS.indexOf("created_at_ms")];
  const forkSnapshots = await unresumedForks(reader, id);
  const standing = (await readStandings(reader, alarm, id)).get(id);
  return {
    top: (await outermostSeq(reader, id, "max", 0)) ?? -1,
    record: await mark([run, stampOf(standing)], HISTORY, id),
    rewrites: await mark([createdAt, forkSnapshots], REWRITES, id),
    routine: await mark(alarm.count(), PULSE),
  };
}
