import { hashText } from "../values/hash.ts";

// Says which of the user's code is running. The inspector shares `beacon` with the thread that watches it, so that
// code which never ends can be named after its worker is stopped. The sandbox's clock and inert values read it too.

/** The cells of the beacon. */
export const TICK = 0;
export const SUBJECT = 1;
export const SEQ = 2;
/** A machine's callback by its number, or a source's mapper as `-1 - position`. */
export const CALLBACK = 3;
export const BEACON_CELLS = 4;

/** Where a worker was when it was stopped. */
export interface Hang {
  subject: number;
  seq: number;
  callback: number;
}

interface Witness {
  beacon: Int32Array;
  hangs: Hang[];
  /** Whether workflow code runs against stand-ins, and so may hold inert values. */
  sandboxed: boolean;
  /** Whether a mapper or a machine's callback is running. */
  folding: boolean;
  /** What the running callback read that it must not have, such as `Date.now()`. */
  impurity: { source: string; callback: number } | null;
}

export const witness: Witness = {
  beacon: new Int32Array(BEACON_CELLS),
  hangs: [],
  sandboxed: false,
  folding: false,
  impurity: null,
};

/** A number, never 0, for a piece of work that runs user code: a machine of a run, a render, an import. */
export function subjectOf(...names: string[]): number {
  return hashText(names.join("\n")) | 1;
}

export function watched<T>(subject: number, folding: boolean, work: () => T): T {
  const { beacon } = witness;
  const outer = { subject: beacon[SUBJECT], seq: beacon[SEQ], folding: witness.folding };
  beacon[SUBJECT] = subject;
  beacon[TICK]++;
  witness.folding = folding;
  try {
    return work();
  } finally {
    beacon[SUBJECT] = outer.subject;
    beacon[SEQ] = outer.seq;
    beacon[TICK]++;
    witness.folding = outer.folding;
  }
}
