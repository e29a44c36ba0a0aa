import type { Problem } from "../values/error.ts";
import type { StoredRow } from "./row.ts";
import type { CodeDrift, FrameSnapshot, Run, RunHistory, RunRecord } from "./run.ts";
import type { RunSite } from "./run-site.ts";
import type { RowPage, RunDigest } from "./run-source.ts";
import type { TaskReader } from "./task-reader.ts";

export interface RunList {
  /** Newest first. */
  runs: Run[];
  /** Why a source's runs are missing from the list. */
  problems: Problem[];
}

export interface WholeRun {
  record: RunRecord;
  rows: StoredRow[];
}

/** A project's runs as a replay sees them: every `RunSource` as one, with the rows in pages. Nothing here writes. */
export interface RunReader extends TaskReader {
  list(): Promise<RunList>;
  /** Fails with `RUN_NOT_FOUND` where there is no such run, as `digest` and `pages` do. */
  record(run: string): Promise<RunRecord>;
  digest(run: string): Promise<RunDigest>;
  /** With `lastSeq`, they end at the first row that has that seq or a higher one. */
  pages(run: string, fromPage: number, lastSeq?: number): AsyncGenerator<RowPage>;
  /** Many runs in one request. One that is long, or can't be read, is null. */
  shortRuns(runs: string[]): Promise<(WholeRun | null)[]>;
  history(run: string): Promise<RunHistory>;
  frame(run: string, frameNo: number): Promise<FrameSnapshot | null>;
  drift(run: string): Promise<CodeDrift>;
  /** Null for a run that no command can move. */
  site(run: string): Promise<RunSite | null>;
}
