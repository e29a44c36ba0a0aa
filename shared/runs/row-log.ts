import { addToGroup } from "../values/groups.ts";
import { firstIndex } from "../values/sorted.ts";
import { bareId } from "./node-id.ts";
import { type OutputRow, physicalName, type Row, type SignalRow } from "./row.ts";

/** A run's decoded rows in seq order. It only grows, so whatever was computed from a part of it stays true. */
export class RowLog {
  readonly rows: Row[] = [];
  readonly signals: SignalRow[] = [];
  private readonly byTable = new Map<string, OutputRow[]>();
  private readonly bySignal = new Map<string, SignalRow[]>();
  /** For each table, its first `count` rows by task. Filled when first asked for, as most folds never ask. */
  private readonly byTask = new Map<OutputRow[], { tasks: Map<string, OutputRow[]>; count: number }>();

  constructor(rows: Iterable<Row> = []) {
    for (const row of rows) this.append(row);
  }

  append(row: Row): void {
    this.rows.push(row);
    if (row.kind === "output") {
      this.outputs(row.table).push(row);
    } else {
      this.signals.push(row);
      this.signalsNamed(row.signalName).push(row);
    }
  }

  /** A log of the first `count` rows, that can grow apart from this one. */
  copyOf(count: number): RowLog {
    const top = this.seqAt(count);
    const cut = <Kept extends Row>(rows: Kept[]): Kept[] =>
      rows.slice(
        0,
        firstIndex(rows.length, (index) => rows[index].seq > top),
      );
    const copy = Object.assign(new RowLog(), { rows: cut(this.rows), signals: cut(this.signals) });
    for (const [name, rows] of this.bySignal) copy.bySignal.set(name, cut(rows));
    for (const [table, rows] of this.byTable) {
      if (table === physicalName(table)) copy.byTable.set(table, cut(rows));
    }
    return copy;
  }

  /** A schema key and its physical name are the same table. */
  outputs(table: string): OutputRow[] {
    let rows = this.byTable.get(table);
    if (!rows) {
      const physical = physicalName(table);
      rows = physical === table ? [] : this.outputs(physical);
      this.byTable.set(table, rows);
    }
    return rows;
  }

  /** One task's rows, in every round of the loops around it. */
  outputsOf(table: string, nodeId: string): OutputRow[] {
    const rows = this.outputs(table);
    const index = this.byTask.get(rows) ?? { tasks: new Map<string, OutputRow[]>(), count: 0 };
    this.byTask.set(rows, index);
    for (; index.count < rows.length; index.count++) {
      const row = rows[index.count];
      addToGroup(index.tasks, bareId(row.nodeId), row);
    }
    return index.tasks.get(bareId(nodeId)) ?? [];
  }

  signalsNamed(name: string): SignalRow[] {
    let rows = this.bySignal.get(name);
    if (!rows) {
      rows = [];
      this.bySignal.set(name, rows);
    }
    return rows;
  }

  /** The top seq, or -1. */
  get top(): number {
    return this.rows.at(-1)?.seq ?? -1;
  }

  /** The seq of the last of that many rows, or -1 for none. */
  seqAt(position: number): number {
    return position === 0 ? -1 : this.rows[position - 1].seq;
  }

  /** How many rows have a seq of at most `seq`. */
  countUpTo(seq: number): number {
    return firstIndex(this.rows.length, (index) => this.rows[index].seq > seq);
  }
}
