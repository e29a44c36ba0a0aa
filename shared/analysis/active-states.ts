import { type Chart, type ChartState, type ChartTransition, stateLink } from "../machine/chart.ts";
import type { Configuration } from "../machine/xstate/configuration.ts";
import type { ChartIndex, MachineTimeline } from "../replay/machine-timeline.ts";
import { listOf, type Sentence } from "../values/sentence.ts";
import { firstIndex } from "../values/sorted.ts";

export function statesOf(chart: ChartIndex, ids: readonly string[]): ChartState[] {
  return ids.map((id) => chart.states.get(id)).filter((state) => state !== undefined);
}

export function transitionsOf(timeline: MachineTimeline, ids: readonly string[]): ChartTransition[] {
  return ids.flatMap((id) => timeline.transitions.get(id) ?? []);
}

/** Those of the states that have no children. */
export function leavesOf(chart: ChartIndex, ids: readonly string[]): ChartState[] {
  return statesOf(chart, ids).filter((state) => state.children.length === 0);
}

/** Links to states, which lead to their machine whichever is on screen. */
export function sayStates(timeline: MachineTimeline, states: ChartState[]): Sentence {
  return listOf(states.map((state) => stateLink(state, timeline.id)));
}

export function sayLeaves(timeline: MachineTimeline, { active }: Configuration): Sentence {
  const leaves = leavesOf(timeline, active);
  return leaves.length > 0 ? sayStates(timeline, leaves) : ["no state"];
}

/** A short name that is still unmistakable: the last two keys of the path. */
export function shortName({ path, key }: ChartState): string {
  return path.slice(-2).join(".") || key;
}

/** The transitions of the active states that something from outside can set off. */
export function openTransitions(chart: Chart, { active, status }: Configuration): ChartTransition[] {
  if (status !== "active") return [];
  const sources = new Set(active);
  return chart.transitions.filter(({ source, kind }) => sources.has(source) && kind !== "always" && kind !== "done");
}

/** Whether the machine as a whole can finish. */
export function canFinish(timeline: MachineTimeline, state: ChartState = timeline.chart.states[0]): boolean {
  const children = statesOf(timeline, state.children).filter(({ type }) => type !== "history");
  if (state.type === "parallel") return children.every((child) => canFinish(timeline, child));
  return state.type === "final" || children.some(({ type }) => type === "final");
}

/** The seq at which a machine that has finished by `position` did so. */
export function finishedAt(timeline: MachineTimeline, position: number): number {
  return timeline.seqAt(firstIndex(position, (at) => timeline.configurationAt(at)?.status !== "active"));
}
