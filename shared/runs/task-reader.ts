import { NO_TOKENS, type RecordedTasks, type Usage } from "./task.ts";
import type { AttemptAddress, Exchange, RecordedPrompt, StepPage, TextMatch } from "./transcript.ts";

/** What a frame says is to happen where a wait times out, or an approval is denied. */
export interface RecordedPolicy {
  frameNo: number;
  /** Without what loops add to it. */
  id: string;
  prop: "onTimeout" | "onDeny";
  value: string;
}

/** Reads what the tasks of a run did. `most` is the number of characters after which each text is clipped. */
export interface TaskReader {
  /** Holds no prompt, answer or step, as those can be very large. */
  tasks(query: { run: string }): Promise<RecordedTasks>;
  /** Leaves out each run that has made no attempt. */
  usage(query: { runs: string[] }): Promise<[run: string, Usage][]>;
  /** Null where there is no such attempt. */
  exchange(query: AttemptAddress & { most: number }): Promise<Exchange | null>;
  /** Those of the run's own attempts, in the order in which they began. */
  prompts(query: { run: string }): Promise<RecordedPrompt[]>;
  /** Those of every task in these frames. */
  policies(query: { run: string; frames: number[] }): Promise<RecordedPolicy[]>;
  /** The first page is at the cursor 0. */
  steps(query: AttemptAddress & { most: number; cursor: number }): Promise<StepPage>;
  /** The first matches among the run's own attempts, at most one for each prompt and each answer of a task. */
  matches(query: { run: string; text: string }): Promise<TextMatch[]>;
}

/** For a store that keeps only rows. */
export const NO_TASKS: TaskReader = {
  tasks: async () => ({ tasks: [], discarded: NO_TOKENS }),
  usage: async () => [],
  exchange: async () => null,
  prompts: async () => [],
  policies: async () => [],
  steps: async ({ cursor }) => ({ parts: [], cursor, more: false }),
  matches: async () => [],
};
