import type { AnyStateMachine } from "xstate";
import type { Chart } from "../../machine/chart.ts";
import { chartOf } from "../../machine/chart-of.ts";
import type { MachineNote } from "../../machine/recording.ts";
import type { LoadedFile } from "../../replay/loaded-file.ts";

/** Below this, a machine without an id of its own is taken to be another one. */
const LEAST_LIKENESS = 0.5;
const NO_ID = "(machine)";

function partsOf({ states, transitions }: Chart): Set<string> {
  return new Set([...states, ...transitions].map(({ id }) => id));
}

/** The share of states and transitions that both charts have, from 0 to 1. */
function likeness(a: Chart, b: Chart): number {
  const [left, right] = [partsOf(a), partsOf(b)];
  const shared = [...left].filter((id) => right.has(id)).length;
  return shared / Math.max(left.size, right.size);
}

/**
 * The machines of today's code that a recorded one may be, among all that the file's import builds. Several come
 * where one config was given different implementations, the latest first.
 */
export function todaysMachines(file: LoadedFile | undefined, { id, chart }: MachineNote): AnyStateMachine[] {
  const namesakes = file?.host.built.filter((machine) => machine.id === id) ?? [];
  const scores = namesakes.map((machine) => likeness(chartOf(machine), chart));
  const best = Math.max(...scores);
  if (id === NO_ID && best < LEAST_LIKENESS) return [];
  return namesakes.filter((_, index) => scores[index] === best).reverse();
}
