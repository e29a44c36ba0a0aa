import type { Declaration } from "../fold/cached-fold.ts";
import type { FoldError } from "../fold/fold-error.ts";
import type { LintFinding } from "../lint/finding.ts";
import type { Chart, ChartState, ChartTransition } from "../machine/chart.ts";
import { chartOf } from "../machine/chart-of.ts";
import type { Step } from "../machine/step.ts";
import type { Configuration, Cursor } from "../machine/xstate/configuration.ts";
import { type RowScope, RowWindow } from "../runs/row-window.ts";
import { Column } from "../values/column.ts";
import { firstIndex } from "../values/sorted.ts";
import { ChangingDeclaration } from "./changing-declaration.ts";
import { FATE_NUMBERS, NO_FATE } from "./fate.ts";
import type { FoldResult, Outcome } from "./fold-result.ts";

/** How often each state was entered and each transition taken, by id. */
export interface Counts {
  states: Record<string, number>;
  transitions: Record<string, number>;
}

/** The first and the last of some consecutive positions. */
export type PositionRange = [from: number, to: number];

/** One machine through one run. */
export class MachineTimeline {
  readonly chart: Chart;
  readonly states: Map<string, ChartState>;
  readonly transitions: Map<string, ChartTransition>;
  /** Where a workflow's renders mount it, in ascending order. */
  readonly mounts: PositionRange[] = [];
  /** The first position without a state, and why. */
  stop: { position: number; failure: FoldError } | null = null;

  /** Each distinct configuration, in order of first appearance. */
  readonly configurations: Configuration[] = [];
  /** By position, an index into `configurations`; -1 past a failure. */
  readonly configurationNumbers = new Column(Int32Array);
  /** By row, an index into `FATES`. */
  readonly fates = new Column(Uint8Array);

  private changing: ChangingDeclaration | undefined;
  private readonly numbersByKey = new Map<string, number>();
  private readonly timesTaken = new Map<Step, number>();

  constructor(
    /** The latest declaration, also used at rows where the machine isn't mounted. */
    public declaration: Declaration,
    private readonly scope: RowScope,
    /** Why the engine would not mount it. It then has no states. */
    readonly refusal: LintFinding | undefined,
    /** The latest declaration over all the rows. */
    readonly result: FoldResult,
  ) {
    this.chart = chartOf(declaration.machine);
    this.states = new Map(this.chart.states.map((state) => [state.id, state]));
    this.transitions = new Map(this.chart.transitions.map((transition) => [transition.id, transition]));
  }

  get id(): string {
    return this.declaration.id;
  }

  /** Its sources or input may change with the rows, so each render folds the earlier rows in its own way. */
  get dependsOnRows(): boolean {
    return this.changing !== undefined;
  }

  /** The last position before a failure, or the run's end. */
  get lastPosition(): number {
    return (this.stop?.position ?? this.configurationNumbers.length) - 1;
  }

  /** The failure to report: where the states stop, or a start that XState let fail. */
  get failure(): { seq: number; error: FoldError } | null {
    if (this.stop) return { seq: this.seqAt(this.stop.position), error: this.stop.failure };
    const error = this.refusal ? null : this.result.failure;
    return error?.seq === -1 ? { seq: -1, error } : null;
  }

  seqAt(position: number): number {
    return this.scope.log.seqAt(position);
  }

  foldAllRows(): void {
    this.result.sync(new RowWindow(this.scope), this.declaration);
  }

  dependOnRows(): void {
    this.changing = new ChangingDeclaration(this.scope, this.result.monitor);
  }

  /** The fold of the rows up to that position, as a render there declares it. */
  declareAt(position: number, declaration: Declaration): FoldResult {
    if (!this.changing) return this.result;
    const result = this.changing.fold(position, declaration);
    this.declaration = result.declaration;
    return result;
  }

  /** Keeps what was last declared as the machine at that position, which is past all its mounts so far. */
  mountAt(position: number): void {
    const last = this.mounts.at(-1);
    if (last?.[1] === position - 1) last[1] = position;
    else this.mounts.push([position, position]);
    this.changing?.keep(position);
  }

  /** The fold of the rows up to that position, if the last mount were to hold. */
  foldAhead(position: number): FoldResult {
    return this.changing?.foldAhead(position) ?? this.result;
  }

