// A replay runs no action that sends, so an edit that removes one leaves every state as it was recorded. The charts show it.

import type { Chart, ChartAction } from "../../machine/chart.ts";
import { chartOf } from "../../machine/chart-of.ts";
import { remembered } from "../../values/groups.ts";
import type { ActorReplay, Trial } from "./actor-replay.ts";

/** The ids of the transitions and the states that have a certain kind of action. */
interface Holders {
  taken: Set<string>;
  entered: Set<string>;
  left: Set<string>;
}

const SENDS_NOTHING = ["xstate.assign", "xstate.raise", "xstate.log", "xstate.cancel"];

const senders = new WeakMap<Chart, Holders>();
const possibleSenders = new WeakMap<Chart, Holders>();

function maySend({ builtin, code }: ChartAction): boolean {
  return !SENDS_NOTHING.includes(builtin ?? "") || code.some((text) => /\bsend\b/.test(text));
}

function holdersIn({ states, transitions }: Chart, isWanted: (action: ChartAction) => boolean): Holders {
  const idsOf = (holders: { id: string }[]): Set<string> => new Set(holders.map(({ id }) => id));
  return {
    taken: idsOf(transitions.filter(({ actions }) => actions.some(isWanted))),
    entered: idsOf(states.filter(({ entry, initialActions }) => entry.some(isWanted) || initialActions.some(isWanted))),
    left: idsOf(states.filter(({ exit }) => exit.some(isWanted))),
  };
}

/** Whether the recorded step sent an event to an actor, and today's has no action that could. */
export function hasLostSend(replay: ActorReplay, index: number, { before, step }: Trial): boolean {
  const { actor, machine } = replay;
  const recorded = actor.entries[index].step;
  const { chart } = actor.chart;
  if (!recorded || !chart || !step) return false;
  const isSend = ({ builtin, label }: ChartAction): boolean =>
    builtin === "xstate.sendTo" && !actor.machineNote?.provided?.actions.includes(label);
  const then = remembered(senders, chart, () => holdersIn(chart, isSend));
  const sent = recorded.taken.some((id) => then.taken.has(id)) || recorded.entered.some((id) => then.entered.has(id));
  // Which actions there are may depend on what a replay can't know.
  if (!sent || replay.making || replay.importGuesses.length > 0) return false;

  const todaysChart = chartOf(machine);
  const now = remembered(possibleSenders, todaysChart, () => holdersIn(todaysChart, maySend));
  const mayHaveLeft = [...(before?.from.configuration.active ?? []), ...step.entered];
  return !(
    step.taken.some((id) => now.taken.has(id)) ||
    step.entered.some((id) => now.entered.has(id)) ||
    mayHaveLeft.some((id) => now.left.has(id))
  );
}
