import { problemOf } from "../error.ts";
import { CachedFold, type Declaration } from "../fold/cached-fold.ts";
import type { CollectListener } from "../fold/collect.ts";
import type { Configuration, Cursor } from "../fold/configuration.ts";
import type { Fold } from "../fold/fold.ts";
import { type Breach, FoldError } from "../fold/fold-error.ts";
import type { Step } from "../fold/plan.ts";
import type { MachineEvent } from "../fold/sources.ts";
import type { RowWindow } from "../rows/row-window.ts";
import { countUpTo } from "../sorted.ts";
import { FATE_NUMBERS, FATES, type Fate } from "./fate.ts";

/** What one row, or the start, came to. */
export interface Outcome {
  /** Undefined where the fold failed. */
  configuration: Configuration | undefined;
  /** Null for the start. */
  fate: Fate | null;
  steps: Step[];
  failure: FoldError | null;
}

const NO_STEPS: Step[] = [];

/** One declaration over one window of rows, with what became of the rows that gave no event. */
export class Reading {
  declaration!: Declaration;
  window!: RowWindow;
  /** The earliest row at which a mapper or the machine failed. */
  failure: FoldError | null = null;
  /** The rows can't be put in order, so there is no state at all. */
  private unreadable = false;
  private readonly cached = new CachedFold();
  private readonly misses = new Map<number, "invalid" | "skipped">();
  private readonly mapperBreaches = new Map<number, Breach>();
  private lastNoted = -1;

  private readonly listener: CollectListener = {
    begin: (after) => {
      if (after >= this.lastNoted) return;
      for (const notes of [this.misses, this.mapperBreaches]) {
        for (const seq of notes.keys()) if (seq > after) notes.delete(seq);
      }
    },
    mapped: (seq, _, events) => {
      if (events === 0 && !this.misses.has(seq)) this.note(this.misses, seq, "skipped");
    },
    rejected: (seq) => this.note(this.misses, seq, "invalid"),
    breached: (breach) => this.note(this.mapperBreaches, breach.seq, breach),
  };

  get fold(): Fold {
    return this.cached.fold;
  }

  sync(window: RowWindow, declaration: Declaration): this {
    this.window = window;
    this.declaration = declaration;
    try {
      const { count, failure } = this.cached.sync(window, declaration, this.listener);
      const reached = this.fold.at(count) !== undefined && this.fold.failure?.seq !== -1;
      this.failure = reached ? failure : this.fold.failure;
      this.unreadable = false;
    } catch (error) {
      const { code, message } = problemOf(error);
      this.failure = new FoldError(code, message, { machineId: declaration.id, seq: -1 }, null);
      this.unreadable = true;
    }
    return this;
  }

  /** The place after the row with that seq. A machine that XState let fail at its start stays there, as in Smithers. */
  cursorAt(seq: number): Cursor | undefined {
    return this.stopsBy(seq) ? undefined : this.fold.at(countUpTo(this.fold.seqs, seq));
  }

  eventsAt(seq: number): MachineEvent[] {
    const { events, seqs } = this.fold;
    return events.slice(countUpTo(seqs, seq - 1), countUpTo(seqs, seq));
  }

  outcomeAt(seq: number): Outcome {
    const { failure } = this;
    if (this.stopsBy(seq))
      return { configuration: undefined, fate: seq < 0 ? null : "failed", steps: NO_STEPS, failure };
    const { seqs, steps, firstStep } = this.fold;
    const first = firstStep as Step;
    if (seq < 0) return { configuration: first.to, fate: null, steps: [first], failure: null };
    const to = countUpTo(seqs, seq);
    let from = to;
    while (from > 0 && seqs[from - 1] === seq) from--;
    const taken = from < Math.min(to, steps.length) ? steps.slice(from, to) : NO_STEPS;
    let fate = FATE_NUMBERS[to > from ? "late" : (this.misses.get(seq) ?? "unread")];
    for (const step of taken) fate = Math.min(fate, FATE_NUMBERS[step.fate]);
    const { to: configuration } = steps[Math.min(to, steps.length) - 1] ?? first;
    return { configuration, fate: FATES[fate], steps: taken, failure: null };
  }

  breaches(): Breach[] {
    const all = [...this.fold.breaches.values(), ...this.mapperBreaches.values()];
    return all.filter(({ seq }) => seq <= this.window.upTo).sort((a, b) => a.seq - b.seq);
  }

  breachAt(seq: number): Breach | undefined {
    return this.fold.breaches.get(seq) ?? this.mapperBreaches.get(seq);
  }

  private stopsBy(seq: number): boolean {
    const { failure } = this;
    if (failure === null || failure.seq > seq) return false;
    return this.unreadable || failure.seq >= 0 || this.fold.firstStep === undefined;
  }

  private note<Note>(notes: Map<number, Note>, seq: number, note: Note): void {
    notes.set(seq, note);
    this.lastNoted = Math.max(this.lastNoted, seq);
  }
}
