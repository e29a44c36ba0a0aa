import { gunzipSync } from "node:zlib";
import type { LRUCache } from "lru-cache";
import { type Cells, type OutputKey, physicalName } from "../../../shared/runs/row.ts";
import { plainCellOf, SQLITE } from "../../../shared/runtimes/smithers/backends.ts";
import type { ColumnKinds } from "../../../shared/runtimes/smithers/record.ts";
import { type Container, isObject } from "../../../shared/values/entries.ts";
import { FoldbackError, messageOf } from "../../../shared/values/error.ts";
import type { BackendName } from "./connection.ts";
import type { DatabaseReader } from "./reader.ts";
import { objectOf, parseOrNull } from "./recorded-json.ts";

const SEQ = "__smithersProvenanceSeq";
const SIGNAL_HORIZON = "__smithersSignalProvenanceHorizon";

type SnapshotPart = "nodes" | "outputs" | "ralph" | "input";

export interface SnapshotRef {
  runId: string;
  frameNo: number;
  hash: string;
}

/** Remembers a number for each snapshot, to save reading it again. */
export type SnapshotCache = LRUCache<string, number>;

interface SnapshotRow {
  key: OutputKey;
  seq: number | undefined;
  fields: Container;
}

/** One of a snapshot's four JSON texts, from wherever this version of Smithers kept it. */
async function readText(reader: DatabaseReader, ref: SnapshotRef, part: SnapshotPart): Promise<string | undefined> {
  const [shared] = await reader.optional<[string]>(
    `select ${part}_json from _smithers_snapshot_contents where content_hash = $1`,
    ref.hash,
  );
  if (shared) return shared[0];
  const [inline] = await reader.query<[string]>(
    `select ${part}_json from _smithers_snapshots where run_id = $1 and frame_no = $2`,
    ref.runId,
    ref.frameNo,
  );
  if (inline?.[0]) return inline[0];
  const [packed] = await reader.optional<[string]>(
    "select payload_b64 from _smithers_snapshot_payloads where content_hash = $1",
    ref.hash,
  );
  if (!packed) return undefined;
  try {
    const json = gunzipSync(Buffer.from(packed[0], "base64")).toString();
    return JSON.stringify(JSON.parse(json)[part]);
  } catch {
    return undefined;
  }
}

export async function readSnapshotPart(reader: DatabaseReader, ref: SnapshotRef, part: SnapshotPart): Promise<unknown> {
  const text = await readText(reader, ref, part);
  try {
    if (text === undefined) throw new Error("its content is missing");
    return JSON.parse(text);
  } catch (cause) {
    throw new FoldbackError(
      "SNAPSHOT_UNREADABLE",
      `The snapshot of run ${ref.runId} at frame ${ref.frameNo} can't be read: ${messageOf(cause)}. ` +
        "Use another frame, or fork the run again.",
    );
  }
}

export function signalHorizonOf(outputs: unknown): number {
  return Number(objectOf(outputs)[SIGNAL_HORIZON] ?? -1);
}

/** A table that is listed under both its key and its physical name counts once. */
export function snapshotRowsOf(outputs: unknown): SnapshotRow[] {
  const tables = objectOf(outputs);
  return Object.entries(tables).flatMap(([name, rows]) => {
    const table = physicalName(name);
    const isAlias = table !== name && Object.hasOwn(tables, table);
    if (isAlias || !Array.isArray(rows)) return [];
    return rows.filter(isObject).map(({ runId: _, nodeId, iteration, [SEQ]: seq, ...fields }) => ({
      key: { kind: "output", table, nodeId: String(nodeId), iteration: Number(iteration ?? 0) } as const,
      seq: seq === undefined || seq === null ? undefined : Number(seq),
      fields,
    }));
  });
}

/** Decoded fields, as Smithers would write them back to their table on that backend. */
export function cellsOf(
  fields: Container,
  kinds: ColumnKinds[string] | undefined,
  backend: BackendName | "unknown",
): Cells {
  const cellOf = backend === "postgres" ? plainCellOf : SQLITE.cellOf;
  const cells: Cells = {};
  for (const [field, value] of Object.entries(fields)) {
    const column = physicalName(field);
    if (value !== null) cells[column] = cellOf(value, kinds?.[column] ?? "string");
  }
  return cells;
}

/**
 * Snapshots grow with the square of a run's length, so they are scanned and not parsed. Each row opens with its run id
 * and ends with its seq. Where the two don't alternate, a payload holds one of these keys, and the scan gives up.
 */
function scanHorizon(text: string): number | undefined {
  const signals = new RegExp(`"${SIGNAL_HORIZON}":(-?\\d+)}$`).exec(text.slice(-80));
  if (!signals) return undefined;
  const [opening, ending] = ['{"runId":', `"${SEQ}":`];
  let horizon = Number(signals[1]);
  let start = text.indexOf(opening);
  for (let end = text.indexOf(ending); end >= 0; end = text.indexOf(ending, end + 1)) {
    if (start < 0 || start > end) return undefined;
    start = text.indexOf(opening, start + 1);
    if (start >= 0 && start < end) return undefined;
    const digitsAt = end + ending.length;
    const seq = Number.parseInt(text.slice(digitsAt, digitsAt + 20), 10);
    horizon = Math.max(horizon, seq);
  }
  return Number.isNaN(horizon) ? undefined : horizon;
}

/** The top seq in a snapshot, or null where it can't be read. */
export async function readHorizon(reader: DatabaseReader, ref: SnapshotRef): Promise<number | null> {
  const text = (await readText(reader, ref, "outputs")) ?? "";
  const scanned = scanHorizon(text);
  if (scanned !== undefined) return scanned;
  const outputs = parseOrNull(text);
  if (!isObject(outputs)) return null;
  return snapshotRowsOf(outputs).reduce((top, { seq = -1 }) => Math.max(top, seq), signalHorizonOf(outputs));
}
