import type { ChartAction, ChartTransition } from "../../machine/chart.ts";
import { chartOf } from "../../machine/chart-of.ts";
import type { Difference } from "../../values/differences.ts";
import { deepEqual } from "../../values/equal.ts";
import type { ActorReplay, Trial } from "./actor-replay.ts";
import { CHANGED_IN_PLACE, COMPARED_IDENTITY, CRASHED_OUTSIDE, type Excuse, usedProvided } from "./excuses.ts";
import { identityEffectOf } from "./identity.ts";
import { missingInputOf } from "./missing-input.ts";
import { hasEffectsOutside, recordedActions } from "./step-actions.ts";

/** A trial that ended otherwise than the actor's entry with that index. */
export interface Mismatch {
  replay: ActorReplay;
  trial: Trial;
  index: number;
  differences: Difference[];
  isSameState: boolean;
}

/** The chart itself no longer leads where the actor went, whatever the step read. */
function isChartEdited({ replay, trial, index }: Mismatch): boolean {
  const entry = replay.actor.entries[index];
  const { before, after, step } = trial;
  const { status, value } = entry.configuration;
  const mayVary = before ? replay.making?.unknowns.length : replay.making || replay.importGuesses.length > 0;
  if (mayVary || !after || status === "error" || deepEqual(after.configuration.value, value)) return false;
  const taken = entry.step?.taken ?? [];
  if (deepEqual(step?.taken, taken)) return true;
  const wayOf = ({ source, event, targets }: ChartTransition): string => JSON.stringify([source, event, targets]);
  const todays = new Set(chartOf(replay.machine).transitions.map(wayOf));
  const recorded = replay.actor.chart.chart?.transitions ?? [];
  return recorded.some((transition) => taken.includes(transition.id) && !todays.has(wayOf(transition)));
}

/** The differences that remain, whether or not equal objects were the same one. Undefined where nothing hangs on that. */
export function apartFromIdentity({ trial, differences, isSameState }: Mismatch): Difference[] | undefined {
  const { before, event } = trial;
  const effect = before && identityEffectOf({ before, event });
  if (effect?.takesOtherWay) return [];
  return effect && isSameState ? differences.filter(({ path }) => !effect.fields.includes(String(path[0]))) : undefined;
}

/** One of XState's own actions in the recorded step, which the app gave with `provide()`. */
function providedActionIn({ replay, index }: Mismatch): ChartAction | undefined {
  const { states, transitions } = chartOf(replay.machine);
  const todays = [
    ...transitions.flatMap(({ actions }) => actions),
    ...states.flatMap((state) => [...state.entry, ...state.exit]),
  ];
  const providedNames = replay.actor.machineNote?.provided?.actions ?? [];
  const isProvided = ({ label, builtin }: ChartAction): boolean =>
    builtin !== null &&
    (providedNames.includes(label) || todays.some((each) => each.label === label && !each.implemented));
  return recordedActions(replay.actor, index).find(isProvided);
}

export function excuseOf(mismatch: Mismatch): Excuse | undefined {
  const { replay, trial, index, isSameState } = mismatch;
  const entry = replay.actor.entries[index];
  if (isChartEdited(mismatch)) return undefined;
  const missing = missingInputOf(replay, trial);
  if (missing) return missing;
  if (entry.configuration.status === "error" && !trial.error && hasEffectsOutside(replay, trial))
    return CRASHED_OUTSIDE;
  if (entry.isChangedInPlace && isSameState) return CHANGED_IN_PLACE;
  if (apartFromIdentity(mismatch)?.length === 0) return COMPARED_IDENTITY;
  const provided = providedActionIn(mismatch);
  return provided && usedProvided(provided.label);
}
