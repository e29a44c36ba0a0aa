import type { Origin, Run } from "../../../shared/runs/run.ts";
import { FoldbackError } from "../../../shared/values/error.ts";
import type { Session } from "./catalog.ts";
import { restoreOutputs, unresumedForks } from "./fork.ts";
import { objectOf, parseOrNull, recordedError, textOf } from "./recorded-json.ts";
import type { Memo } from "./snapshots.ts";
import { projectPath } from "./workflow-path.ts";

type Text = string | null;
type Time = number | null;
type RunCells = [id: string, Text, Text, status: string, created: number, Time, Time, error: Text, config: Text];
type Branch = [parent: string, frameNo: number, label: Text, description: Text];

export const RUN_COLUMNS = [
  "run_id",
  "parent_run_id",
  "workflow_path",
  "status",
  "created_at_ms",
  "started_at_ms",
  "finished_at_ms",
  "error_json",
  "config_json",
];

/** The same few queries serve the whole list and a single run. */
class Selection {
  readonly where: string;
  readonly values: string[];

  constructor(
    readonly session: Session,
    readonly id: string | undefined,
  ) {
    this.where = id === undefined ? "where true" : "where run_id = $1";
    this.values = id === undefined ? [] : [id];
  }

  async byRun<Rest extends unknown[]>(columns: string, table: string, rest = ""): Promise<Map<string, Rest>> {
    const sql = `select run_id, ${columns} from ${table} ${this.where} ${rest}`;
    const found = await this.session.optional<[string, ...Rest]>(sql, ...this.values);
    return new Map(found.map((cells) => [cells[0], cells.slice(1) as Rest]));
  }
}

/** A row needs both its provenance and its cells. The two are only joined for runs where their numbers differ. */
async function countOutputs({ session, where, values }: Selection): Promise<Map<string, number>> {
  const placed = new Map<string, Map<string, number>>();
  const groups = await session.query<[string, string, number]>(
    `select run_id, output_table, count(*) from _smithers_output_provenance ${where} group by run_id, output_table`,
    ...values,
  );
  for (const [id, name, count] of groups) placed.set(name, (placed.get(name) ?? new Map()).set(id, count));
  const counts = new Map<string, number>();
  for (const [name, runs] of placed) {
    const table = session.catalog.outputs.get(name);
    if (!table) continue;
    const sql = `select run_id, count(*) from ${table.from} ${where} group by run_id`;
    for (let [id, count] of await session.query<[string, number]>(sql, ...values)) {
      if (count !== runs.get(id)) {
        const joined = `select count(*) from _smithers_output_provenance p ${table.placed}
          where p.run_id = $1 and p.output_table = $2`;
        [[count]] = await session.query<[number]>(joined, id, name);
      }
      counts.set(id, (counts.get(id) ?? 0) + count);
    }
  }
  return counts;
}

function originOf(parent: Text, branch: Branch | undefined): Origin {
  if (!branch) return parent === null ? "run" : "subflow";
  const [, , label, description] = branch;
  if (label === "continue-as-new") return "continuation";
  return description?.startsWith("Replay from ") ? "replay" : "fork";
}

/** Every run, newest first, or just the run `id`. `forkSizes` remembers how many rows a fork's snapshot restores. */
export async function readRuns(session: Session, root: string, forkSizes: Memo, id?: string): Promise<Run[]> {
  const selection = new Selection(session, id);
  const found = await session.query<RunCells>(
    `select ${session.catalog.columns("_smithers_runs", RUN_COLUMNS)} from _smithers_runs ${selection.where}`,
    ...selection.values,
  );
  if (found.length === 0) return [];
  const grouped = "group by run_id";
  const branchColumns = "parent_run_id, parent_frame_no, branch_label, fork_description";
  const branches = await selection.byRun<Branch>(branchColumns, "_smithers_branches");
  const signals = await selection.byRun<number[]>("count(*), max(received_at_ms)", "_smithers_signals", grouped);
  const retries = await selection.byRun("max(finished_at_ms)", "_smithers_attempts", `and attempt > 1 ${grouped}`);
  const rewinds = await selection.byRun<[rewoundAt: number, renderedAt: Time]>(
    "max(timestamp_ms), (select max(created_at_ms) from _smithers_frames f where f.run_id = a.run_id)",
    "_smithers_time_travel_audit a",
    `and result = 'success' ${grouped}`,
  );
  const outputs = await countOutputs(selection);
  const unresumed = new Set<string>();
  for (const fork of await unresumedForks(session, id)) {
    unresumed.add(fork.runId);
    const key = `${fork.hash} ${fork.runId}`;
    try {
      const size = forkSizes.get(key) ?? (await restoreOutputs(session, fork)).filter(({ seq }) => seq >= 0).length;
      forkSizes.set(key, size);
      outputs.set(fork.runId, size);
    } catch (error) {
      // The fork is still listed, and opening it says what is wrong.
      if (!(error instanceof FoldbackError)) throw error;
    }
  }

  const paths = new Map<string, string>();
  function workflowOf(path: string, config: Text): string {
    const recordedRoot = textOf(objectOf(parseOrNull(config)).rootDir);
    const key = `${recordedRoot}\n${path}`;
    if (!paths.has(key)) paths.set(key, projectPath(path, recordedRoot, root));
    return paths.get(key) as string;
  }

  const runs = found.map(([id, parentId, path, status, createdAt, startedAt, finishedAt, error, config]): Run => {
    const branch = branches.get(id);
    const origin = originOf(parentId, branch);
    const parent = branch?.[0] ?? parentId;
    const [signalCount, signalledAt] = signals.get(id) ?? [0, 0];
    const [rewoundAt, renderedAt] = rewinds.get(id) ?? [0, 0];
    const rewound = rewoundAt > Math.max(renderedAt ?? 0, finishedAt ?? 0);
    const awaitsResume = unresumed.has(id) ? "fork" : rewound ? "rewind" : null;
    const rows = signalCount + (outputs.get(id) ?? 0);
    const updatedAt = Math.max(createdAt, startedAt ?? 0, finishedAt ?? 0, signalledAt);
    return {
      id,
      label: origin === "continuation" ? null : (branch?.[2] ?? null),
      workflow: path ? workflowOf(path, config) : null,
      status,
      rows,
      parent: parent === null ? null : { runId: parent, frameNo: branch?.[1] ?? null, seq: null },
      origin,
      hasFrames: true,
      holdsEvents: false,
      machine: null,
      awaitsResume,
      note: null,
      error: recordedError(error),
      createdAt,
      updatedAt,
      stamp: `${status} ${awaitsResume} ${rows} ${updatedAt} ${rewoundAt} ${retries.get(id) ?? 0}`,
    };
  });
  return runs.sort((a, b) => b.createdAt - a.createdAt || (a.id < b.id ? -1 : 1));
}
