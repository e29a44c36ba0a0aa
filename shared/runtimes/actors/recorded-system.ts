import { chartOf } from "../../machine/chart-of.ts";
import type {
  MachineNote,
  Note,
  Recording,
  RowRecord,
  StartNote,
  StateChange,
  StateNote,
  TimerNote,
} from "../../machine/recording.ts";
import { recordOf } from "../../machine/recording.ts";
import type { SystemView } from "../../replay/actor-system.ts";
import { FATE_NUMBERS } from "../../replay/fate.ts";
import type { Replay } from "../../replay/replay.ts";
import type { SignalRow } from "../../runs/row.ts";
import { Column } from "../../values/column.ts";
import { addToGroup, remembered } from "../../values/groups.ts";
import { revive } from "../../values/kept.ts";
import { joinedChart } from "./joined-chart.ts";
import { RecordedActor } from "./recorded-actor.ts";
import { RecordedChart } from "./recorded-chart.ts";
import { RecordedTimeline, type TimelineSetting } from "./recorded-timeline.ts";
import { guessAboutSender } from "./sender-guess.ts";
import { SystemReplays } from "./system-replays.ts";
import { addNoteToReplayed, addRow, addTrial, notReplayable, type StepTrouble } from "./what-if-steps.ts";

function changesByActor(notes: Note[]): Map<string, StateChange[]> {
  const changes = new Map<string, StateChange[]>();
  for (const note of notes) if (note.kind === "state") addToGroup(changes, note.actor, note.state);
  return changes;
}

/** A recording, read: its actors, and what each row did to them. */
export class RecordedSystem {
  /** In the order of their starts. */
  readonly actors: RecordedActor[] = [];
  readonly gaps: SystemView["gaps"] = [];
  readonly replays: SystemReplays;
  /** By row. An actor is given by its number, or -1. */
  readonly receivers = new Column(Int32Array);
  readonly senders = new Column(Int32Array);
  readonly fates = new Column(Uint8Array);

  private readonly byAddress = new Map<string | undefined, RecordedActor>();
  private readonly machineNotes = new Map<string | undefined, MachineNote>();
  private readonly charts = new Map<unknown, RecordedChart>();
  private readonly closingChanges = new WeakMap<Note[], Map<string, StateChange[]>>();
  private readonly setting: TimelineSetting;
  private parsed: { text: string | undefined; recording: Recording } | undefined;
  private isOpen = false;

  constructor(readonly replay: Replay) {
    this.replays = new SystemReplays(replay);
    this.setting = {
      log: replay.scope.log,
      replayOf: (actor) => this.replays.of(actor),
      changesSinceLastRow: (actor) => this.changesSinceLastRow(actor),
    };
  }

  get recording(): Recording {
    const text = this.replay.record.recording;
    if (!this.parsed || this.parsed.text !== text) {
      this.parsed = { text, recording: text === undefined ? { opening: [], closing: [] } : JSON.parse(text) };
    }
    return this.parsed.recording;
  }

  /** The notes since the last row. They say nothing of an earlier one, so there are none until all rows are in. */
  get closing(): Note[] {
    const { rows, record } = this.replay;
    return rows.length === record.run.rows ? this.recording.closing : [];
  }

  catchUp(): void {
    const { rows } = this.replay;
    if (!this.isOpen) this.takeNotes(this.recording.opening, 0);
    this.isOpen = true;
    while (this.fates.length < rows.length) this.takeRow(rows[this.fates.length] as SignalRow, this.fates.length + 1);
  }

  changesSinceLastRow({ address }: RecordedActor): StateChange[] {
    if (this.isReplayedAt(address, Number.POSITIVE_INFINITY)) return [];
    return remembered(this.closingChanges, this.closing, () => changesByActor(this.closing)).get(address) ?? [];
  }

  /** Whether a what-if takes the actor's state at that seq from today's code. */
  isReplayedAt(address: string, seq: number): boolean {
    const { replayed } = this.recording;
    return replayed !== undefined && Object.hasOwn(replayed, address) && seq >= replayed[address];
  }

  /** Of the row that brought the actor's entry with that index; -1 for its start. */
  seqOf({ entries }: RecordedActor, index: number): number {
    return index === 0 ? -1 : this.replay.seqAt(entries[index].position);
  }

  timelineOf({ address }: RecordedActor): RecordedTimeline | undefined {
    return this.replay.timelines.get(address) as RecordedTimeline | undefined;
  }

  actorAt(address: string): RecordedActor | undefined {
    return this.byAddress.get(address);
  }

  /** With one that lies past the last row. */
  allGaps(): SystemView["gaps"] {
    const position = this.fates.length + 1;
    return [
      ...this.gaps,
      ...this.closing.flatMap((note) => (note.kind === "gap" ? [{ position, rows: note.rows }] : [])),
    ];
  }

