import type { AnyEventObject, AnyStateMachine } from "xstate";
import type {
  MachineNote,
  Note,
  RecordingStatus,
  RowRecord,
  StartNote,
  StateNote,
} from "../../../machine/recording.ts";
import { isInternalEvent, isRestored, parentOf, systemIdOf } from "../../../machine/xstate/actor-hooks.ts";
import { logicKindOf } from "../../../machine/xstate/logic-kind.ts";
import { type AddressOf, keep, keepPayload } from "../../../values/kept.ts";
import type { Addresses } from "./addresses.ts";
import type { RunWriter } from "./run-writer.ts";
import { StepTrace } from "./step-trace.ts";
import { takeDelivery, type WatchedActor } from "./watched-actor.ts";

/** A change in place is looked for in this many other actors, the oldest first. */
const MOST_RECHECKED = 100;

const RUN_STATUS = { active: "running", done: "finished", error: "failed", stopped: "stopped" } as const;

/** An actor's start, or its work on one event. Turns nest, as sending to an idle actor has it take the event at once. */
export interface Turn {
  actor: WatchedActor;
  /** `quiet` is the turn of an internal event, which is no row. */
  kind: "start" | "row" | "quiet";
  /** The seq of the innermost row that is under way, or -1. */
  seq: number;
  /** The cause of whatever is sent in it. */
  cause: number | undefined;
  /** One of its actions is running, so an event that is sent by hand is its own. */
  isActing: boolean;
  finish(): void;
}

export interface RunParts {
  writer: RunWriter;
  addresses: Addresses;
  addressOf: AddressOf;
  machineNote(machine: AnyStateMachine): MachineNote;
  /** The root goes on from an earlier recording, which has its start. */
  isContinued: boolean;
}

/** Makes rows and notes of the turns of one system whose root has started. */
export class RecordedRun {
  private readonly turns: Turn[] = [];
  private readonly withContext = new Set<WatchedActor>();
  private hasEnded = false;

  constructor(
    private readonly root: WatchedActor,
    private readonly parts: RunParts,
  ) {}

  get turn(): Turn | undefined {
    return this.turns.at(-1);
  }

  get status(): RecordingStatus {
    const status = RUN_STATUS[this.root.state.status] ?? "running";
    return status === "running" && this.hasEnded ? "ended" : status;
  }

  note(actor: WatchedActor, note: Note): void {
    actor.lastSeq = Math.max(actor.lastSeq, this.turn?.seq ?? -1);
    this.parts.writer.note(note, actor.lastSeq);
  }

  beginStart(actor: WatchedActor): void {
    const { ref } = actor;
    const isFirst = actor.logic === undefined;
    const cause = this.turn ? this.turn.cause : isFirst && !this.parts.isContinued ? -1 : undefined;
    actor.logic ??= logicKindOf(ref);
    actor.startedIn = cause;
    const machine = actor.logic === "machine" ? this.parts.machineNote(ref.logic) : undefined;
    if (machine) this.parts.writer.noteMachine(machine);
    const isNew = isFirst && !(actor === this.root && this.parts.isContinued);
    const note: StartNote | StateNote = isNew
      ? this.startNote(actor)
      : { kind: "state", actor: this.parts.addresses.of(ref), state: {} };
    if (isFirst && machine) note.machine = machine.hash;
    if (isFirst && isRestored(ref)) note.restored = true;
    if (!isNew) actor.state.forget();
    this.note(actor, note);
    actor.lastNote = undefined;
    actor.finishStart = () => {
      actor.finishStart = undefined;
      note.state = this.changeOf(actor) ?? {};
      if (note.kind === "start") actor.trace?.addTo(note, ref.getSnapshot());
      actor.trace = undefined;
    };
    this.push(actor, "start", cause, () => actor.finishStart?.());
  }

