import { copyData } from "../values/copy.ts";
import { FoldbackError } from "../values/error.ts";
import type { ErrorCode } from "../values/error-code.ts";
import { firstIndex } from "../values/sorted.ts";
import { type OutputRow, type Row, rowName, type SignalRow } from "./row.ts";
import type { RowLog } from "./row-log.ts";

export interface OutputFilter {
  nodeId?: string;
  scope?: string;
}

export interface SignalFilter {
  correlationId?: string | null;
}

export interface OutputRowView {
  payload: unknown;
  nodeId: string;
  iteration: number;
  seq: number;
}

export interface SignalRowView {
  payload: unknown;
  signalName: string;
  correlationId: string | null;
  seq: number;
  receivedAtMs: number;
}

/** The part of a workflow's `ctx` that a fold reads. Both readers give rows in seq order. */
export interface FoldContext {
  runId: string;
  outputRows(output: never, filter?: OutputFilter): readonly OutputRowView[];
  signalRows(signalName: string, filter?: SignalFilter): readonly SignalRowView[];
}

export interface RowScope {
  runId: string;
  input: unknown;
  log: RowLog;
  /** The table that a source's target names. Without it, only a string names one. */
  tableOf?: (output: unknown) => string | undefined;
  unsequenced?: OutputRow[];
  /** Set by a store where the rows are the very events that a running machine took. */
  holdsEvents?: boolean;
  /** From this seq on, the rows are not all that led to the machine's state. */
  unfoldable?: { from: number; reason: string };
}

export function matchesNode(nodeId: string, filter: OutputFilter): boolean {
  if (filter.scope && !nodeId.endsWith(filter.scope)) return false;
  return !filter.nodeId || nodeId === filter.nodeId || nodeId === filter.nodeId + (filter.scope ?? "");
}

export function matchesCorrelation(correlationId: string | null, filter: SignalFilter): boolean {
  return filter.correlationId === undefined || filter.correlationId === correlationId;
}

/** Why a row whose stored JSON can't be read stops a fold. */
export function brokenRowFailure(row: Row): { code: ErrorCode; setting: string; reason: string } {
  return {
    code: row.kind === "signal" ? "SIGNAL_PAYLOAD_INVALID" : "OUTPUT_PAYLOAD_INVALID",
    setting: `Row ${row.seq} (${rowName(row)}) holds broken JSON`,
    reason: `${row.broken}. Mend the row, or fork from before it.`,
  };
}

function refuseBroken(row: Row): void {
  if (row.broken === undefined) return;
  const { code, setting, reason } = brokenRowFailure(row);
  throw new FoldbackError(code, `${setting}: ${reason}`, { seq: row.seq });
}

/** A `ctx` over the rows with `after < seq <= upTo`. Rows that the log gains later stay outside it. */
export class RowWindow implements FoldContext {
  readonly runId: string;
  readonly input: unknown;

  constructor(
    readonly scope: RowScope,
    readonly upTo: number = scope.log.top,
    readonly after: number = -1,
  ) {
    this.runId = scope.runId;
    this.input = scope.input;
  }

  outputRows(output: unknown, filter?: OutputFilter): OutputRowView[] {
    return this.selectOutputs(output, filter).map((row) => {
      refuseBroken(row);
      const { payload, nodeId, iteration, seq } = row;
      return { payload: copyData(payload), nodeId, iteration, seq };
    });
  }

  signalRows(signalName: string, filter?: SignalFilter): SignalRowView[] {
    return this.selectSignals(signalName, filter).map((row) => {
      refuseBroken(row);
      const { payload, correlationId, seq, at } = row;
      return { payload: copyData(payload), signalName, correlationId, seq, receivedAtMs: at ?? 0 };
    });
  }

  tableOf(output: unknown): string | undefined {
    return typeof output === "string" ? output : this.scope.tableOf?.(output);
  }

  /** The log's own rows, broken ones included. */
  selectOutputs(output: unknown, filter: OutputFilter = {}): OutputRow[] {
    const table = this.tableOf(output);
    if (table === undefined) return [];
    const { log, unsequenced = [] } = this.scope;
    const all = log.outputs(table);
    const lost = unsequenced.find((row) => log.outputs(row.table) === all && matchesNode(row.nodeId, filter));
    if (lost) {
      throw new FoldbackError(
        "OUTPUT_PROVENANCE_MISSING",
        `The row of ${rowName(lost)} in ${lost.table} has no provenance, so it has no place in the run's order. ` +
          "Continue-as-new copies rows like this; give the machine a table that isn't carried over.",
        { table: lost.table, nodeId: lost.nodeId },
      );
    }
    const rows = this.within(all);
    return filter.nodeId || filter.scope ? rows.filter((row) => matchesNode(row.nodeId, filter)) : rows;
  }

  /** The log's own rows, broken ones included. A null name selects every signal. */
  selectSignals(signalName: string | null, filter: SignalFilter = {}): SignalRow[] {
    const { log } = this.scope;
    const rows = this.within(signalName === null ? log.signals : log.signalsNamed(signalName));
    if (filter.correlationId === undefined) return rows;
    return rows.filter((row) => matchesCorrelation(row.correlationId, filter));
  }

  within<R extends Row>(rows: R[]): R[] {
    return rows.slice(indexPast(rows, this.after), indexPast(rows, this.upTo));
  }

  /** The last of these rows that is in the window and passes the test. */
  lastOf<R extends Row>(rows: R[], test: (row: R) => boolean = () => true): R | undefined {
    for (let index = indexPast(rows, this.upTo) - 1; index >= 0 && rows[index].seq > this.after; index--) {
      if (test(rows[index])) return rows[index];
    }
    return undefined;
  }
}

function indexPast(rows: Row[], seq: number): number {
  return firstIndex(rows.length, (index) => rows[index].seq > seq);
}
