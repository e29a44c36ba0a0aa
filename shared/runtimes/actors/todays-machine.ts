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

/** One that is made in a function counts only where the import builds none, and where all of its chart is known. */
function namesakesIn({ host }: LoadedFile, id: string): AnyStateMachine[] {
  const built = host.built.filter((machine) => machine.id === id);
  if (built.length > 0) return built;
  return host.lifted.all().flatMap(({ machine, isPartial }) => (machine?.id === id && !isPartial ? [machine] : []));
}

/**
 * The machines of today's code that a recorded one may be, among all that the file makes. Several come
 * where one config was given different implementations, the latest first.
 */
export function todaysMachines(file: LoadedFile | undefined, { id, chart }: MachineNote): AnyStateMachine[] {
  const namesakes = file ? namesakesIn(file, id) : [];
  const scores = namesakes.map((machine) => likeness(chartOf(machine), chart));
  const best = Math.max(...scores);
  if (id === NO_ID && best < LEAST_LIKENESS) return [];
  return namesakes.filter((_, index) => scores[index] === best).reverse();
}
