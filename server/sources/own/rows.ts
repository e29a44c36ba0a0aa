import type { OutputKey, StoredRow } from "../../../shared/runs/row.ts";
import { checkLimits } from "../run-limits.ts";
import type { OpenDatabase } from "../sqlite-file.ts";
import type { Weight } from "../watched-source.ts";

type OwnRowColumns = [
  seq: number,
  at: number | null,
  name: string,
  correlationId: string | null,
  nodeId: string | null,
  iteration: number,
  hypothetical: number,
  asCells: number,
  payload: string,
  actor?: string | null,
  sender?: string | null,
  record?: string | null,
];

const COLUMNS = "seq, at, name, correlation_id, node_id, iteration, hypothetical, as_cells, payload";
const RECORDED_COLUMNS = `${COLUMNS}, actor, sender, record`;
const INSERT_ROW = `insert into rows (run, ${RECORDED_COLUMNS}) values (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`;

function rowOf([
  seq,
  at,
  name,
  correlationId,
  nodeId,
  iteration,
  hypothetical,
  asCells,
  json,
  actor,
  sender,
  record,
]: OwnRowColumns): StoredRow {
  let row: StoredRow;
  if (nodeId === null) row = { seq, at, kind: "signal", signalName: name, correlationId, json };
  else if (asCells) row = { seq, at, kind: "output", table: name, nodeId, iteration, cells: JSON.parse(json) };
  else row = { seq, at, kind: "output", table: name, nodeId, iteration, json };
  if (hypothetical) row.hypothetical = true;
  if (typeof actor === "string" && row.kind === "signal") row.actor = actor;
  if (typeof sender === "string") row.sender = sender;
  if (typeof record === "string") row.record = record;
  return row;
}

/** One run's rows, within a transaction. */
export class RunRows {
  constructor(
    private readonly database: OpenDatabase,
    private readonly key: number,
    private readonly id: string,
    private readonly hasStates: boolean,
  ) {}

  read(from: number, to: number): StoredRow[] {
    const columns = this.hasStates ? RECORDED_COLUMNS : COLUMNS;
    const sql = `select ${columns} from rows where run = ? and seq >= ? and seq < ? order by seq`;
    return this.database.statement<OwnRowColumns>(sql).all(this.key, from, to).map(rowOf);
  }

  top(): number {
    return this.selectNumber("select max(seq) from rows where run = ?") ?? -1;
  }

  next(from: number): number | undefined {
    return this.selectNumber("select min(seq) from rows where run = ? and seq >= ?", from);
  }

  seqOf({ table, nodeId, iteration }: OutputKey): number | undefined {
    const sql = "select seq from rows where run = ? and name = ? and node_id = ? and iteration = ?";
    return this.selectNumber(sql, table, nodeId, iteration);
  }

  weigh(from: number, to = Number.MAX_SAFE_INTEGER): Weight {
    const size = this.hasStates ? "octet_length(payload) + ifnull(octet_length(record), 0)" : "octet_length(payload)";
    const sql = `select total(${size}), max(${size}) from rows where run = ? and seq >= ? and seq < ?`;
    const [bytes, largest] = this.database.statement(sql).get(this.key, from, to) as [number, number | null];
    return { bytes, largest: largest ?? 0 };
  }

  /** Gives its size in bytes. */
  insert(row: StoredRow): number {
    const payload = "json" in row ? row.json : JSON.stringify(row.cells);
    const bytes = Buffer.byteLength(payload) + Buffer.byteLength(row.record ?? "");
    checkLimits(this.id, { largest: bytes });
    const isSignal = row.kind === "signal";
    this.database
      .statement(INSERT_ROW)
      .run(
        this.key,
        row.seq,
        row.at,
        isSignal ? row.signalName : row.table,
        isSignal ? row.correlationId : null,
        isSignal ? null : row.nodeId,
        isSignal ? null : row.iteration,
        row.hypothetical ? 1 : 0,
        "json" in row ? 0 : 1,
        payload,
        isSignal ? row.actor : null,
        row.sender,
        row.record,
      );
    return bytes;
  }

  /** Deletes the rows with `from <= seq < to`, and gives their number. */
  remove(from: number, to = Number.POSITIVE_INFINITY): number {
    const sql = "delete from rows where run = ? and seq >= ? and seq < ?";
    return this.database.statement(sql).run(this.key, from, to).changes;
  }

  private selectNumber(sql: string, ...values: unknown[]): number | undefined {
    return this.database.statement<[number | null]>(sql).get(this.key, ...values)?.[0] ?? undefined;
  }
}
