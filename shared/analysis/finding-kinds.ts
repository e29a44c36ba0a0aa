/** What `why` can find, the most pressing first. */
export const KINDS = [
  "workflow-failed",
  "lint-failed",
  "fold-failed",
  "stranded",
  "task-id-reused",
  "not-resumed",
  "missed-event",
  "rule-broken",
  "run-failed",
  "waiting",
  "final",
  "ended",
  "no-machine",
] as const;

export type FindingKind = (typeof KINDS)[number];

/** The kinds that need no attention. */
export const CALM_KINDS: readonly FindingKind[] = ["not-resumed", "waiting", "final", "ended", "no-machine"];
