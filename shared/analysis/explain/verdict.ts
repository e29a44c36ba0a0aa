import type { MachineEvent } from "../../machine/event.ts";
import type { CodeLocation } from "../../machine/locate/code-location.ts";
import type { Fate } from "../../replay/fate.ts";
import type { Sentence } from "../../values/sentence.ts";

export interface GuardTrial {
  name: string;
  transition: string | null;
  passed: boolean;
  /** The guard's own text. Null for one of XState's, such as `stateIn`. */
  code: string | null;
  location: CodeLocation | null;
  reads: { path: string; value: string }[];
  /** How many it made besides those. */
  moreReads: number;
}

/** What one event did, or why the row gave none. */
export interface Verdict {
  fate: Fate;
  event: string | null;
  headline: string;
  text: Sentence;
  /** The same in a few words, for a list. */
  brief: string;
  /** For a move: the states that it led to. `brief` then has only what else changed. */
  destination: string | null;
  steps: { transitions: string[]; text: Sentence }[];
  guards: GuardTrial[];
  location: CodeLocation | null;
  /** For an event that came too early: the row after which it would have been taken. */
  inTimeAfter: number | null;
}

export function verdict(
  fate: Fate,
  event: MachineEvent | null,
  headline: string,
  text: Sentence,
  brief: string,
): Verdict {
  return {
    fate,
    event: event?.type ?? null,
    headline,
    text,
    brief,
    destination: null,
    steps: [],
    guards: [],
    location: null,
    inTimeAfter: null,
  };
}
