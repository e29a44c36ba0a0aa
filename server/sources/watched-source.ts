import type { CodeDrift, Run, RunRecord } from "../../shared/runs/run.ts";
import type { RunSite } from "../../shared/runs/run-site.ts";
import type { RunSource } from "../../shared/runs/run-source.ts";
import type { TaskReader } from "../../shared/runs/task-reader.ts";

/** What can be learnt of a run without reading its rows. The strings are opaque, and only compared. */
export interface RunStamps {
  /** The highest seq taken, or -1. */
  top: number;
  /** Changes with the run's status and history, and not for a heartbeat. */
  record: string;
  /** Changes when the store's own tools replace or remove rows. */
  rewrites: string;
  /** Changes with the routine commits of any run, heartbeats among them. */
  routine: string;
}

/** Bytes of stored payload: in all, and in the largest row. */
export interface Weight {
  bytes: number;
  largest: number;
}

/** A store whose long runs can be followed, and refused, without being read. */
export interface WatchedSource extends RunSource {
  /** The file or the server, for messages. */
  readonly name: string;
  /** In a store that keeps what tasks did. */
  readonly tasks?: TaskReader;
  has(id: string): Promise<boolean>;
  readStamps(id: string): Promise<RunStamps | undefined>;
  /** For each run, a text that changes with its content. A store needs none if every change shows in a run's stamp. */
  fingerprints?(ids: string[]): Promise<string[]>;
  /** While this stays the same, so do all fingerprints, in any process. Undefined where that can't be told. */
  restingStamp?(): string | undefined;
  /** Weighs the rows with `from <= seq < to`. */
  weigh(id: string, from: number, to?: number): Promise<Weight>;
  /** No row lies between `from` and the result. Undefined past the last one. */
  nextSeq(id: string, from: number): Promise<number | undefined>;
  /**
   * Compares today's files with the code that ran, in a store that notes it. `importGraph` gives a file and all that
   * it reaches by relative imports, relative to the project's root.
   */
  codeDrift?(record: RunRecord, importGraph: (file: string) => Promise<string[]>): Promise<CodeDrift>;
  /** In a store whose runs commands can move. */
  readSite?(run: Run): Promise<RunSite>;
}
