import type { Chart } from "../../machine/chart.ts";
import { NO_EFFECT_FATES } from "../../replay/fate.ts";
import type { SignalRow } from "../../runs/row.ts";
import { code, say } from "../../values/sentence.ts";
import type { Excuse } from "./excuses.ts";
import type { RecordedActor } from "./recorded-actor.ts";
import { isOutside } from "./step-actions.ts";

const ABOUT_A_CHILD = /^xstate\.(snapshot|done\.actor|error\.actor)\./;

/** Whether others can learn what the actor does: by its actions, its children, its end or its snapshots. */
function canBeHeard({ chart, parent, children }: RecordedActor): boolean {
  const { states, transitions } = chart.chart as Chart;
  const ofStates = states.flatMap(({ entry, exit, initialActions }) => [...entry, ...exit, ...initialActions]);
  const hasActions = [...ofStates, ...transitions.flatMap(({ actions }) => actions)].some(isOutside);
  const hasChildren = children.length > 0 || states.some(({ invokes }) => invokes.length > 0);
  const isWatched = parent?.chart.chart?.transitions.some(({ event }) => ABOUT_A_CHILD.test(event)) ?? false;
  return hasActions || hasChildren || isWatched;
}

/** Another actor's recorded event answers what really happened, and not the edit. One that had no effect can't mislead. */
export function guessAboutSender(actor: RecordedActor, position: number, row: SignalRow): Excuse | undefined {
  const { sender, signalName, hypothetical } = row;
  const fate = actor.entries[actor.indexOfRow(position)]?.step?.fate;
  if (!sender || sender === actor.address || hypothetical || !fate || NO_EFFECT_FATES.includes(fate)) return undefined;
  if (!canBeHeard(actor)) return undefined;
  return {
    brief: "came from another actor",
    text: say`took ${code(signalName)} as it was recorded, though the edit might change what ${code(sender)} sends`,
  };
}
