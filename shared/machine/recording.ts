import type { StateValue } from "xstate";
import type { Patch } from "../values/patch.ts";
import type { Chart } from "./chart.ts";
import type { Microstep } from "./step.ts";

// What is recorded of one root actor and its descendants. All of it is JSON. docs/recording.md describes it.

/** A value of the app in tagged JSON, with stubs for what can't be kept. */
export type Kept = unknown;

/** The root machine's id, then `/` and an actor's id for each generation. A reused id gets `#2`. */
export type Address = string;

export type ActorStatus = "active" | "done" | "error" | "stopped";

export type LogicKind = "machine" | "promise" | "callback" | "observable" | "transition" | "other";

/** How an actor's state differs from its last one. What is absent is as before. */
export interface StateChange {
  value?: StateValue;
  /** Before its first change, `active`. */
  status?: ActorStatus;
  /** The ids of the states that each history state remembers. */
  history?: Record<string, string[]>;
  /** Changes the kept context. An actor's first patch sets all of it. */
  context?: Patch;
  /** Some of that was done to an object that the context held before. */
  inPlace?: true;
  /** The output of an actor that is done, or the error of one that failed. */
  result?: Kept;
}

/** Comes once in a run, before the first actor that runs this machine. */
export interface MachineNote {
  kind: "machine";
  /** Of all the rest. */
  hash: string;
  id: string;
  chart: Chart;
  /** Where it was defined. `file` is relative to the project's root, with forward slashes. */
  source?: { file: string; line?: number };
  /** The names that `provide()` gave another implementation, where that could be seen. */
  provided?: { guards: string[]; actions: string[] };
}

export interface StartNote {
  kind: "start";
  actor: Address;
  parent: Address | null;
  /** As XState has them. */
  id: string;
  systemId?: string;
  logic: LogicKind;
  /** The name of its logic in `setup()`. */
  src?: string;
  /** The hash of its machine. */
  machine?: string;
  input?: Kept;
  /** It was started from a persisted snapshot, so it entered no state and set no timer. */
  restored?: true;
  state: StateChange;
  microsteps?: Microstep[];
  actions?: string[];
}

/** A change that no event of the actor's own brought about: its end, its start after a stop, or its state after a gap. */
export interface StateNote {
  kind: "state";
  actor: Address;
  /** The root goes on from a persisted snapshot, in a later process and with the machine of this hash. */
  restored?: true;
  machine?: string;
  state: StateChange;
}

/** An actor has set a delayed event, or one was cancelled. A timer that fires is a row. */
export interface TimerNote {
  kind: "timer";
  actor: Address;
  /** Tells it from the actor's other timers. */
  id: string;
  /** Absent where it is cancelled. */
  set?: { event: string; ms: number };
}

/** Rows were lost just before this one. The notes that follow give each actor's whole state. */
export interface GapNote {
  kind: "gap";
  rows: number;
}

export type Note = MachineNote | StartNote | StateNote | TimerNote | GapNote;

/** What became of one event. The row itself is a signal, named by the event's type, with its other fields as payload. */
export interface RowRecord {
  /** The seq of the row in which the event was sent, its timer set or its sender started; -1 for the run's start. */
  cause?: number;
  /** The id of the timer that sent it, which is one of the sender's. */
  timer?: string;
  /** Only those that took a transition. The ids are the chart's. */
  microsteps?: Microstep[];
  /** The names of the actions that ran, in order. */
  actions?: string[];
  state?: StateChange;
  /** What happened since the last row, and before this event was taken. */
  before?: Note[];
  /** What happened to the actors while it was taken, other than `state`, which comes first. */
  during?: Note[];
}

/** A row that a what-if added has none. */
export function recordOf({ record }: { record?: string }): RowRecord {
  return record === undefined ? {} : JSON.parse(record);
}

export interface RecordedEvent {
  actor: Address;
  /** Absent for an event from outside the system. */
  sender?: Address;
  type: string;
  payload: Kept;
  record: RowRecord;
}

/** The part of a recording that lies outside its rows. */
export interface Recording {
  /** Up to the end of the root's start. */
  opening: Note[];
  /** Since the last row. A further row takes these over as its `before`. */
  closing: Note[];
  /** In a what-if: for each actor whose states come from today's code, the seq from which they do. */
  replayed?: Record<Address, number>;
}

/** `ended`: the process or the page went away while the root was active. */
export type RecordingStatus = "running" | "finished" | "failed" | "stopped" | "ended";

/** What a recorder sends, in order, to wherever its rows go. `run` is an id that the recorder made. */
export type RecordingMessage =
  | { kind: "open"; run: string; at: number; label: string | null; opening: Note[] }
  | ({ kind: "row"; run: string; at: number; seq: number } & RecordedEvent)
  // `after` is the seq of the last row that was sent before it, or -1.
  | { kind: "status"; run: string; at: number; status: RecordingStatus; after?: number; closing: Note[] };
