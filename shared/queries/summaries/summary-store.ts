import type { Summary } from "../views/summary.ts";

/** Summaries that were made with the same code. */
export interface SummaryGroup {
  /** What that code read, as the JSON of a list of `NotedRead`s. */
  reads: string;
  summaries: Summary[];
}

/** `content` changes with a run's content. It can't have changed while the stores' `resting` stamp is the same. */
export interface Fingerprint {
  content: string;
  resting?: string;
}

/** Summaries on their way to be kept, each with its run's fingerprint from before the run was read. */
export interface NewSummaries extends SummaryGroup {
  fingerprints: Fingerprint[];
}

/** Keeps summaries between commands. It knows whether a run has changed, and leaves the code to its caller. */
export interface SummaryStore {
  /** Those of the runs that are unchanged. Without `runs`, it looks at every short run. */
  kept(runs: string[] | undefined): Promise<SummaryGroup[]>;
  fingerprints(runs: string[]): Promise<Fingerprint[]>;
  keep(groups: NewSummaries[]): void;
}
