import type { AnyActor, AnyEventObject } from "xstate";
import type { LogicKind, StateNote } from "../../../machine/recording.ts";
import type { StateTracker } from "./state-tracker.ts";
import type { StepTrace } from "./step-trace.ts";
import type { Timer, Timers } from "./timers.ts";

/** An event that has been sent, and not yet taken. */
export interface Delivery {
  event: AnyEventObject;
  sender: WatchedActor | undefined;
  cause: number | undefined;
  timer: Timer | undefined;
}

/** What the recorder knows of one live actor. */
export interface WatchedActor {
  ref: AnyActor;
  state: StateTracker;
  timers: Timers;
  /** Set once it has started. */
  logic?: LogicKind;
  /** The seq of the row in which it started; -1 for the run's start. */
  startedIn?: number;
  /** The seq of the last row that says anything of it. A later note can't go on an earlier row. */
  lastSeq: number;
  inbox: Delivery[];
  /** Of a machine's step that is under way. Its start is under way from its construction. */
  trace?: StepTrace;
  /** Completes the note of a start that is under way. */
  finishStart?: () => void;
  lastNote?: StateNote;
}

/** Removes the event's delivery, and those before it, which a stop has discarded. */
export function takeDelivery({ inbox }: WatchedActor, event: AnyEventObject): Delivery | undefined {
  if (inbox[0]?.event === event) return inbox.shift();
  const index = inbox.findIndex((delivery) => delivery.event === event);
  return inbox.splice(0, index + 1).at(-1);
}
