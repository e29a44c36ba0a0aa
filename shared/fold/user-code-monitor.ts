import { hashText } from "../values/hash.ts";
import type { OtherClock } from "./other-clocks.ts";

// The monitor writes what it is running into a few numbers. The inspector shares those with the thread that watches
// its worker, so code that never ends can be named after the worker is stopped.

/** Rises whenever the work moves on. */
const TICK = 0;
/** The job that is running, or 0. */
const JOB = 1;
const SEQ = 2;
const CALLBACK = 3;

export const PROGRESS_CELLS = 4;

/** Where in the user's code the work is. */
export interface CallSite {
  job: number;
  seq: number;
  /** A machine's callback by its number, or a source's mapper as `-1 - index`. */
  callback: number;
}

/** Something that a fold's callback read and must not have, such as `Date.now()`. */
export interface Impurity {
  what: string;
  callback: number;
}

/** A number, never 0, for a piece of work that runs user code: a machine of a run, a render, an import. */
export function jobOf(...names: string[]): number {
  return hashText(names.join("\n")) | 1;
}

/** What a monitor has written to its cells. `site` is undefined while no user code runs. */
export function readProgress(cells: Int32Array): { tick: number; site: CallSite | undefined } {
  const site = { job: cells[JOB], seq: cells[SEQ], callback: cells[CALLBACK] };
  return { tick: cells[TICK], site: site.job === 0 ? undefined : site };
}

export interface MonitorOptions {
  /** `PROGRESS_CELLS` numbers, which another thread may read. */
  cells?: Int32Array;
  /** Where earlier workers were stopped, the latest first. */
  hangs?: CallSite[];
  /** Whether the code runs against stand-ins, and so may hold inert values. */
  sandboxed?: boolean;
}

/** A job that gets the same times and random numbers whenever it is run, and how many of each it has had. */
export interface RepeatableJob {
  job: number;
  times: number;
  draws: number;
}

/** What the code that is running now is doing. */
interface Running {
  folding: boolean;
  impurity: Impurity | undefined;
  repeatable: RepeatableJob | undefined;
  otherClock: OtherClock | undefined;
}

/** Runs the user's code, and knows which of it is running, where it has hung before and what it read. */
export class UserCodeMonitor {
  readonly sandboxed: boolean;
  private running: Running = { folding: false, impurity: undefined, repeatable: undefined, otherClock: undefined };
  private isRepeatable = false;
  /** Changes the number of each job. It is even, so that none becomes 0. */
  private salt = 0;
  /** Once set, the code is told this time at the row with that seq, and its random numbers repeat outside a fold too. */
  stoppedClock: ((seq: number) => number) | undefined;
  private readonly cells: Int32Array;
  private readonly hangs: CallSite[];

  constructor({ cells = new Int32Array(PROGRESS_CELLS), hangs = [], sandboxed = false }: MonitorOptions = {}) {
    this.cells = cells;
    this.hangs = hangs;
    this.sandboxed = sandboxed;
  }

  /** Whether a mapper or a machine's callback is running. Those must be pure. */
  get folding(): boolean {
    return this.running.folding;
  }

  /** Set while code is run again to see what depends on the time or on random numbers. It overrides any other. */
  get otherClock(): OtherClock | undefined {
    return this.running.otherClock;
  }

  /** Set while one side of an edit runs, outside a fold. */
  get repeatableJob(): RepeatableJob | undefined {
    return this.running.repeatable;
  }

  /** The same monitor, whose jobs are repeatable. The hangs of the earlier code are not those of today's. */
  forSideOfEdit(side: "before" | "after"): UserCodeMonitor {
    const monitor = new UserCodeMonitor({ cells: this.cells, hangs: this.hangs, sandboxed: this.sandboxed });
    monitor.running = this.running;
    monitor.isRepeatable = true;
    if (side === "before") monitor.salt = jobOf("earlier code") & ~1;
    return monitor;
  }

  /** All of the user's code runs in here. Where `work` gives a promise, the job lasts until that is settled. */
  run<Result>(job: number, { folding }: { folding: boolean }, work: () => Result): Result {
    const { cells, running } = this;
    const outerJob = cells[JOB];
    const outerSeq = cells[SEQ];
    const wasFolding = running.folding;
    const outerRepeatable = running.repeatable;
    const leave = (): void => {
      cells[JOB] = outerJob;
      cells[SEQ] = outerSeq;
      cells[TICK]++;
      running.folding = wasFolding;
      running.repeatable = outerRepeatable;
    };
    cells[JOB] = job ^ this.salt;
    cells[TICK]++;
    running.folding = folding;
    running.repeatable = this.isRepeatable && !folding ? { job, times: 0, draws: 0 } : undefined;
    let result: Result | undefined;
    try {
      result = work();
      return result;
    } finally {
      if (result instanceof Promise) result.then(leave, leave);
      else leave();
    }
  }

  withClock<Result>(clock: OtherClock, work: () => Result): Result {
    this.running.otherClock = clock;
    try {
      return work();
    } finally {
      this.running.otherClock = undefined;
    }
  }

  /** Shows that the job is not stuck. */
  tick(): void {
    this.cells[TICK]++;
  }

  /** The job has moved on to the row with this seq. */
  atRow(seq: number): void {
    this.cells[TICK]++;
    this.cells[SEQ] = seq;
  }

  /** The job is about to call this callback. */
  inCallback(callback: number): void {
    this.cells[CALLBACK] = callback;
  }

  progress(): ReturnType<typeof readProgress> {
    return readProgress(this.cells);
  }

  /** The call sites at which this job did not return before. It must not go there again. */
  hangsOf(job: number): CallSite[] {
    return this.hangs.filter((hang) => hang.job === (job ^ this.salt));
  }

  /** Keeps the first impurity since the last was taken. */
  noteImpurity(what: string): void {
    this.running.impurity ??= { what, callback: this.cells[CALLBACK] };
  }

  takeImpurity(): Impurity | undefined {
    const { impurity } = this.running;
    this.running.impurity = undefined;
    return impurity;
  }
}
