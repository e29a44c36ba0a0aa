import type { Run } from "../runs/run.ts";
import type { Problem } from "../values/error.ts";

// What the page asks the server directly. The worker's reads are in worker/reads.ts.

/** The token's first half opens only the worker's reads. It is all that workflow code can get hold of. */
export function readOnlyToken(token: string): string {
  return token.slice(0, token.length / 2);
}

export interface ProjectListing {
  name: string;
  runs: Run[];
  /** Why a store's runs are missing from the list. */
  problems: Problem[];
  /** The file that the user named on the command line. */
  file: string | null;
  /** The run to open first, where one is better than the latest. */
  run: string | null;
  /** The path of the URL for `recordTo`. */
  recordPath: string;
  version: string;
}

/** The code that the saves since then are compared with. */
export interface EditedBase {
  id: string;
  /** When it was taken. */
  at: number;
}

/** Asked several times a second, so that no connection is held open. Each part changes when its subject does. */
export interface Pulse {
  listing: string;
  code: string;
  editedBase: EditedBase | null;
  /** For each run asked about; null where it is gone or can't be read. */
  runs: Record<string, string | null>;
}

export interface NewSimulation {
  file: string;
  machine: string;
  holdsEvents: boolean;
  input: unknown;
}

/** Comes with a run that is saved as a test, as JSON in this header. */
export const TEST_NOTES_HEADER = "Foldback-Test-Notes";

export interface TestNotes {
  /** The paths whose values look secret, each with its rows. */
  secrets: string[];
}
