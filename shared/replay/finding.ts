import type { CodeLocation } from "../machine/locate/code-location.ts";
import type { Sentence } from "../values/sentence.ts";

/** What `why` can find, the most pressing first. */
export const KINDS = [
  "workflow-failed",
  "lint-failed",
  "fold-failed",
  "actor-failed",
  "timer-lost",
  "stranded",
  "task-id-reused",
  "not-resumed",
  "missed-event",
  "rule-broken",
  "run-failed",
  "rows-lost",
  "waiting",
  "final",
  "ended",
  "no-machine",
] as const;

export type FindingKind = (typeof KINDS)[number];

/** The kinds that need no attention. */
export const CALM_KINDS: readonly FindingKind[] = ["not-resumed", "waiting", "final", "ended", "no-machine"];

/** An event that the machine would take, and where it could come from. */
export interface Awaited {
  event: string;
  /** Null where no source was seen to give it. */
  source: string | null;
  /** A guard would refuse every sample that was tried. */
  blocked: boolean;
  command?: string;
}

/** A finding as a runtime or an analysis gives it. */
export interface FindingDraft {
  kind: FindingKind;
  text: Sentence;
  seq?: number;
  code?: string;
  command?: string;
  awaits?: Awaited[];
  location?: CodeLocation;
  /** For a missed event: the row after which it would have been in time. */
  inTimeAfter?: number;
}

/** One reason why a run is where it is. */
export interface Finding extends FindingDraft {
  machine: string | null;
  /** `text`, printed. */
  message: string;
}

export function byUrgency(findings: Finding[]): Finding[] {
  return findings.sort((a, b) => KINDS.indexOf(a.kind) - KINDS.indexOf(b.kind));
}