  stayMountedTo(position: number): void {
    const last = this.mounts.at(-1) as PositionRange;
    if (last[1] === position) return;
    last[1] = position;
    this.changing?.extendTo(position);
  }

  forgetFrom(position: number): void {
    const { mounts } = this;
    mounts.length = firstIndex(mounts.length, (index) => mounts[index][0] >= position);
    const last = mounts.at(-1);
    if (last) last[1] = Math.min(last[1], position - 1);
    this.changing?.forgetFrom(position);
  }

  isMountedAt(position: number): boolean {
    const { mounts } = this;
    const next = firstIndex(mounts.length, (index) => mounts[index][1] >= position);
    return next < mounts.length && mounts[next][0] <= position;
  }

  /** The fold that gives the state at that position. */
  resultAt(position: number): FoldResult {
    return this.changing?.outcomeAt(position) ? this.changing.resultAt(position) : this.result;
  }

  cursorAt(position: number): Cursor | undefined {
    if (this.refusal || (this.stop && position >= this.stop.position)) return undefined;
    if (this.changing?.outcomeAt(position)) return this.changing.cursorAt(position);
    return this.result.cursorAt(this.seqAt(position));
  }

  outcomeAt(position: number): Outcome {
    return this.changing?.outcomeAt(position) ?? this.result.outcomeAt(this.seqAt(position));
  }

  configurationAt(position: number): Configuration | undefined {
    return this.configurations[this.configurationNumbers.cells[position]];
  }

  /** Visits each position from `from` to `to` that has a state, until `visit` returns true. Gives that position. */
  scan(from: number, to: number, visit: (position: number, cursor: Cursor) => unknown): number | undefined {
    const last = Math.min(to, this.lastPosition);
    if (this.refusal || from > last) return undefined;
    const walk = this.changing ? undefined : this.result.fold.walker(this.seqAt(from));
    for (let position = from; position <= last; position++) {
      const cursor = walk ? walk(this.seqAt(position)) : this.cursorAt(position);
      if (cursor && visit(position, cursor) === true) return position;
    }
    return undefined;
  }

  /** The nearest position from `from` on, in that direction, that passes `test`. */
  find(from: number, direction: 1 | -1, test: (position: number) => boolean): number | undefined {
    if (this.refusal) return undefined;
    const last = this.lastPosition;
    const start = direction === -1 ? Math.min(from, last) : from;
    for (let position = start; position >= 0 && position <= last; position += direction) {
      if (test(position)) return position;
    }
    return undefined;
  }

  /** Whether the row at that position entered the state, or took the transition. */
  touches(position: number, id: string): boolean {
    const hadNoEffect = position > 0 && this.fates.cells[position - 1] > FATE_NUMBERS.updated;
    if (hadNoEffect) return false;
    return this.outcomeAt(position).steps.some(({ entered, taken }) => entered.includes(id) || taken.includes(id));
  }

  /** Extends the columns to the last row. They start again where the past may have changed with the rows. */
  index(): void {
    const { configurationNumbers, fates, timesTaken } = this;
    if (this.changing) {
      this.foldAllRows();
      configurationNumbers.length = 0;
      fates.length = 0;
      timesTaken.clear();
      this.stop = null;
    }
    for (let position = configurationNumbers.length; position <= this.scope.log.rows.length; position++) {
      const outcome = this.refusal || this.stop ? undefined : this.outcomeAt(position);
      if (outcome?.failure) this.stop = { position, failure: outcome.failure };
      if (position > 0) fates.push(outcome?.fate ? FATE_NUMBERS[outcome.fate] : NO_FATE);
      configurationNumbers.push(outcome?.configuration ? this.numberOf(outcome.configuration) : -1);
      for (const step of outcome?.steps ?? []) timesTaken.set(step, (timesTaken.get(step) ?? 0) + 1);
    }
  }

  counts(): Counts {
    const counts: Counts = { states: Object.create(null), transitions: Object.create(null) };
    for (const [{ entered, taken }, times] of this.timesTaken) {
      for (const id of entered) counts.states[id] = (counts.states[id] ?? 0) + times;
      for (const id of taken) counts.transitions[id] = (counts.transitions[id] ?? 0) + times;
    }
    return counts;
  }

  private numberOf(configuration: Configuration): number {
    let number = this.numbersByKey.get(configuration.key);
    if (number === undefined) {
      number = this.configurations.push(configuration) - 1;
      this.numbersByKey.set(configuration.key, number);
    }
    return number;
  }
}
