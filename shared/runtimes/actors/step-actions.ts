import type { Chart, ChartAction } from "../../machine/chart.ts";
import { chartOf } from "../../machine/chart-of.ts";
import type { Step } from "../../machine/step.ts";
import type { Configuration } from "../../machine/xstate/configuration.ts";
import { indexOfChart } from "../../replay/machine-timeline.ts";
import { remembered } from "../../values/groups.ts";
import type { ActorReplay, Trial } from "./actor-replay.ts";
import type { RecordedActor } from "./recorded-actor.ts";

/** Rows share their steps, and a step always starts from the same configuration. */
const actionsByStep = new WeakMap<Step, ChartAction[]>();

/** Each state that was active or entered is left, but for one that is still active. A finished machine leaves them all. */
function statesLeft({ entered, to }: Step, from: Configuration | undefined): string[] {
  const visited = [...(from?.active ?? []), ...entered];
  const staying = new Set(to.status === "done" ? [] : to.active);
  return visited.filter((id) => !staying.delete(id));
}

/** The chart's actions that the step came to, in no order. A start has no `from`. */
function actionsOf(chart: Chart, step: Step, from: Configuration | undefined): ChartAction[] {
  return remembered(actionsByStep, step, () => {
    const { states, transitions } = indexOfChart(chart);
    const entered = step.entered.flatMap((id) => states.get(id) ?? []);
    return [
      ...step.taken.flatMap((id) => transitions.get(id)?.actions ?? []),
      ...entered.flatMap(({ entry, initialActions }) => [...entry, ...initialActions]),
      ...statesLeft(step, from).flatMap((id) => states.get(id)?.exit ?? []),
    ];
  });
}

/** Those of the actor's entry with that index, as the recorded chart has them. */
export function recordedActions({ chart: { chart }, entries }: RecordedActor, index: number): ChartAction[] {
  const { step } = entries[index];
  return chart && step ? actionsOf(chart, step, entries[index - 1]?.configuration) : [];
}

export function todaysActions({ machine }: ActorReplay, { before, step }: Trial): ChartAction[] {
  return step ? actionsOf(chartOf(machine), step, before?.from.configuration) : [];
}

/** Whether the action may do more than change the machine's own context. */
export function isOutside({ builtin, code }: ChartAction): boolean {
  return builtin !== "xstate.assign" || code.some((text) => /\bspawn\b/.test(text));
}

/** Whether today's step does anything that a replay leaves out: an action other than `assign`, a timer or a child's start. */
export function hasEffectsOutside(replay: ActorReplay, trial: Trial): boolean {
  const { before, step } = trial;
  if (!before || !step) return true;
  const { states, transitions } = chartOf(replay.machine);
  return (
    todaysActions(replay, trial).some(isOutside) ||
    states.some(({ id, invokes }) => invokes.length > 0 && step.entered.includes(id)) ||
    transitions.some(({ kind, source }) => kind === "after" && step.entered.includes(source))
  );
}
