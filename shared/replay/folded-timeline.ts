import type { AnyStateMachine } from "xstate";
import type { Declaration } from "../fold/cached-fold.ts";
import type { FoldError } from "../fold/fold-error.ts";
import type { LintFinding } from "../lint/finding.ts";
import { chartOf } from "../machine/chart-of.ts";
import type { MachineEvent } from "../machine/event.ts";
import type { Configuration, Cursor } from "../machine/xstate/configuration.ts";
import { type RowScope, RowWindow } from "../runs/row-window.ts";
import { Column } from "../values/column.ts";
import { firstIndex } from "../values/sorted.ts";
import { ChangingDeclaration } from "./changing-declaration.ts";
import { FATE_NUMBERS, NO_FATE } from "./fate.ts";
import type { FoldResult, Outcome } from "./fold-result.ts";
import { type DroppedEvent, MachineTimeline, type PositionRange, type TimelineColumns } from "./machine-timeline.ts";
import type { Rehearsal } from "./rehearsal.ts";
import { type StepVisits, VisitLog } from "./visits.ts";

/** A machine whose states are folded from the rows by today's code. */
export class FoldedTimeline extends MachineTimeline {
  private readonly configurations: Configuration[] = [];
  private readonly configurationNumbers = new Column(Int32Array);
  private readonly fates = new Column(Uint8Array);
  private changing: ChangingDeclaration | undefined;
  private readonly numbersByKey = new Map<string, number>();
  private visitLog = new VisitLog();

  constructor(
    /** The latest declaration, also used at rows where the machine isn't mounted. */
    public declaration: Declaration,
    private readonly scope: RowScope,
    refusal: LintFinding | undefined,
    /** The latest declaration over all the rows. */
    readonly result: FoldResult,
  ) {
    super(declaration.id, chartOf(declaration.machine), scope.log, refusal);
  }

  get machine(): AnyStateMachine {
    return this.declaration.machine;
  }

  /** False where its sources or input may change with the rows, and each render folds the rows in its own way. */
  get followsFromRows(): boolean {
    return this.changing === undefined;
  }

  get lastPosition(): number {
    return (this.stop?.position ?? this.configurationNumbers.length) - 1;
  }

  /** Where the states stop, or a start that XState let fail. */
  override get failure(): { seq: number; error: FoldError } | null {
    const error = this.refusal ? null : this.result.failure;
    return super.failure ?? (error?.seq === -1 ? { seq: -1, error } : null);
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

  cursorBefore(position: number): Cursor | undefined {
    return this.resultAt(position).viewAt(this.seqAt(position) - 1);
  }

  override viewAt(position: number): Cursor | undefined {
    const isPlain = !this.changing && !this.refusal && position <= this.lastPosition;
    return isPlain ? this.result.viewAt(this.seqAt(position)) : this.cursorAt(position);
  }

  fateAt(position: number): number {
    return this.fates.cells[position - 1];
  }

  eventsAt(position: number): MachineEvent[] {
    return this.resultAt(position).eventsAt(this.seqAt(position));
  }

  *dropped(): Iterable<DroppedEvent> {
    const { events, seqs, steps } = this.resultAt(this.log.rows.length).fold;
    for (let index = steps.length - 1; index >= 0; index--) {
      const wasDropped = FATE_NUMBERS[steps[index].fate] >= FATE_NUMBERS.blocked;
      if (wasDropped && seqs[index] <= this.log.top) yield { seq: seqs[index], event: events[index] };
    }
  }

  rehearsalBefore(position: number): Rehearsal | undefined {
    return this.resultAt(position).rehearsalAt(this.seqAt(position) - 1);
  }

  rehearsalAfter(position: number): Rehearsal | undefined {
    return this.resultAt(position).rehearsalAt(this.seqAt(position));
  }

  nextChangeAfter(position: number): number {
    return position + 1;
  }

  override walker(from: number): (position: number) => Cursor | undefined {
    if (this.changing || this.refusal) return super.walker(from);
    const walk = this.result.fold.walker(this.seqAt(from));
    const last = this.lastPosition;
    return (position) => (position <= last ? walk(this.seqAt(position)) : undefined);
  }

  scan(from: number, to: number, visit: (position: number, cursor: Cursor) => unknown): number | undefined {
    const last = Math.min(to, this.lastPosition);
    if (this.refusal || from > last) return undefined;
    const walk = this.walker(from);
    for (let position = from; position <= last; position++) {
      const cursor = walk(position);
      if (cursor && visit(position, cursor) === true) return position;
    }
    return undefined;
  }

  /** Extends the columns to the last row. They start again where the past may have changed with the rows. */
  index(): void {
    const { configurationNumbers, fates } = this;
    if (this.changing) {
      this.foldAllRows();
      configurationNumbers.length = 0;
      fates.length = 0;
      this.visitLog = new VisitLog();
      this.stop = null;
    }
    for (let position = configurationNumbers.length; position <= this.scope.log.rows.length; position++) {
      const outcome = this.refusal || this.stop ? undefined : this.outcomeAt(position);
      if (outcome?.failure) this.stop = { position, failure: outcome.failure };
      if (position > 0) fates.push(outcome?.fate ? FATE_NUMBERS[outcome.fate] : NO_FATE);
      configurationNumbers.push(outcome?.configuration ? this.numberOf(outcome.configuration) : -1);
      for (const step of outcome?.steps ?? []) this.visitLog.add(step, position);
    }
  }

  columns(): TimelineColumns {
    const { configurations, configurationNumbers, fates } = this;
    return { configurations, configurationNumbers: configurationNumbers.filled(), fates: fates.filled() };
  }

  visits(): StepVisits[] {
    return this.visitLog.all();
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