  private startNote({ ref, logic = "other" }: WatchedActor): StartNote {
    const { addresses, addressOf } = this.parts;
    const parent = parentOf(ref);
    const systemId = systemIdOf(ref);
    const { input } = ref.options;
    return {
      kind: "start",
      actor: addresses.of(ref),
      parent: parent ? addresses.of(parent) : null,
      id: String(ref.id),
      ...(systemId !== undefined && { systemId: String(systemId) }),
      logic,
      ...(typeof ref.src === "string" && !ref.src.startsWith("xstate.") && { src: ref.src }),
      ...(input !== undefined && { input: keep(input, addressOf) }),
      state: {},
    };
  }

  beginEvent(actor: WatchedActor, event: AnyEventObject): void {
    // Events that waited for the start are taken before `start` returns.
    actor.finishStart?.();
    const delivery = takeDelivery(actor, event);
    const type = String(event?.type);
    if (isInternalEvent(type)) {
      this.push(actor, "quiet", delivery?.cause ?? this.turn?.cause, () => this.noteState(actor));
      return;
    }
    // A promise tells its parent of its end while it is still in its own turn.
    for (const turn of this.turns) if (turn.kind === "quiet") this.noteState(turn.actor);
    const { writer, addresses, addressOf } = this.parts;
    const { sender, cause, timer } = delivery ?? {};
    if (timer) sender?.timers.taken(timer);
    const record: RowRecord = {};
    if (cause !== undefined) record.cause = cause;
    if (timer) record.timer = timer.id;
    const seq = writer.beginRow({
      actor: addresses.of(actor.ref),
      sender: sender && addresses.of(sender.ref),
      type,
      payload: keepPayload(event, addressOf),
      record,
    });
    actor.lastSeq = seq;
    actor.trace = actor.logic === "machine" ? new StepTrace(actor.ref.logic, actor.ref.getSnapshot()) : undefined;
    const finish = (): void => {
      actor.trace?.addTo(record, actor.ref.getSnapshot());
      actor.trace = undefined;
      const state = this.changeOf(actor);
      if (state) record.state = state;
      const hasOthers = this.withContext.size > (this.withContext.has(actor) ? 1 : 0);
      const isInPlace = actor.state.changedInPlace({ looksDeep: hasOthers || record.actions !== undefined });
      if (state && isInPlace) state.inPlace = true;
      if (hasOthers && isInPlace) this.recheck();
    };
    this.turns.push({ actor, kind: "row", seq, cause: seq, isActing: false, finish });
  }

  private push(actor: WatchedActor, kind: Turn["kind"], cause: number | undefined, finish: () => void): void {
    this.turns.push({ actor, kind, seq: this.turn?.seq ?? -1, cause, isActing: false, finish });
  }

  endTurn(): void {
    this.turn?.finish();
    this.turns.pop();
    this.flushIfIdle();
  }

  flushIfIdle(): void {
    if (this.turns.length === 0) this.parts.writer.flush(this.status);
  }

  /** The program is going away, perhaps in the middle of an action. */
  end(): void {
    this.hasEnded = true;
    while (this.turn) this.endTurn();
    this.recheck();
    this.flushIfIdle();
  }

  private changeOf(actor: WatchedActor): StateNote["state"] | undefined {
    const change = actor.state.change();
    if (actor.state.status === "active" && actor.state.hasContext) this.withContext.add(actor);
    else this.withContext.delete(actor);
    return change;
  }

  private noteState(actor: WatchedActor): void {
    let state = this.changeOf(actor);
    if (!state) return;
    // An observable may emit for ever without causing a row, and then only its latest value is kept.
    if (actor.logic === "observable" && actor.lastNote && this.parts.writer.withdraw(actor.lastNote)) {
      actor.state.forget();
      state = this.changeOf(actor) ?? state;
    }
    actor.lastNote = { kind: "state", actor: this.parts.addresses.of(actor.ref), state };
    this.note(actor, actor.lastNote);
  }

  /** An actor that is in a turn is left out, as the turn's end looks at it. */
  private recheck(): void {
    let room = MOST_RECHECKED;
    for (const actor of this.withContext) {
      if (room-- === 0) return;
      if (!this.turns.some((turn) => turn.actor === actor)) this.noteState(actor);
    }
  }
}
