import type { AnyStateMachine } from "xstate";
import type { FoldError } from "../fold/fold-error.ts";
import type { LintFinding } from "../lint/finding.ts";
import type { Chart, ChartState, ChartTransition } from "../machine/chart.ts";
import type { MachineEvent } from "../machine/event.ts";
import type { Configuration, Cursor } from "../machine/xstate/configuration.ts";
import type { RowLog } from "../runs/row-log.ts";
import { remembered } from "../values/groups.ts";
import { FATE_NUMBERS } from "./fate.ts";
import type { Outcome } from "./fold-result.ts";
import type { Rehearsal } from "./rehearsal.ts";
import { type Counts, countsUpTo, type StepVisits } from "./visits.ts";

/** The first and the last of some consecutive positions. */
export type PositionRange = [from: number, to: number];

/** A machine's state and fate at every position. */
export interface TimelineColumns {
  /** Each distinct configuration. */
  configurations: Configuration[];
  /** By position, an index into `configurations`; -1 where there is no state. */
  configurationNumbers: Int32Array;
  /** By row, an index into `FATES`. */
  fates: Uint8Array;
}

export interface DroppedEvent {
  seq: number;
  event: MachineEvent;
}

export type ChartIndex = Pick<MachineTimeline, "states" | "transitions">;

const indexesByChart = new WeakMap<Chart, ChartIndex>();

export function indexOfChart(chart: Chart): ChartIndex {
  return remembered(indexesByChart, chart, () => ({
    states: new Map(chart.states.map((state) => [state.id, state])),
    transitions: new Map(chart.transitions.map((transition) => [transition.id, transition])),
  }));
}

/** One machine through one run. Its states are folded from the rows, or were recorded. */
export abstract class MachineTimeline {
  readonly states: Map<string, ChartState>;
  readonly transitions: Map<string, ChartTransition>;
  /** Where a workflow's renders mount it, in ascending order. */
  readonly mounts: PositionRange[] = [];
  /** The first position without a state, and why. */
  stop: { position: number; failure: FoldError } | null = null;

  constructor(
    readonly id: string,
    readonly chart: Chart,
    protected readonly log: RowLog,
    /** Why the engine would not mount it. It then has no states. */
    readonly refusal?: LintFinding,
  ) {
    const index = indexOfChart(chart);
    this.states = index.states;
    this.transitions = index.transitions;
  }

  /** Today's code, where it could be loaded. */
  abstract readonly machine: AnyStateMachine | undefined;

  /** Whether the same code, input and rows always give it the same states. */
  abstract readonly followsFromRows: boolean;

  /** The last position before a failure, or the run's end. */
  abstract readonly lastPosition: number;

  get failure(): { seq: number; error: FoldError } | null {
    return this.stop && { seq: this.seqAt(this.stop.position), error: this.stop.failure };
  }

  seqAt(position: number): number {
    return this.log.seqAt(position);
  }

  abstract configurationAt(position: number): Configuration | undefined;

  abstract cursorAt(position: number): Cursor | undefined;

  /** The same, only to be looked at. Its values may be copies, which are cheaper where the machine mutates. */
  viewAt(position: number): Cursor | undefined {
    return this.cursorAt(position);
  }

  /** Like `cursorAt`, and quicker, for ascending positions from `from` on. A cursor is good until the next call. */
  walker(_from: number): (position: number) => Cursor | undefined {
    return (position) => this.cursorAt(position);
  }

  /** The state that the row at that position met, only to be looked at. */
  abstract cursorBefore(position: number): Cursor | undefined;

  /** The state at the last position, with whatever has happened since the last row. */
  lastCursor(): Cursor | undefined {
    return this.cursorAt(this.lastPosition);
  }

  abstract outcomeAt(position: number): Outcome;

  /** An index into `FATES`, for the row at that position. */
  abstract fateAt(position: number): number;

  abstract eventsAt(position: number): MachineEvent[];

  /** The events that were blocked or ignored, the latest first. */
  abstract dropped(): Iterable<DroppedEvent>;

  /** Today's code, in the state that the row at that position met, only to be looked at. */
  abstract rehearsalBefore(position: number): Rehearsal | undefined;

  abstract rehearsalAfter(position: number): Rehearsal | undefined;

  /** The next position at which its state may differ. It can lie past the run's end. */
  abstract nextChangeAfter(position: number): number;

  /**
   * Visits the positions from `from` to `to` that have a state, until `visit` returns true, and gives that position.
   * It may leave out rows that went to another actor.
   */
  abstract scan(from: number, to: number, visit: (position: number, cursor: Cursor) => unknown): number | undefined;

  /** They may be views of the timeline's own memory. */
  abstract columns(): TimelineColumns;

  /** Their positions may be the timeline's own memory. */
  abstract visits(): StepVisits[];

  counts(): Counts {
    return countsUpTo(this.visits());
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
    const fate = position > 0 ? this.fateAt(position) : FATE_NUMBERS.moved;
    // An actor starts in another actor's row.
    if (fate > FATE_NUMBERS.updated && this.configurationAt(position - 1)) return false;
    return this.outcomeAt(position).steps.some(({ entered, taken }) => entered.includes(id) || taken.includes(id));
  }
}
