// A replay runs no action that sends, so an edit that removes one leaves every state as it was recorded. The charts show it.

import type { ChartAction } from "../../machine/chart.ts";
import type { ActorReplay, Trial } from "./actor-replay.ts";
import { recordedActions, todaysActions } from "./step-actions.ts";

const SENDS_NOTHING = ["xstate.assign", "xstate.raise", "xstate.log", "xstate.cancel"];

function maySend({ builtin, code }: ChartAction): boolean {
  return !SENDS_NOTHING.includes(builtin ?? "") || code.some((text) => /\bsend\b/.test(text));
}

/** Whether the recorded step sent an event to an actor, and today's has no action that could. */
export function hasLostSend(replay: ActorReplay, index: number, trial: Trial): boolean {
  const { actor } = replay;
  const isSend = ({ builtin, label }: ChartAction): boolean =>
    builtin === "xstate.sendTo" && !actor.machineNote?.provided?.actions.includes(label);
  if (!recordedActions(actor, index).some(isSend)) return false;
  // Which actions there are may depend on what a replay can't know.
  if (replay.making || replay.importGuesses.length > 0) return false;
  return !todaysActions(replay, trial).some(maySend);
}
