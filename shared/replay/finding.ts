import type { CodeLocation } from "../machine/locate/code-location.ts";
import type { Sentence } from "../values/sentence.ts";
import type { Remedy, Suggestion } from "./suggestion.ts";

/** What `why` can find, the most pressing first. */
export const KINDS = [
  "workflow-failed",
  "lint-failed",
  "fold-failed",
  "actor-failed",
  "timer-lost",
  "denied",
  "task-failed",
  "orphaned",
  "out-of-quota",
  "overdue",
  "not-resumed",
  "stranded",
  "task-id-reused",
  "missed-event",
  "rule-broken",
  "run-failed",
  "rows-lost",
  "waiting",
  "workflow-changed",
  "final",
  "ended",
  "no-machine",
] as const;

export type FindingKind = (typeof KINDS)[number];

const CALM_KINDS: readonly FindingKind[] = ["waiting", "final", "ended", "no-machine"];

export function needsAttention({ kind, isHandled }: Finding): boolean {
  return !CALM_KINDS.includes(kind) && !isHandled;
}

/** An event that the machine would take, and where it could come from. */
export interface Awaited {
  event: string;
  /** Null where no source was seen to give it. */
  source: string | null;
  /** A guard would refuse every sample that was tried. */
  blocked: boolean;
  command?: string;
  template?: string;
}

interface FindingFacts {
  kind: FindingKind;
  text: Sentence;
  /** A few words for a list of runs, where the kind's name says too little. */
  caption?: string;
  seq?: number;
  code?: string;
  /** The task that it is about. */
  task?: string;
  /** The id of the subflow's run in which the cause lies. */
  subflow?: string;
  /** When the timer fires, the wait times out or the quota is back. */
  atMs?: number;
  /** A decision or an answer is awaited. */
  waitsForPerson?: boolean;
  /** The workflow has dealt with it, so it needs no attention. */
  isHandled?: boolean;
  location?: CodeLocation;
  /** For a missed event: the row after which it would have been in time. */
  inTimeAfter?: number;
  suggestions?: Suggestion[];
  /** What holds for all of the suggestions. */
  caveat?: Sentence;
}

/** A finding as a runtime or an analysis gives it. */
export interface FindingDraft extends FindingFacts {
  /** It is not what holds the run, so it comes after whatever does. */
  isAside?: boolean;
  /** Nothing moves before a resume, so what the machine waits for is beside the point. */
  stalls?: boolean;
  /** What could be done about it, the likeliest first. */
  remedies?: Remedy[];
  awaits?: (Awaited & { remedy?: Remedy })[];
}

/** One reason why a run is where it is. */
export interface Finding extends FindingFacts {
  machine: string | null;
  /** `text`, printed. */
  message: string;
  awaits?: Awaited[];
}

export function byUrgency(findings: Finding[]): Finding[] {
  return findings.sort((a, b) => KINDS.indexOf(a.kind) - KINDS.indexOf(b.kind));
}
