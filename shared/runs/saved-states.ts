import type { Patch } from "../values/patch.ts";

// The states that an exported run carries, so that it can serve as a test. docs/jsonl.md describes them in a file.

/** A machine's state as tagged JSON. One that fails keeps its last value and context. */
export interface SavedState {
  value: unknown;
  status: string;
  context: unknown;
  output?: unknown;
  failure?: string;
}

/** What is absent is as before. A machine's first context is whole, and later ones are patches. */
export interface SavedChange extends Partial<SavedState> {
  patch?: Patch;
}

/** In the order of the rows. The seq -1 is the machine's start. */
export type SavedChanges = [seq: number, change: SavedChange][];

export interface SavedStates {
  /** A recording's rows hold its states already, so it has here only those that are not as recorded. */
  machines: [id: string, changes: SavedChanges][];
  /** Where the workflow's render throws, if no machine fails. */
  renderFailure?: { seq: number; message: string };
  /** The ids of a recording's machines that have no code to replay. */
  unreplayed?: string[];
  /** The project's folder, where a state names it. In another checkout, that one's folder stands for it. */
  projectRoot?: string;
}
