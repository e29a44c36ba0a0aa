import type { AnyMachineSnapshot } from "xstate";
import { CachedFold, type Declaration } from "../fold/cached-fold.ts";
import type { CollectListener } from "../fold/collect.ts";
import type { Fold } from "../fold/fold.ts";
import { type Breach, FoldError } from "../fold/fold-error.ts";
import { jobOf, type UserCodeMonitor } from "../fold/user-code-monitor.ts";
import type { MachineEvent } from "../machine/event.ts";
import type { Step } from "../machine/step.ts";
import { type Configuration, type Cursor, snapshotOf } from "../machine/xstate/configuration.ts";
import type { RowWindow } from "../runs/row-window.ts";
import { problemOf } from "../values/error.ts";
import { countUpTo } from "../values/sorted.ts";
import { FATE_NUMBERS, FATES, type Fate } from "./fate.ts";
import type { Rehearsal } from "./rehearsal.ts";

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

/** One declaration folded over one window of rows, with what became of the rows that gave no event. */
export class FoldResult {
  declaration!: Declaration;
  window!: RowWindow;
  /** The earliest row at which a mapper or the machine failed. */
  failure: FoldError | null = null;
  /** The rows can't be put in order, so there is no state at all. */
  private unreadable = false;
  private readonly cached: CachedFold;
  /** By seq, the rows that a source selected and that gave no event. */
  private readonly eventless = new Map<number, "invalid" | "skipped">();
  private readonly mapperBreaches = new Map<number, Breach>();
  /** The highest seq in those two maps. */
  private lastNoted = -1;

  private readonly listener: CollectListener = {
    begin: (after) => this.forgetNotesAfter(after),
    mapped: (seq, _, events) => {
      if (events === 0 && !this.eventless.has(seq)) this.note(this.eventless, seq, "skipped");
    },
    rejected: (seq) => this.note(this.eventless, seq, "invalid"),
    breached: (breach) => this.note(this.mapperBreaches, breach.seq, breach),
  };

  constructor(readonly monitor: UserCodeMonitor) {
    this.cached = new CachedFold(monitor);
  }

  get fold(): Fold {
    return this.cached.fold;
  }

  sync(window: RowWindow, declaration: Declaration): this {
    this.window = window;
    this.declaration = declaration;
    try {
      const { count, failure: mapperFailure } = this.cached.sync(window, declaration, this.listener);
      const tookEveryEvent = this.fold.at(count) !== undefined && this.fold.failure?.seq !== -1;
      this.failure = tookEveryEvent ? mapperFailure : this.fold.failure;
      this.unreadable = false;
    } catch (error) {
      const { code, message } = problemOf(error);
      this.failure = new FoldError({ code, reason: message, details: { machineId: declaration.id, seq: -1 } });
      this.unreadable = true;
    }
    return this;
  }

  /** Where the fold stands after the row with that seq. Undefined from a failure on. */
  cursorAt(seq: number): Cursor | undefined {
    return this.hasStoppedBy(seq) ? undefined : this.fold.at(countUpTo(this.fold.seqs, seq));
  }

  /** The same, only to be looked at. */
  viewAt(seq: number): Cursor | undefined {
    return this.hasStoppedBy(seq) ? undefined : this.fold.viewAt(countUpTo(this.fold.seqs, seq));
  }

  rehearsalAt(seq: number): Rehearsal | undefined {
    const from = this.cursorAt(seq);
    const job = jobOf(this.window.runId, this.declaration.id, "aside");
    return from && { from, fold: this.fold, stepper: this.fold.stepper, monitor: this.monitor, job };
  }

  /** Throws the fold's failure where there is no state. */
  snapshotAt(seq: number): AnyMachineSnapshot {
    const cursor = this.cursorAt(seq);
    if (!cursor) throw this.failure;
    return snapshotOf(this.declaration.machine, cursor);
  }

  eventsAt(seq: number): MachineEvent[] {
    const { events, seqs } = this.fold;
    return events.slice(countUpTo(seqs, seq - 1), countUpTo(seqs, seq));
  }

  outcomeAt(seq: number): Outcome {
    if (this.hasStoppedBy(seq)) {
      return { configuration: undefined, fate: seq < 0 ? null : "failed", steps: NO_STEPS, failure: this.failure };
    }
    const { seqs, steps } = this.fold;
    const start = this.fold.firstStep as Step;
    if (seq < 0) return { configuration: start.to, fate: null, steps: [start], failure: null };
    // The row's events are those from `from` up to `to`. Events that come after the machine has finished have no step.
    const to = countUpTo(seqs, seq);
    let from = to;
    while (from > 0 && seqs[from - 1] === seq) from--;
    const stepped = Math.min(to, steps.length);
    const taken = from < stepped ? steps.slice(from, to) : NO_STEPS;
    const fateWithoutStep = to > from ? "late" : (this.eventless.get(seq) ?? "unread");
    let fate = FATE_NUMBERS[fateWithoutStep];
    for (const step of taken) fate = Math.min(fate, FATE_NUMBERS[step.fate]);
    const lastStep = steps[stepped - 1] ?? start;
    return { configuration: lastStep.to, fate: FATES[fate], steps: taken, failure: null };
  }

  breaches(): Breach[] {
    const all = [...this.fold.breaches.values(), ...this.mapperBreaches.values()];
    return all.filter(({ seq }) => seq <= this.window.upTo).sort((a, b) => a.seq - b.seq);
  }

  breachAt(seq: number): Breach | undefined {
    return this.fold.breachAt(seq) ?? this.mapperBreaches.get(seq);
  }

  private hasStoppedBy(seq: number): boolean {
    const { failure } = this;
    if (failure === null || failure.seq > seq) return false;
    if (this.unreadable || failure.seq >= 0) return true;
    // A newer XState gives a failed snapshot where a start throws, and the machine then stays in that.
    return this.fold.firstStep === undefined;
  }

  private note<Note>(notes: Map<number, Note>, seq: number, note: Note): void {
    notes.set(seq, note);
    this.lastNoted = Math.max(this.lastNoted, seq);
  }

  private forgetNotesAfter(after: number): void {
    if (after >= this.lastNoted) return;
    for (const notes of [this.eventless, this.mapperBreaches]) {
      for (const seq of notes.keys()) {
        if (seq > after) notes.delete(seq);
      }
    }
  }
}
