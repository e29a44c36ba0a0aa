import type { Chart, ChartState, ChartTransition } from "./chart.ts";

/** The keys that lead from a machine's config to one of its parts, such as `["states", "a", "entry", 0]`. */
export type ConfigPath = (string | number)[];

const INVOKE_HANDLERS = {
  onDone: "xstate.done.actor.",
  onError: "xstate.error.actor.",
  onSnapshot: "xstate.snapshot.",
};

export function statePlace(state: ChartState): ConfigPath {
  return state.path.flatMap((key) => ["states", key]);
}

/** Where a state's config keeps its list of transitions for one of XState's event descriptors. */
export function handlerKeys(state: ChartState, event: string): ConfigPath {
  if (event === "") return ["always"];
  if (event === `xstate.done.state.${state.id}`) return ["onDone"];
  if (event.startsWith("xstate.after.") && event.endsWith(`.${state.id}`)) {
    return ["after", event.slice("xstate.after.".length, -state.id.length - 1)];
  }
  for (const [key, prefix] of Object.entries(INVOKE_HANDLERS)) {
    const index = state.invokes.findIndex(({ id }) => event === prefix + id);
    if (index >= 0) return ["invoke", index, key];
  }
  return ["on", event];
}

/** Ends in the branch's index, even where the user wrote one transition and not a list. */
export function transitionPlace(chart: Chart, { source, event, branch, targets }: ChartTransition): ConfigPath {
  const stateOf = (id: string): ChartState => chart.states.find((state) => state.id === id) as ChartState;
  // XState gathers the states' `route` settings into transitions of the root.
  if (event === "xstate.route" && targets.length === 1) return [...statePlace(stateOf(targets[0])), "route"];
  const state = stateOf(source);
  return [...statePlace(state), ...handlerKeys(state, event), branch];
}
