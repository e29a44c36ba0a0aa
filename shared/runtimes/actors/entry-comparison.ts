import type { Configuration, Cursor } from "../../machine/xstate/configuration.ts";
import type { Difference } from "../../values/differences.ts";
import { deepEqual } from "../../values/equal.ts";
import { messageOf } from "../../values/error.ts";
import type { ActorReplay, Trial } from "./actor-replay.ts";
import { apartFromClock, OUTPUT_KEY } from "./clock-fields.ts";
import type { Excuse } from "./excuses.ts";
import { hasLostSend } from "./lost-send.ts";
import { apartFromIdentity, excuseOf, type Mismatch } from "./mismatch.ts";
import { reconcile } from "./reconcile.ts";

/** How today's code compares with one entry of the record. */
export interface EntryComparison {
  agrees: boolean;
  takesSameWay: boolean;
  /** Where today's code ends up, if that is another state. */
  otherState?: Configuration;
  /** In context, or in a finished machine's output. */
  differences?: Difference[];
  /** What their paths lead into. */
  wholes?: { a: unknown; b: unknown };
  /** What today's code throws, or why it can't be put in the state before. */
  failure?: string;
  /** It ends in the recorded state, without the action that sent an event. */
  sendsNothing?: boolean;
  excuse?: Excuse;
}

export const AGREES: EntryComparison = { agrees: true, takesSameWay: true };

export function isUnexcused({ agrees, excuse }: EntryComparison): boolean {
  return !agrees && !excuse;
}

/** XState puts words of its own before what a guard throws. */
function isSameError(thrown: unknown, recorded: unknown): boolean {
  return messageOf(recorded).includes(messageOf(thrown));
}

function wholeOf({ context, result }: Cursor): object {
  return { ...context, [OUTPUT_KEY]: result };
}

function outputDifferences(replayed: unknown, recorded: unknown): Difference[] {
  return reconcile({ replayed: { [OUTPUT_KEY]: replayed }, recorded: { [OUTPUT_KEY]: recorded } }).differences;
}

/** The clock and random numbers excuse only the fields that depend on them. */
function beyondClock(mismatch: Mismatch): Mismatch {
  const differences = apartFromClock(mismatch);
  if (differences.length === 0) return mismatch;
  return { ...mismatch, differences, trial: { ...mismatch.trial, impurity: undefined } };
}

/** Compares a trial with the actor's entry with that index. `inContext` is where their contexts differ. */
export function compareEntry(
  replay: ActorReplay,
  index: number,
  trial: Trial,
  inContext: Difference[],
): EntryComparison {
  const { actor } = replay;
  const { after, error } = trial;
  const { configuration, step } = actor.entries[index];
  const { status, value } = configuration;
  if (error && status === "error" && isSameError(error.cause, actor.cursorOf(index).result)) {
    return { agrees: true, takesSameWay: false };
  }
  const isSameState = after?.configuration.status === status && deepEqual(after.configuration.value, value);
  const takesSameWay = isSameState && (index === 0 || deepEqual(trial.step?.taken, step?.taken));
  if (isSameState && hasLostSend(replay, index, trial)) {
    return { agrees: false, takesSameWay, sendsNothing: true, differences: inContext };
  }
  const hasOutput = isSameState && status === "done";
  const differences = hasOutput
    ? [...inContext, ...outputDifferences(after.result, actor.cursorOf(index).result)]
    : inContext;
  if (isSameState && differences.length === 0) return takesSameWay ? AGREES : { agrees: true, takesSameWay };

  const found = { replay, trial, index, differences, isSameState };
  const mismatch = takesSameWay && trial.impurity ? beyondClock(found) : found;
  const excuse = excuseOf(mismatch);
  return {
    agrees: false,
    takesSameWay,
    otherState: isSameState ? undefined : after?.configuration,
    differences: after && (excuse ? differences : (apartFromIdentity(mismatch) ?? mismatch.differences)),
    wholes: after && { a: wholeOf(actor.cursorOf(index)), b: wholeOf(after) },
    failure: error && messageOf(error.cause),
    excuse,
  };
}
