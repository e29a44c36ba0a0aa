import type { StoredRow } from "./row.ts";
import type { FrameSnapshot, Run, RunHistory, RunRecord } from "./run.ts";

/** Reads runs. Each call is one short transaction, and fails with a `FoldbackError` that names the cause. */
export interface RunSource {
  listRuns(): Promise<Run[]>;
  readRun(id: string): Promise<RunRecord | undefined>;
  /** The rows with `from <= seq < to`, in seq order. */
  readRows(id: string, from: number, to: number): Promise<StoredRow[]>;
  readHistory(id: string): Promise<RunHistory>;
  readFrame(id: string, frameNo: number): Promise<FrameSnapshot | undefined>;
  /** Opaque. Changes with every commit, when the database is replaced, and when time alone changes a run's standing. */
  version(): Promise<string>;
  close(): Promise<void>;
}

/** Rows travel, and are compared, a page at a time. Page `n` holds the seqs from `n * PAGE_SEQS`. */
export const PAGE_SEQS = 2048;

export interface RowPage {
  page: number;
  /** A hash of the page's content. */
  hash: string;
  rows: StoredRow[];
  /** On its way, a page too large for one string goes in parts. This marks all but the last. */
  more?: true;
}

/** A run's content in brief: enough to tell from which page a copy of it is out of date. */
export interface RunDigest {
  /** The hash of each page that has rows, by page number. */
  pages: Record<number, string>;
  /** Changes with the run's record or history, and not for a heartbeat. */
  record: string;
}
