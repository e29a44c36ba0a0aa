import type { StoredRow } from "../../../shared/runs/row.ts";
import type { Approval, Frame, FrameSnapshot, RunHistory } from "../../../shared/runs/run.ts";
import { readColumnKinds } from "./column-kinds.ts";
import { backendAt } from "./migration.ts";
import type { DatabaseReader } from "./reader.ts";
import { objectOf, parseOrNull, recordedError } from "./recorded-json.ts";
import { readSignals } from "./rows.ts";
import {
  cellsOf,
  readHorizon,
  readSnapshotPart,
  type SnapshotCache,
  signalHorizonOf,
  snapshotRowsOf,
} from "./snapshots.ts";

async function readFrames(reader: DatabaseReader, runId: string, horizons: SnapshotCache): Promise<Frame[]> {
  const found = await reader.optional<[number, number, string | null]>(
    "select frame_no, created_at_ms, mounted_task_ids_json from _smithers_frames where run_id = $1 order by frame_no",
    runId,
  );
  const sql = "select frame_no, content_hash from _smithers_snapshots where run_id = $1";
  const hashes = new Map(await reader.optional<[number, string]>(sql, runId));
  const frames: Frame[] = [];
  for (const [frameNo, at, mountedJson] of found) {
    const hash = hashes.get(frameNo);
    let horizon: number | null = null;
    if (hash !== undefined) {
      horizon = horizons.get(hash) ?? (await readHorizon(reader, { runId, frameNo, hash }));
      if (horizon !== null) horizons.set(hash, horizon);
    }
    const mounted = parseOrNull(mountedJson);
    frames.push({ frameNo, at, horizon, mountedTaskIds: Array.isArray(mounted) ? mounted.map(String) : [] });
  }
  return frames;
}

/** `horizons` remembers each snapshot's horizon by its content hash. */
export async function readHistory(reader: DatabaseReader, id: string, horizons: SnapshotCache): Promise<RunHistory> {
  const attempts = await reader.optional<[string, number, number, string, number, number | null, string | null]>(
    `select node_id, iteration, attempt, state, started_at_ms, finished_at_ms, error_json from _smithers_attempts
     where run_id = $1 order by started_at_ms, node_id, iteration, attempt`,
    id,
  );
  const approvals = await reader.optional<[string, number, Approval["status"]]>(
    "select node_id, iteration, status from _smithers_approvals where run_id = $1 order by node_id, iteration",
    id,
  );
  const rewinds = await reader.optional<number[]>(
    `select timestamp_ms, from_frame_no, to_frame_no from _smithers_time_travel_audit
     where run_id = $1 and result = 'success' order by id`,
    id,
  );
  return {
    frames: await readFrames(reader, id, horizons),
    attempts: attempts.map(([nodeId, iteration, attempt, state, startedAt, finishedAt, error]) => {
      return { nodeId, iteration, attempt, state, startedAt, finishedAt, error: recordedError(error) };
    }),
    approvals: approvals.map(([nodeId, iteration, status]) => ({ nodeId, iteration, status })),
    rewinds: rewinds.map(([at, fromFrame, toFrame]) => ({ at, fromFrame, toFrame })),
  };
}

export async function readFrame(
  reader: DatabaseReader,
  runId: string,
  frameNo: number,
): Promise<FrameSnapshot | undefined> {
  const sql = "select content_hash, created_at_ms from _smithers_snapshots where run_id = $1 and frame_no = $2";
  const [found] = await reader.optional<[string, number]>(sql, runId, frameNo);
  if (!found) return undefined;
  const ref = { runId, frameNo, hash: found[0] };
  const outputs = await readSnapshotPart(reader, ref, "outputs");
  const kinds = await readColumnKinds(reader);
  const backend = await backendAt(reader, found[1]);
  const rows: StoredRow[] = await readSignals(reader, runId, 0, signalHorizonOf(outputs) + 1);
  for (const { key, seq, fields } of snapshotRowsOf(outputs)) {
    if (seq !== undefined) rows.push({ seq, at: null, ...key, cells: cellsOf(fields, kinds[key.table], backend) });
  }
  const loops = Object.values(objectOf(await readSnapshotPart(reader, ref, "ralph"))).map(objectOf);
  return {
    rows: rows.sort((a, b) => a.seq - b.seq),
    iterations: Object.fromEntries(loops.map(({ ralphId, iteration }) => [ralphId, Number(iteration ?? 0)])),
  };
}