  private takeRow(row: SignalRow, position: number): void {
    const record = recordOf(row);
    this.takeNotes(record.before, position, row.seq - 1);
    const actor = this.byAddress.get(row.actor);
    if (record.timer !== undefined) this.byAddress.get(row.sender)?.timers.delete(record.timer);
    if (actor && this.isReplayedAt(actor.address, row.seq)) this.replayRow(actor, position, record);
    else if (actor) actor.add(position, record.state ?? {}, row.signalName, record.microsteps);
    const step = actor?.entries[actor.indexOfRow(position)]?.step;
    const stop = actor && this.timelineOf(actor)?.stop;
    this.fates.push(FATE_NUMBERS[step?.fate ?? (stop?.position === position ? "failed" : "late")]);
    this.receivers.push(actor?.number ?? -1);
    this.senders.push(this.byAddress.get(row.sender)?.number ?? -1);
    this.takeNotes(record.during, position);
  }

  private replayRow(actor: RecordedActor, position: number, record: RowRecord): void {
    if (this.timelineOf(actor)?.stop || actor.last.configuration.status !== "active") return;
    const seq = this.replay.seqAt(position);
    const replay = this.replays.of(actor);
    const trouble: StepTrouble = replay
      ? addRow(replay, position, seq, record.state)
      : { failure: notReplayable(actor.address, seq, this.replays.sayNoCode(actor)) };
    if (!actor.firstGuess)
      trouble.guess ??= guessAboutSender(actor, position, this.replay.rows[position - 1] as SignalRow);
    this.noteTrouble(actor, position, trouble);
  }

  private replayStart(actor: RecordedActor, position: number): void {
    const seq = this.replay.seqAt(position);
    const replay = this.replays.of(actor);
    const input = actor.parent ? revive(actor.start.input) : this.replay.scope.input;
    const trouble: StepTrouble = replay
      ? addTrial(replay, replay.tryStart(input), position, seq)
      : { failure: notReplayable(actor.address, seq, this.replays.sayNoCode(actor)) };
    this.noteTrouble(actor, position, trouble);
  }

  private noteTrouble(actor: RecordedActor, position: number, { failure, guess }: StepTrouble): void {
    const timeline = this.timelineOf(actor);
    if (timeline && failure) timeline.stop = { position, failure };
    if (guess) actor.firstGuess ??= { position, guess };
  }

  /** They came after the row `seq` was begun, and before the next. */
  private takeNotes(notes: Note[] | undefined, position: number, seq = this.replay.seqAt(position)): void {
    for (const note of notes ?? []) {
      if (note.kind === "machine") this.machineNotes.set(note.hash, note);
      else if (note.kind === "gap") this.gaps.push({ position, rows: note.rows });
      else if (note.kind === "start") this.start(note, position);
      else this.takeActorNote(note, position, seq);
    }
  }

  private takeActorNote(note: StateNote | TimerNote, position: number, seq: number): void {
    const actor = this.byAddress.get(note.actor);
    if (!actor) return;
    if (note.kind === "state" && note.machine) this.changeMachine(actor, this.machineNotes.get(note.machine));
    if (this.isReplayedAt(note.actor, seq)) {
      if (note.kind === "state") this.noteTrouble(actor, position, addNoteToReplayed(actor, position, note));
    } else if (note.kind === "state") actor.addNote(position, note);
    else if (note.set) actor.timers.set(note.id, note.set);
    else actor.timers.delete(note.id);
  }

  /** A run may be continued under edited code. An actor that a what-if replays has today's chart already. */
  private changeMachine(actor: RecordedActor, note: MachineNote | undefined): void {
    const { chart } = actor.chart;
    if (!note || !chart || note.chart === chart || this.isReplayedAt(actor.address, Number.POSITIVE_INFINITY)) return;
    actor.chart.use(joinedChart(chart, note.chart));
    this.replay.timelines.set(actor.address, new RecordedTimeline(actor, this.setting));
  }

  private start(note: StartNote, position: number): void {
    const known = this.byAddress.get(note.actor);
    if (known) {
      known.add(position, note.state);
      return;
    }
    const machineNote = this.machineNotes.get(note.machine);
    const parent = this.byAddress.get(note.parent ?? undefined);
    const actor = new RecordedActor(note, this.actors.length, parent, this.chartFor(note, machineNote), machineNote);
    if (note.restored) actor.restoredAt = 0;
    this.actors.push(actor);
    this.byAddress.set(actor.address, actor);
    parent?.children.push(actor);
    if (machineNote) this.replay.timelines.set(actor.address, new RecordedTimeline(actor, this.setting));

    if (this.isReplayedAt(actor.address, -1)) this.replayStart(actor, position);
    if (actor.entries.length === 0) actor.add(position, note.state, "", note.microsteps);
  }

  /** An actor that a what-if replays may reach states that only today's chart has. */
  private chartFor({ actor }: StartNote, note: MachineNote | undefined): RecordedChart {
    const isReplayed = note && this.isReplayedAt(actor, Number.POSITIVE_INFINITY);
    const [todays] = isReplayed ? this.replays.machinesOf(note) : [];
    const chart = todays ? chartOf(todays) : (note?.chart ?? null);
    return remembered(this.charts, chart, () => new RecordedChart(chart));
  }
}
