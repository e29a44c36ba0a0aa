import type { Run } from "../../../../shared/runs/run.ts";
import type { OpenTask, Standing } from "../../../../shared/runs/standing.ts";
import { addToGroup } from "../../../../shared/values/groups.ts";
import { hashText } from "../../../../shared/values/hash.ts";
import type { DatabaseReader } from "../reader.ts";
import { objectOf, parseOrNull, textOf } from "../recorded-json.ts";
import { RunSelection } from "../run-selection.ts";
import type { Alarm } from "./alarm.ts";
import { ownerOf } from "./owner.ts";
import { MAY_GO_ON, noteKey, readTaskNotes, type TaskNotes, type TextCell } from "./task-notes.ts";
import { type OpenNode, type RunState, taskStanding } from "./task-standing.ts";

type ClaimCells = [heartbeatAt: number | null, ownerId: TextCell, workflowPath: TextCell, errorJson: TextCell];
type FrameCells = [renderedAt: number | null, mountedJson: TextCell];

const CLAIM_COLUMNS = ["heartbeat_at_ms", "runtime_owner_id", "workflow_path", "error_json"];
/** The states that still matter once a run is over. Smithers leaves a wait that was unmounted as it was. */
const CUT_SHORT = "n.state in ('failed', 'skipped', 'cancelled')";

export function stampOf(standing: Standing | undefined): number {
  return standing ? hashText(JSON.stringify(standing)) : 0;
}

/** By run: the nodes that have not finished, and those that finished without a table to write. */
async function readOpenNodes({ reader, where, values }: RunSelection): Promise<Map<string, OpenNode[]>> {
  const found = await reader.optional<[string, string, number, string]>(
    `select run_id, node_id, iteration, n.state from _smithers_nodes n join _smithers_runs r using (run_id) ${where}
     and (${CUT_SHORT} or (${MAY_GO_ON} and (n.state <> 'finished' or coalesce(output_table, '') = '')))
     order by updated_at_ms, node_id, iteration`,
    ...values,
  );
  const nodes = new Map<string, OpenNode[]>();
  for (const [runId, nodeId, iteration, state] of found) addToGroup(nodes, runId, { runId, nodeId, iteration, state });
  return nodes;
}

/** The runs that something may yet come of, and those with a task that was cut short. */
function unsettledRuns(selection: RunSelection): Promise<Map<string, [status: string, ...ClaimCells, ...FrameCells]>> {
  const { catalog } = selection.reader;
  const ofLastFrame = (column: string): string =>
    catalog.has("_smithers_frames")
      ? `(select ${column} from _smithers_frames f where f.run_id = r.run_id order by frame_no desc limit 1)`
      : "null";
  const wasCutShort = catalog.has("_smithers_nodes")
    ? `exists (select 1 from _smithers_nodes n where n.run_id = r.run_id and ${CUT_SHORT})`
    : "false";
  const claim = catalog.columns("_smithers_runs", CLAIM_COLUMNS);
  const columns = `status, ${claim}, ${ofLastFrame("created_at_ms")}, ${ofLastFrame("mounted_task_ids_json")}`;
  return selection.byRun(columns, "_smithers_runs r", `and (${MAY_GO_ON} or ${wasCutShort})`);
}

/** The id that the node's run has, if it is a subflow. One that was given an id names it in its attempt's error. */
function subflowIdOf({ runId, nodeId, iteration }: OpenNode, notes: TaskNotes): string {
  const last = notes.attempts.get(noteKey(runId, nodeId, iteration))?.at(-1);
  const { details } = objectOf(parseOrNull(last?.errorJson ?? null));
  return textOf(objectOf(details).childRunId) ?? `${runId}:child:${nodeId}:${iteration}`;
}

/** The standing of each selected run that has one. A run that finished with nothing cut short has none. */
export async function readStandings(reader: DatabaseReader, alarm: Alarm, id?: string): Promise<Map<string, Standing>> {
  const selection = new RunSelection(reader, id);
  const standings = new Map<string, Standing>();
  const runs = await unsettledRuns(selection);
  const hasRendered = [...runs.values()].some(([, , , , , renderedAt]) => renderedAt !== null);
  const nodes = hasRendered ? await readOpenNodes(selection) : new Map<string, OpenNode[]>();
  const notes = nodes.size > 0 ? await readTaskNotes(selection) : undefined;
  const subflows = notes ? await readSubflowIds(reader, id) : new Set<string>();

  async function openTask(node: OpenNode, run: RunState, isMounted: boolean, known: TaskNotes): Promise<OpenTask> {
    const { nodeId, iteration } = node;
    const task = { nodeId, iteration, isMounted, ...taskStanding(node, run, known, alarm) };
    const runId = subflowIdOf(node, known);
    if (!subflows.has(runId)) return task;
    const own = await readStandings(reader, alarm, runId);
    return { ...task, subflow: { runId, stamp: stampOf(own.get(runId)) } };
  }

  for (const [runId, [status, heartbeatAt, ownerId, workflowPath, errorJson, renderedAt, mountedJson]] of runs) {
    const isOver = ["finished", "failed", "cancelled", "continued"].includes(status);
    const owner = isOver ? null : ownerOf({ status, heartbeatAt, ownerId, workflowPath }, alarm);
    const standing: Standing = { owner, renderedAt, tasks: [], passed: [] };
    const mountedIds = parseOrNull(mountedJson);
    const mounted = new Set(Array.isArray(mountedIds) ? mountedIds : []);
    for (const node of nodes.get(runId) ?? []) {
      const isMounted = mounted.has(`${node.nodeId}::${node.iteration}`);
      if (!notes || (!isMounted && node.state !== "failed")) continue;
      if (node.state === "finished") standing.passed.push(node.nodeId);
      else standing.tasks.push(await openTask(node, { status, errorJson }, isMounted, notes));
    }
    standings.set(runId, standing);
  }
  return standings;
}

/** The runs that have a parent: any, or `id`. */
async function readSubflowIds(reader: DatabaseReader, id: string | undefined): Promise<Set<string>> {
  const condition = id === undefined ? "parent_run_id is not null" : "parent_run_id = $1";
  const found = await reader.query<[string]>(
    `select run_id from _smithers_runs where ${condition} and run_id <> parent_run_id`,
    ...(id === undefined ? [] : [id]),
  );
  return new Set(found.map(([runId]) => runId));
}

/** Adds each run's standing, and makes its stamp follow that. `id` is given where it is the only run. */
export async function withStandings(reader: DatabaseReader, alarm: Alarm, runs: Run[], id?: string): Promise<Run[]> {
  const standings = await readStandings(reader, alarm, id);
  return runs.map((run) => {
    const standing = standings.get(run.id);
    return standing ? { ...run, standing, stamp: `${run.stamp} ${stampOf(standing)}` } : run;
  });
}
