import type { Configuration } from "./xstate/configuration.ts";

export interface Microstep {
  transitions: string[];
  entered: string[];
}

/** What XState did with one event. Events that took the same way may share one. */
export interface Step {
  fate: "moved" | "updated" | "blocked" | "ignored" | "failed";
  to: Configuration;
  /** Only those that took a transition. A very long step keeps its first few hundred. */
  microsteps: Microstep[];
  /** Every state entered, once for each entry, and every transition taken. */
  entered: string[];
  taken: string[];
  /** The transitions for the event itself whose guards said no. */
  refused: string[];
}
