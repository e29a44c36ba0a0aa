import { deepEqual } from "../values/equal.ts";

interface RowBase {
  /** The row's place on the run's one clock. Gaps are possible. */
  seq: number;
  /** Epoch milliseconds, where the store knows. */
  at: number | null;
  /** Set on a row that a what-if added, edited or moved. */
  hypothetical?: true;
  /** In a recording: the address of the actor that sent it, unless it came from outside. */
  sender?: string;
  /** In a recording: what became of it, as the JSON of a `RowRecord`. */
  record?: string;
}

export interface OutputKey {
  kind: "output";
  /** The physical table name. */
  table: string;
  nodeId: string;
  iteration: number;
}

export interface SignalKey {
  kind: "signal";
  signalName: string;
  correlationId: string | null;
  /** In a recording: the address of the actor that took it. */
  actor?: string;
}

export type RowKey = OutputKey | SignalKey;

interface Decoded {
  payload: unknown;
  /** Why the stored JSON could not be read. The payload then holds the stored text. */
  broken?: string;
}

export type OutputRow = RowBase & OutputKey & Decoded;
export type SignalRow = RowBase & SignalKey & Decoded;
export type Row = OutputRow | SignalRow;

/** A row that has no place on the clock yet. */
export type NewRow = RowKey & { payload: unknown };

/** The columns of one row of a table, without its key columns. NULL cells are left out. */
export type Cells = Record<string, string | number>;

export type StoredOutput = RowBase & OutputKey & { cells: Cells };

/** A row as its store holds it. Only the workflow's schema can turn `cells` into a payload. */
export type StoredRow = (RowBase & RowKey & { json: string }) | StoredOutput;

/** `cells` is a row of the table of inputs, `fields` a snapshot's decoded copy of one, `json` the input itself. */
export type StoredInput = { cells: Cells } | { fields: Record<string, unknown> } | { json: string };

/** The name of a schema key's table, and of a field's column. It cannot be reversed. */
export function physicalName(key: string): string {
  return key.replace(/[A-Z]/g, "_$&").toLowerCase();
}

/** What a person calls the row: its signal name or its node id. */
export function rowName(row: RowKey): string {
  if (row.kind === "signal") return row.signalName;
  return row.iteration > 0 ? `${row.nodeId}::${row.iteration}` : row.nodeId;
}

/** The table or the signal that a row belongs to, as the row list offers it. */
export function rowGroup(row: RowKey): string {
  return row.kind === "signal" ? `signal ${row.signalName}` : `output ${row.table}`;
}

export function sameKey(a: RowKey, b: RowKey): boolean {
  if (a.kind === "signal") {
    if (b.kind !== "signal") return false;
    return a.signalName === b.signalName && a.correlationId === b.correlationId && a.actor === b.actor;
  }
  return b.kind === "output" && a.table === b.table && a.nodeId === b.nodeId && a.iteration === b.iteration;
}

/** Rows are the same by content. Their seqs and times are no part of that. */
export function sameRow(a: Row, b: Row): boolean {
  return sameKey(a, b) && deepEqual(a.payload, b.payload);
}

export function keyOfRow(row: RowKey): RowKey {
  if (row.kind === "signal") {
    const { kind, signalName, correlationId, actor } = row;
    return { kind, signalName, correlationId, ...(actor !== undefined && { actor }) };
  }
  return { kind: row.kind, table: row.table, nodeId: row.nodeId, iteration: row.iteration };
}
