import type { UserCodeMonitor } from "../fold/user-code-monitor.ts";
import type { CodeSpan, StateSlice } from "./code-reader.ts";
import { BUNDLE_URL, stackFramesOf } from "./stack-frames.ts";

const MOST_GUESSES = 50;
/** A stack trace takes tens of microseconds. A job that asks for more than this many is taken to be guessing. */
const MOST_TRACES_PER_JOB = 10_000;

function holds([fromLine, fromColumn, toLine, toColumn]: CodeSpan, [line, column]: number[]): boolean {
  const isAfterStart = line > fromLine || (line === fromLine && column >= fromColumn);
  return isAfterStart && (line < toLine || (line === toLine && column < toColumn));
}

/** Whether `name` is a property or the result of `origin`, at any depth. */
function comesFrom(name: string, origin: string): boolean {
  return name.startsWith(`${origin}.`) || name.startsWith(`${origin}(`) || name.startsWith(`${origin}[`);
}

/**
 * What a file's code read that a replay can't know, where that could have reached a machine's state.
 *
 * A truth test or a `===` can't be seen as it happens, and a time is a number like any other. So a read is judged by
 * where it is made: it counts unless the stack passes through code that the bundler found no state to depend on.
 */
export class Guesses {
  private noted = new Set<string>();
  private countsAll = false;
  private traces = 0;
  private tick = 0;

  constructor(
    private readonly slice: StateSlice,
    private readonly monitor: UserCodeMonitor,
  ) {}

  /** `name` is as code would write it, such as `child_process.execSync()`. */
  note(name: string): void {
    if (this.noted.has(name) || this.noted.size >= MOST_GUESSES) return;
    if (this.countsAll || this.isOverBudget() || this.couldReachState(name)) this.noted.add(name);
  }

  /** Each thing once: `execSync()`, and neither the function `execSync` nor `execSync().trim()`. */
  names(): string[] {
    const all = [...this.noted];
    const isCall = (name: string): boolean => name.endsWith("()");
    const isSource = (name: string): boolean => isCall(name) || /^process\.env\.|^the file /.test(name);
    const sources = all.filter((name) => !all.some((other) => isSource(other) && comesFrom(name, other)));
    return sources.filter((name) => !sources.some((other) => comesFrom(other, name)));
  }

  /** All that `work` reads, wherever it does so. None of it is held against the file. */
  apart(work: () => void): string[] {
    const ofFile = this.noted;
    this.noted = new Set();
    this.countsAll = true;
    try {
      work();
      return this.names();
    } finally {
      this.noted = ofFile;
      this.countsAll = false;
    }
  }

  private isOverBudget(): boolean {
    const { tick } = this.monitor.progress();
    this.traces = tick === this.tick ? this.traces + 1 : 0;
    this.tick = tick;
    return this.traces > MOST_TRACES_PER_JOB;
  }

  private couldReachState(name: string): boolean {
    const { own, apart, words } = this.slice;
    const trace = new Error();
    // WebKit's stacks have no positions, which leaves the names that the state's code uses.
    if (!String(trace.stack).includes(BUNDLE_URL) && "line" in trace) {
      return name.includes(" of ") || words.includes(name.match(/([\w$]+)\W*$/)?.[1] ?? "");
    }
    const frames = stackFramesOf(trace).filter((frame) => own.some((span) => holds(span, frame)));
    // With none of the project's code under way, a package is setting itself up, unless a fold is running its guard.
    if (frames.length === 0) return this.monitor.folding;
    return !frames.some((frame) => apart.some((span) => holds(span, frame)));
  }
}
