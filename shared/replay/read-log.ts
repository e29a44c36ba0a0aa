import type { Row } from "../runs/row.ts";
import type { Outcome } from "./fold-result.ts";

/** Whether a new row may change what was read. `previous` is the row before it. */
export type RowRead = (row: Row, previous: Row | undefined) => boolean;

/** Whether a row's outcome may change what was read of one machine's snapshot. */
export interface SnapshotRead {
  machine: string;
  changes(outcome: Outcome, previous: Outcome): boolean;
}

export interface Reads {
  rows: RowRead[];
  snapshots: SnapshotRead[];
}

/** What one render has read of the things that change with the rows. Other rows can't change that render. */
export class ReadLog {
  /** Counts repeats too. */
  count = 0;
  readonly all: Reads = { rows: [], snapshots: [] };
  /** The reads that came before the last machine was mounted. Only they can shape a declaration. */
  decisive: Reads = { rows: [], snapshots: [] };
  private readonly keys = new Set<string>();

  /** Reads with the same key are the same read. */
  noteRows(key: string, read: RowRead): void {
    if (this.isNew(`rows ${key}`)) this.all.rows.push(read);
  }

  noteSnapshot(key: string, read: SnapshotRead): void {
    if (this.isNew(`snapshot ${read.machine} ${key}`)) this.all.snapshots.push(read);
  }

  /** Makes every read so far decisive. */
  decide(): void {
    this.decisive = { rows: [...this.all.rows], snapshots: [...this.all.snapshots] };
  }

  private isNew(key: string): boolean {
    this.count++;
    const known = this.keys.size;
    return this.keys.add(key).size > known;
  }
}
