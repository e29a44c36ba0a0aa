import type { Chart, ChartState } from "../../machine/chart.ts";
import { addToGroup } from "../../values/groups.ts";

function joinById<Part extends { id: string }>(earlier: Part[], later: Part[]): Part[] {
  const ids = new Set(later.map(({ id }) => id));
  return [...later, ...earlier.filter(({ id }) => !ids.has(id))];
}

/** The chart of an actor that went on under edited code: the later one, with what only the earlier one had. */
export function joinedChart(earlier: Chart, later: Chart): Chart {
  const [root] = later.states;
  if (root.id !== earlier.states[0].id) return earlier;
  const childrenOf = new Map<string | null, ChartState[]>();
  for (const state of joinById(earlier.states, later.states)) addToGroup(childrenOf, state.parent, state);

  function withDescendants(state: ChartState): ChartState[] {
    const children = childrenOf.get(state.id) ?? [];
    const type = children.length > 0 && state.children.length === 0 ? "compound" : state.type;
    return [{ ...state, type, children: children.map(({ id }) => id) }, ...children.flatMap(withDescendants)];
  }

  const states = withDescendants(root);
  const laterIds = new Set(later.states.map(({ id }) => id));
  // A handler that a surviving state has lost would pass for something that the actor still waits for.
  const ofLostStates = earlier.transitions.filter(({ source }) => !laterIds.has(source));
  return { ...later, states, transitions: [...later.transitions, ...ofLostStates] };
}
