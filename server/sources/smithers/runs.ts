import type { Origin, Run } from "../../../shared/runs/run.ts";
import { remembered } from "../../../shared/values/groups.ts";
import { unresumedForks } from "./fork.ts";
import type { DatabaseReader } from "./reader.ts";
import { objectOf, parseOrNull, recordedError, textOf } from "./recorded-json.ts";
import { countOutputs, countRestored } from "./row-counts.ts";
import { RunSelection } from "./run-selection.ts";
import type { SnapshotCache } from "./snapshots.ts";
import { projectPath } from "./workflow-path.ts";

type SmithersRunCells = [
  id: string,
  parentId: string | null,
  workflowPath: string | null,
  status: string,
  createdAt: number,
  startedAt: number | null,
  finishedAt: number | null,
  errorJson: string | null,
  configJson: string | null,
];

type BranchCells = [parentId: string, frameNo: number, label: string | null, description: string | null];

const LAST_SIGNAL_AT = "select received_at_ms from _smithers_signals where run_id = s.run_id order by seq desc limit 1";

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

/** `smithers up --parent-run-id` also gives a run a parent and no branch, and that run stands by itself. */
function isSubflow(id: string, parentId: string | null, configJson: string | null): boolean {
  if (parentId === null) return false;
  if (id.startsWith(`${parentId}:child:`)) return true;
  return objectOf(parseOrNull(configJson)).subflowWorkspaceParentRunId === parentId;
}

function originOfBranch(branch: BranchCells): Origin {
  const [, , label, description] = branch;
  if (label === "continue-as-new") return "continuation";
  return description?.startsWith("Replay from ") ? "replay" : "fork";
}

/** Every run, newest first, or just the run `id`. `forkSizes` remembers how many rows a fork's snapshot restores. */
export async function readRuns(
  reader: DatabaseReader,
  root: string,
  forkSizes: SnapshotCache,
  id?: string,
): Promise<Run[]> {
  const selection = new RunSelection(reader, id);
  const found = await reader.query<SmithersRunCells>(
    `select ${reader.catalog.columns("_smithers_runs", RUN_COLUMNS)} from _smithers_runs ${selection.where}`,
    ...selection.values,
  );
  if (found.length === 0) return [];
  const grouped = "group by run_id";
  const branchColumns = "parent_run_id, parent_frame_no, branch_label, fork_description";
  const branches = await selection.byRun<BranchCells>(branchColumns, "_smithers_branches");
  const signals = await selection.byRun<number[]>(`count(*), (${LAST_SIGNAL_AT})`, "_smithers_signals s", grouped);
  const retries = await selection.byRun("max(finished_at_ms)", "_smithers_attempts", `and attempt > 1 ${grouped}`);
  const rewinds = await selection.byRun<[rewoundAt: number, renderedAt: number | null]>(
    "max(timestamp_ms), (select max(created_at_ms) from _smithers_frames f where f.run_id = a.run_id)",
    "_smithers_time_travel_audit a",
    // A rewind to the last frame succeeds, and changes nothing.
    `and result = 'success' and from_frame_no <> to_frame_no ${grouped}`,
  );
  const outputs = await countOutputs(selection);
  const unresumed = new Set<string>();
  for (const fork of await unresumedForks(reader, id)) {
    unresumed.add(fork.runId);
    outputs.set(fork.runId, await countRestored(reader, fork, forkSizes));
  }

  const paths = new Map<string, string>();
  function workflowOf(path: string, config: string | null): string {
    const recordedRoot = textOf(objectOf(parseOrNull(config)).rootDir);
    return remembered(paths, `${recordedRoot}\n${path}`, () => projectPath(path, recordedRoot, root));
  }

  const runs = found.map(([id, parentId, path, status, createdAt, startedAt, finishedAt, error, config]): Run => {
    const branch = branches.get(id);
    let origin: Origin = "run";
    if (branch) origin = originOfBranch(branch);
    else if (isSubflow(id, parentId, config)) origin = "subflow";
    const parent = branch?.[0] ?? parentId;
    const [signalCount, signalledAt] = signals.get(id) ?? [0, 0];
    const [rewoundAt, renderedAt] = rewinds.get(id) ?? [0, 0];
    const lastRanAt = Math.max(renderedAt ?? 0, finishedAt ?? 0);
    let awaitsResume: Run["awaitsResume"] = null;
    if (unresumed.has(id)) awaitsResume = "fork";
    else if (rewoundAt > lastRanAt) awaitsResume = "rewind";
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
      hasStates: false,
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
