import type { AnyStateMachine } from "xstate";
import type { Chart } from "../../machine/chart.ts";
import type { MachineEvent } from "../../machine/event.ts";
import type { StateChange } from "../../machine/recording.ts";
import type { Configuration, Cursor } from "../../machine/xstate/configuration.ts";
import { FATE_NUMBERS, FATES, NO_FATE } from "../../replay/fate.ts";
import type { Outcome } from "../../replay/fold-result.ts";
import { type DroppedEvent, MachineTimeline, type TimelineColumns } from "../../replay/machine-timeline.ts";
import type { Rehearsal } from "../../replay/rehearsal.ts";
import type { StepVisits } from "../../replay/visits.ts";
import type { RowLog } from "../../runs/row-log.ts";
import type { ActorReplay } from "./actor-replay.ts";
import { eventOf } from "./event-of.ts";
import type { RecordedActor } from "./recorded-actor.ts";

/** What a timeline asks of its system. Both are worked out only when needed. */
export interface TimelineSetting {
  log: RowLog;
  replayOf(actor: RecordedActor): ActorReplay | undefined;
  changesSinceLastRow(actor: RecordedActor): StateChange[];
}

/** A machine actor whose states were recorded. It has none before its start, and keeps its last after its end. */
export class RecordedTimeline extends MachineTimeline {
  readonly followsFromRows = false;

  constructor(
    readonly actor: RecordedActor,
    private readonly setting: TimelineSetting,
  ) {
    super(actor.address, actor.chart.chart as Chart, setting.log);
  }

  get machine(): AnyStateMachine | undefined {
    return this.setting.replayOf(this.actor)?.machine;
  }

  get lastPosition(): number {
    return (this.stop?.position ?? this.log.rows.length + 1) - 1;
  }

  configurationAt(position: number): Configuration | undefined {
    return this.actor.entries[this.indexAt(position)]?.configuration;
  }

  cursorAt(position: number): Cursor | undefined {
    const index = this.indexAt(position);
    return index < 0 ? undefined : this.actor.cursorOf(index);
  }

  cursorBefore(position: number): Cursor | undefined {
    const index = this.actor.indexOfRow(position);
    return index < 0 ? this.cursorAt(position - 1) : this.actor.cursorOf(index - 1);
  }

  override lastCursor(): Cursor | undefined {
    return this.stop ? super.lastCursor() : this.actor.cursorAfter(this.setting.changesSinceLastRow(this.actor));
  }

  outcomeAt(position: number): Outcome {
    const { entries } = this.actor;
    // After a gap, or in a continued run, an actor's start and its first row can have one position.
    const isStart = entries[0].position === position && this.actor.indexOfRow(position) < 0;
    const step = isStart ? entries[0].step : entries[this.actor.indexOfRow(position)]?.step;
    return {
      configuration: this.configurationAt(position),
      fate: isStart ? null : (FATES[this.fateAt(position)] ?? null),
      steps: step ? [step] : [],
      failure: this.stop && position >= this.stop.position ? this.stop.failure : null,
    };
  }

  fateAt(position: number): number {
    if (this.stop && position >= this.stop.position) {
      return position === this.stop.position ? FATE_NUMBERS.failed : NO_FATE;
    }
    return FATE_NUMBERS[this.actor.entries[this.actor.indexOfRow(position)]?.step?.fate ?? "unread"];
  }

  eventsAt(position: number): MachineEvent[] {
    return this.actor.indexOfRow(position) < 0 ? [] : [eventOf(this.log.rows[position - 1])];
  }

  *dropped(): Iterable<DroppedEvent> {
    const { entries } = this.actor;
    for (let index = entries.length - 1; index > 0; index--) {
      const { step, position } = entries[index];
      if (step?.fate !== "blocked" && step?.fate !== "ignored") continue;
      yield { seq: this.seqAt(position), event: eventOf(this.log.rows[position - 1]) };
    }
  }

  /** Only where today's code takes the recorded transitions, as its guards would otherwise tell another story. */
  rehearsalBefore(position: number): Rehearsal | undefined {
    const index = this.actor.indexOfRow(position);
    const replay = index < 0 ? undefined : this.setting.replayOf(this.actor);
    return replay?.compare(index).takesSameWay ? replay.rehearsalAfter(index - 1) : undefined;
  }

  rehearsalAfter(position: number): Rehearsal | undefined {
    const index = this.indexAt(position);
    return index < 0 ? undefined : this.setting.replayOf(this.actor)?.rehearsalAfter(index);
  }

  nextChangeAfter(position: number): number {
    const next = this.actor.entries[this.actor.indexAt(position) + 1]?.position;
    return next ?? Math.max(position, this.log.rows.length) + 1;
  }

  /** The root is visited at every row, and any other actor where it changed. */
  scan(from: number, to: number, visit: (position: number, cursor: Cursor) => unknown): number | undefined {
    const after = (position: number): number => (this.actor.parent ? this.nextChangeAfter(position) : position + 1);
    const last = Math.min(to, this.lastPosition);
    for (let position = after(from - 1); position <= last; position = after(position)) {
      const cursor = this.cursorAt(position);
      if (cursor && visit(position, cursor) === true) return position;
    }
    return undefined;
  }

  columns(): TimelineColumns {
    const { entries, chart } = this.actor;
    const { length } = this.log.rows;
    const configurationNumbers = new Int32Array(length + 1).fill(-1);
    const fates = new Uint8Array(length).fill(FATE_NUMBERS.unread);
    for (const [index, { position, configuration, step }] of entries.entries()) {
      const until = entries[index + 1]?.position ?? this.lastPosition + 1;
      configurationNumbers.fill(configuration.index as number, position, until);
      if (index > 0 && step) fates[position - 1] = FATE_NUMBERS[step.fate];
    }
    return { configurations: chart.configurations, configurationNumbers, fates };
  }

  visits(): StepVisits[] {
    return this.actor.visits.all();
  }

  private indexAt(position: number): number {
    return this.stop && position >= this.stop.position ? -1 : this.actor.indexAt(position);
  }
}
