import type { Kept, MachineNote, StartNote, StateChange, StateNote, TimerNote } from "../../machine/recording.ts";
import type { Microstep, Step } from "../../machine/step.ts";
import type { Configuration, Cursor } from "../../machine/xstate/configuration.ts";
import { VisitLog } from "../../replay/visits.ts";
import { revive } from "../../values/kept.ts";
import { applyPatch, type Patch } from "../../values/patch.ts";
import { countUpTo } from "../../values/sorted.ts";
import type { Excuse } from "./excuses.ts";
import type { RecordedChart } from "./recorded-chart.ts";

/** An actor's state after its start, after a row of its own, or after a note. */
export interface Entry {
  position: number;
  configuration: Configuration;
  history: Record<string, string[]>;
  patch: Patch;
  result: Kept;
  isChangedInPlace: boolean;
  /** A note has none. */
  step: Step | undefined;
}

export type PendingTimer = NonNullable<TimerNote["set"]>;

/** Entries between the contexts that are kept whole. */
const CHECKPOINT_EVERY = 256;
const NO_PATCH: Patch = [];
const NO_HISTORY = {};

/** All that was recorded of one actor. */
export class RecordedActor {
  readonly entries: Entry[] = [];
  /** The entries at which its configuration changed, the first among them. */
  readonly moves: Entry[] = [];
  readonly visits = new VisitLog();
  /** Those that are set after the last row, by id. */
  readonly timers = new Map<string, PendingTimer>();
  readonly children: RecordedActor[] = [];
  /** In a what-if, the first of its steps that read something which a replay lacks. */
  firstGuess: { position: number; guess: Excuse } | undefined;
  /** The entry at which it last went on from a persisted snapshot. */
  restoredAt: number | undefined;
  private readonly positions: number[] = [];
  private readonly checkpoints: Kept[] = [];
  private recent: { index: number; context: Kept } | undefined;
  private readonly revived = new WeakMap<object, unknown>();

  constructor(
    readonly start: StartNote,
    /** Its place among the system's actors. */
    readonly number: number,
    readonly parent: RecordedActor | undefined,
    readonly chart: RecordedChart,
    readonly machineNote: MachineNote | undefined,
  ) {}

  get address(): string {
    return this.start.actor;
  }

  get last(): Entry {
    return this.entries[this.entries.length - 1];
  }

  /** `event` is the type of the row's event, and empty for the start. Without it, the change is a note's. */
  add(position: number, change: StateChange, event?: string, microsteps: Microstep[] = []): void {
    const before = this.entries.at(-1);
    const entry = this.entryAfter(before, position, change);
    if (event !== undefined)
      entry.step = this.chart.stepOf(before?.configuration, event, microsteps, entry.configuration);
    if (entry.configuration.status !== "active") this.timers.clear();
    if (entry.configuration !== before?.configuration) this.moves.push(entry);
    if (entry.step) this.visits.add(entry.step, position);
    this.entries.push(entry);
    this.positions.push(position);
  }

  addNote(position: number, { state, restored }: StateNote): void {
    this.add(position, state);
    if (!restored) return;
    this.restoredAt = this.entries.length - 1;
    this.timers.clear();
  }

  /** A note is no step, and neither is a start from a persisted snapshot. */
  isReplayable(index: number): boolean {
    return this.entries[index].step !== undefined && !(index === 0 && this.start.restored);
  }

  /** The last entry up to that position, or -1 before the actor's start. */
  indexAt(position: number): number {
    return countUpTo(this.positions, position) - 1;
  }

  /** The entry of its own row at that position, or -1. */
  indexOfRow(position: number): number {
    let index = this.indexAt(position);
    while (index > 0 && this.positions[index] === position && !this.entries[index].step) index--;
    return index > 0 && this.positions[index] === position ? index : -1;
  }

  /** The context shares its unchanged parts with that of the entry that was last asked for. */
  cursorOf(index: number): Cursor {
    return this.cursorFrom(this.entries[index], this.keptContext(index), index);
  }

  /** The state after the last entry and these further changes, which are not kept. */
  cursorAfter(changes: StateChange[]): Cursor {
    const index = this.entries.length - 1;
    const entry = changes.reduce((before, change) => this.entryAfter(before, before.position, change), this.last);
    const patch = changes.flatMap(({ context }) => context ?? []);
    return this.cursorFrom(entry, applyPatch(this.keptContext(index), patch), index);
  }

  keptContext(index: number): Kept {
    const { checkpoints, recent } = this;
    const stretch = Math.min(Math.floor(index / CHECKPOINT_EVERY), checkpoints.length - 1);
    let from = { index: stretch < 0 ? -1 : stretch * CHECKPOINT_EVERY, context: checkpoints[stretch] };
    if (recent && recent.index <= index && recent.index >= from.index) from = recent;
    while (from.index < index) {
      const nextCheckpoint = (Math.floor(from.index / CHECKPOINT_EVERY) + 1) * CHECKPOINT_EVERY;
      const to = Math.min(index, nextCheckpoint);
      const patch = this.entries.slice(from.index + 1, to + 1).flatMap((entry) => entry.patch);
      from = { index: to, context: applyPatch(from.context, patch) };
      if (to === nextCheckpoint) checkpoints[to / CHECKPOINT_EVERY] = from.context;
    }
    this.recent = from;
    return from.context;
  }

  private cursorFrom({ configuration, result }: Entry, context: Kept, count: number): Cursor {
    const { revived } = this;
    return {
      configuration,
      context: revive(context, revived) as Cursor["context"],
      result: revive(result, revived),
      count,
    };
  }

  private entryAfter(before: Entry | undefined, position: number, change: StateChange): Entry {
    const known = before?.configuration;
    const { value = known?.value ?? {}, status = known?.status ?? "active" } = change;
    const isAsBefore = known !== undefined && value === known.value && status === known.status;
    return {
      position,
      configuration: isAsBefore ? known : this.chart.configurationOf(value, status),
      history: change.history ?? before?.history ?? NO_HISTORY,
      patch: change.context ?? NO_PATCH,
      result: "result" in change ? change.result : before?.result,
      isChangedInPlace: change.inPlace === true,
      step: undefined,
    };
  }
}
