import { absoluteTarget, type Chart, type ChartAction, type ChartState, type ChartTransition } from "./chart.ts";
import { handlerKeys } from "./config-path.ts";

/** Leaves out what XState would assume anyway. */
function compact(fields: Record<string, unknown>): object {
  const isSaid = (value: unknown): boolean =>
    typeof value === "object" ? Object.keys(value ?? {}).length > 0 : value !== undefined && value !== false;
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => isSaid(value)));
}

const oneOrList = (items: unknown[]): unknown => (items.length === 1 ? items[0] : items);
const names = (actions: ChartAction[]): string[] => actions.map(({ label }) => label);

/** A key that XState reads as itself inside a target. */
const isPlainKey = (key: string): boolean => /^[^#.\\][^.\\]*$/.test(key);

/**
 * A config that `createMachine` turns into the same states and transitions. Functions don't fit in JSON: guards and
 * actions become references named by their labels, and there is no context.
 */
export function toXStateJson({ states, transitions }: Chart): object {
  const [root] = states;
  const byId = new Map(states.map((state) => [state.id, state]));
  const outgoing = new Map(states.map(({ id }) => [id, [] as ChartTransition[]]));
  for (const transition of transitions) outgoing.get(transition.source)?.push(transition);
  const stateOf = (id: string): ChartState => byId.get(id) as ChartState;

  function targetOf(source: ChartState, id: string): string {
    const target = byId.get(id);
    if (!target) return id;
    const path = [root.id, ...target.path];
    if (!path.every(isPlainKey)) return absoluteTarget(id);
    return target !== root && target.parent === source.parent ? target.key : `#${path.join(".")}`;
  }

  function transitionConfig({ source, targets, guard, actions, reenter, description }: ChartTransition): object {
    const target = oneOrList(targets.map((id) => targetOf(stateOf(source), id)));
    return compact({ target, guard: guard?.withoutParams, actions: names(actions), reenter, description });
  }

  function stateConfig(state: ChartState): object {
    const handlers = (outgoing.get(state.id) ?? []).map((transition) => ({
      keys: handlerKeys(state, transition.event),
      config: transitionConfig(transition),
    }));
    const handlersAt = (...path: (string | number)[]): object[] =>
      handlers.filter(({ keys }) => path.every((key, index) => keys[index] === key)).map(({ config }) => config);
    const keyed = (field: string): object =>
      Object.fromEntries(
        handlers.filter(({ keys }) => keys[0] === field).map(({ keys }) => [keys[1], oneOrList(handlersAt(...keys))]),
      );
    const initial = state.type === "compound" ? stateOf(state.initial[0]).key : undefined;
    const { taskId } = state;
    return compact({
      id: (state === root || state.id !== [root.id, ...state.path].join(".")) && state.id,
      type: state.type !== "atomic" && state.type !== "compound" && state.type,
      history: state.history,
      target: state.type === "history" && oneOrList(state.initial.map((id) => targetOf(state, id))),
      description: state.description,
      tags: state.tags,
      meta: compact({
        // Under the usual key, a function's pattern would be read as a constant.
        [taskId?.derived ? "smithersTaskIdPattern" : "smithersTaskId"]: taskId?.text,
        ai: state.pausesForAi,
        tool: state.tool,
      }),
      initial: state.initialActions.length > 0 ? { target: initial, actions: names(state.initialActions) } : initial,
      entry: names(state.entry),
      exit: names(state.exit),
      invoke: state.invokes.map(({ id, src }, index) => {
        const own = ["onDone", "onError", "onSnapshot"].map((key) => [key, handlersAt("invoke", index, key)]);
        return compact({ id, src, ...Object.fromEntries(own) });
      }),
      on: keyed("on"),
      after: keyed("after"),
      always: handlersAt("always"),
      onDone: handlersAt("onDone"),
      states: Object.fromEntries(state.children.map(stateOf).map((child) => [child.key, stateConfig(child)])),
    });
  }

  return stateConfig(root);
}
