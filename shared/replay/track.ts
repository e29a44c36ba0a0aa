import type { Chart, ChartState, ChartTransition } from "../chart/chart.ts";
import { chartOf } from "../chart/chart-of.ts";
import type { Declaration } from "../fold/cached-fold.ts";
import type { Configuration, Cursor } from "../fold/configuration.ts";
import type { FoldError } from "../fold/fold-error.ts";
import type { Step } from "../fold/plan.ts";
import type { LintFinding } from "../lint/finding.ts";
import { type RowScope, RowWindow } from "../rows/row-window.ts";
import { Column } from "./column.ts";
import { FATE_NUMBERS, NO_FATE } from "./fate.ts";
import { type Outcome, Reading } from "./reading.ts";

// A position is a number of rows: 0 is the start, and n is just after the nth row.

export interface Counts {
  states: Record<string, number>;
  transitions: Record<string, number>;
}

/** One machine through one run. */
export class Track {
  readonly chart: Chart;
  readonly states: Map<string, ChartState>;
  readonly transitions: Map<string, ChartTransition>;
  /** Its sources or input depend on the rows, so each render reads the earlier rows in its own way. */
  moving = false;
  /** The positions at which a render mounted it. */
  readonly mountedAt = new Set<number>();
  /** The first position without a state, and why. */
  stop: { position: number; failure: FoldError } | null = null;

  readonly configurations: Configuration[] = [];
  /** By position, the place in `configurations`; -1 past a failure. */
  readonly places = new Column(Int32Array);
  /** By row. */
  readonly fates = new Column(Uint8Array);

  private lastMounted = -1;
  private readonly rendered = new Map<number, { declaration: Declaration; cursor?: Cursor; outcome: Outcome }>();
  private readonly scratch = new Reading();
  private readonly numbers = new Map<string, number>();
  private readonly tally = new Map<Step, number>();

  constructor(
    /** As last mounted. It stands wherever the machine isn't mounted. */
    public declaration: Declaration,
    private readonly scope: RowScope,
    /** Why Smithers would not mount it. It then has no states. */
    readonly refusal: LintFinding | undefined,
    /** The last declaration over all the rows. */
    readonly whole: Reading = new Reading(),
  ) {
    this.chart = chartOf(declaration.machine);
    this.states = new Map(this.chart.states.map((state) => [state.id, state]));
    this.transitions = new Map(this.chart.transitions.map((transition) => [transition.id, transition]));
  }

  get id(): string {
    return this.declaration.id;
  }

  seqAt(position: number): number {
    return position === 0 ? -1 : this.scope.log.rows[position - 1].seq;
  }

  /** Notes a render of a moving machine, and gives its reading of the rows up to there. */
  noteRender(position: number, declaration: Declaration): Reading {
    if (position >= this.lastMounted) this.declaration = declaration;
    this.lastMounted = Math.max(this.lastMounted, position);
    const seq = this.seqAt(position);
    const reading = this.scratch.sync(new RowWindow(this.scope, seq), declaration);
    this.rendered.set(position, { declaration, cursor: reading.cursorAt(seq), outcome: reading.outcomeAt(seq) });
    return reading;
  }

  forgetRenders(): void {
    this.rendered.clear();
  }

  readingAt(position: number): Reading {
    const declaration = this.rendered.get(position)?.declaration;
    return declaration ? this.scratch.sync(new RowWindow(this.scope, this.seqAt(position)), declaration) : this.whole;
  }

  cursorAt(position: number): Cursor | undefined {
    if (this.refusal || (this.stop && position >= this.stop.position)) return undefined;
    const rendered = this.rendered.get(position);
    return rendered ? rendered.cursor : this.whole.cursorAt(this.seqAt(position));
  }

  /** Visits each position from `from` to `to` that has a state, until `visit` returns true. Gives that position. */
  scan(from: number, to: number, visit: (position: number, cursor: Cursor) => unknown): number | undefined {
    const last = Math.min(to, this.refusal ? -1 : (this.stop?.position ?? this.places.length) - 1);
    const walk = this.rendered.size === 0 && from <= last ? this.whole.fold.walker(this.seqAt(from)) : undefined;
    for (let position = from; position <= last; position++) {
      const cursor = walk ? walk(this.seqAt(position)) : this.cursorAt(position);
      if (cursor && visit(position, cursor) === true) return position;
    }
    return undefined;
  }

  outcomeAt(position: number): Outcome {
    return this.rendered.get(position)?.outcome ?? this.whole.outcomeAt(this.seqAt(position));
  }

  configurationAt(position: number): Configuration | undefined {
    return this.configurations[this.places.cells[position]];
  }

  /** The failure to report: where the states stop, or a start that XState let fail. */
  get failure(): { seq: number; error: FoldError } | null {
    if (this.stop) return { seq: this.seqAt(this.stop.position), error: this.stop.failure };
    const error = this.refusal ? null : this.whole.failure;
    return error?.seq === -1 ? { seq: -1, error } : null;
  }

  /** Extends the columns to the last row. A moving machine's past may have changed, so its columns start again. */
  index(): void {
    if (this.moving) {
      this.places.length = this.fates.length = 0;
      this.stop = null;
      this.tally.clear();
    }
    for (let position = this.places.length; position <= this.scope.log.rows.length; position++) {
      const outcome = this.refusal || this.stop ? undefined : this.outcomeAt(position);
      if (outcome?.failure) this.stop = { position, failure: outcome.failure };
      if (position > 0) this.fates.push(outcome?.fate ? FATE_NUMBERS[outcome.fate] : NO_FATE);
      this.places.push(outcome?.configuration ? this.numberOf(outcome.configuration) : -1);
      for (const step of outcome?.steps ?? []) this.tally.set(step, (this.tally.get(step) ?? 0) + 1);
    }
  }

  counts(): Counts {
    const counts: Counts = { states: Object.create(null), transitions: Object.create(null) };
    for (const [{ entered, taken }, times] of this.tally) {
      for (const id of entered) counts.states[id] = (counts.states[id] ?? 0) + times;
      for (const id of taken) counts.transitions[id] = (counts.transitions[id] ?? 0) + times;
    }
    return counts;
  }

  /** The nearest position from `from` on, in that direction, that passes `test`. */
  find(from: number, direction: 1 | -1, test: (position: number) => boolean): number | undefined {
    const end = this.refusal ? 0 : (this.stop?.position ?? this.places.length);
    const start = direction === -1 ? Math.min(from, end - 1) : from;
    for (let position = start; position >= 0 && position < end; position += direction) {
      if (test(position)) return position;
    }
    return undefined;
  }

  /** Whether the row at that position entered the state, or took the transition. */
  touches(position: number, id: string): boolean {
    if (position > 0 && this.fates.cells[position - 1] > FATE_NUMBERS.updated) return false;
    return this.outcomeAt(position).steps.some(({ entered, taken }) => entered.includes(id) || taken.includes(id));
  }

  private numberOf(configuration: Configuration): number {
    let number = this.numbers.get(configuration.key);
    if (number === undefined) {
      number = this.configurations.push(configuration) - 1;
      this.numbers.set(configuration.key, number);
    }
    return number;
  }
}
