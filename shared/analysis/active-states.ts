import type { Chart, ChartState, ChartTransition } from "../chart/chart.ts";
import type { Configuration } from "../fold/configuration.ts";
import type { Track } from "../replay/track.ts";
import { listOf, type Sentence, stateLink } from "./sentence.ts";

export function statesOf(track: Track, ids: readonly string[]): ChartState[] {
  return ids.map((id) => track.states.get(id)).filter((state) => state !== undefined);
}

/** Those of the states that have no children. */
export function leavesOf(track: Track, ids: readonly string[]): ChartState[] {
  return statesOf(track, ids).filter((state) => state.children.length === 0);
}

export function sayLeaves(track: Track, { active }: Configuration): Sentence {
  const leaves = leavesOf(track, active);
  return leaves.length > 0 ? listOf(leaves.map(stateLink)) : ["no state"];
}

/** A short name that is still unmistakable: the last two keys of the path. */
export function shortName({ path, key }: ChartState): string {
  return path.slice(-2).join(".") || key;
}

export function matchesDescriptor(descriptor: string, type: string): boolean {
  if (descriptor === type || descriptor === "*") return true;
  return descriptor.endsWith(".*") && `${type}.`.startsWith(descriptor.slice(0, -1));
}

/** The transitions of the active states that something from outside can set off. */
export function openTransitions(chart: Chart, { active, status }: Configuration): ChartTransition[] {
  if (status !== "active") return [];
  const sources = new Set(active);
  return chart.transitions.filter(({ source, kind }) => sources.has(source) && kind !== "always" && kind !== "done");
}

/** Whether the machine as a whole can finish. */
export function canFinish(track: Track, state: ChartState = track.chart.states[0]): boolean {
  const children = statesOf(track, state.children).filter(({ type }) => type !== "history");
  if (state.type === "parallel") return children.every((child) => canFinish(track, child));
  return state.type === "final" || children.some(({ type }) => type === "final");
}
