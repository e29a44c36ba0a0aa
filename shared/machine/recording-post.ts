import type { RecordingMessage } from "./recording.ts";

/** The body that `recordTo` posts. Runs are named by the sender's ids. */
export interface RecordingPost {
  messages: RecordingMessage[];
  /** The sender is still there, and these runs go on. */
  running?: string[];
  /** The sender is going away, with these runs unfinished. */
  ended?: string[];
}

/** Nothing more of this run will be stored. `run` is null where the message named none. */
export interface Refusal {
  run: string | null;
  message: string;
}

/** How often a sender with running runs says so. */
export const HEARTBEAT_MS = 3000;
/** In each of a post's two lists. */
export const MOST_LISTED_RUNS = 10_000;
