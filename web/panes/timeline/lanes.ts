import type { ChartState } from "../../../shared/machine/chart.ts";
import type { MachineView } from "../../../shared/queries/views/run-view.ts";
import { countUpTo } from "../../../shared/values/sorted.ts";

/** What it takes to draw a machine's lanes. */
export interface LaneMachine
  extends Pick<MachineView, "id" | "chart" | "configurations" | "configurationNumbers" | "mounts"> {
  /** For one that takes few of the run's rows: the positions, in order, at which its state may change. */
  turns?: number[];
}

/** One region of a machine over time. */
export interface Lane {
  name: string;
  /** The states that it is ever in, as far down as the next parallel state. */
  states: { id: string; label: string; key: string; colour: number }[];
  /** By the machine's configuration, an index into `states`; -1 where the region is not active. */
  stateOf: number[];
}

const MOST_LANES = 24;

/** The positions from `first` to `last` at which the lane enters a state. Undefined where they are more than `most`. */
export function entriesOf(
  { configurationNumbers: numbers, turns }: LaneMachine,
  { stateOf }: Lane,
  [first, last]: [number, number],
  most: number,
): number[] | undefined {
  const entries = [first];
  const [from, to] = turns ? [countUpTo(turns, first), countUpTo(turns, last)] : [first + 1, last + 1];
  for (let index = from; index < to; index++) {
    const position = turns ? turns[index] : index;
    if (numbers[position] === numbers[position - 1]) continue;
    if ((stateOf[numbers[position]] ?? -1) !== (stateOf[numbers[position - 1]] ?? -1)) entries.push(position);
    if (entries.length > most) return undefined;
  }
  return entries;
}

/** A lane for the machine, and one for each region of a parallel state that the run entered. Past a limit, an empty one counts the rest. */
export function lanesOf({ id, chart, configurations }: LaneMachine): Lane[] {
  const byId = new Map(chart.states.map((state) => [state.id, state]));
  const order = new Map(chart.states.map((state, index) => [state.id, index]));
  const actives = configurations.map(({ active }) => new Set(active));
  const isRegion = ({ parent, type }: ChartState): boolean =>
    parent === null ? type !== "parallel" : type === "compound" && byId.get(parent)?.type === "parallel";

  /** The deepest active state in a state, stopping at a parallel one. */
  function innermost(state: ChartState, active: Set<string>): ChartState {
    const child = state.type === "parallel" ? undefined : state.children.find((each) => active.has(each));
    return child === undefined ? state : innermost(byId.get(child) as ChartState, active);
  }

  function laneOf(region: ChartState): Lane {
    const states: Lane["states"] = [];
    const stateOf = actives.map((active) => {
      if (!active.has(region.id)) return -1;
      const state = innermost(region, active);
      const known = states.findIndex((each) => each.id === state.id);
      if (known >= 0) return known;
      const label = state.path.slice(region.path.length).join(".") || state.key;
      states.push({ id: state.id, label, key: state.key, colour: order.get(state.id) ?? 0 });
      return states.length - 1;
    });
    return { name: region.parent === null ? id : region.key, states, stateOf };
  }

  const entered = chart.states.filter((state) => isRegion(state) && actives.some((active) => active.has(state.id)));
  const lanes = entered.slice(0, MOST_LANES).map(laneOf);
  const rest = entered.length - lanes.length;
  return rest > 0 ? [...lanes, { name: `and ${rest} more`, states: [], stateOf: actives.map(() => -1) }] : lanes;
}
