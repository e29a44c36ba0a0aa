import type { AnyMachineSnapshot, AnyStateMachine, AnyStateNode, MachineContext, StateValue } from "xstate";
import type { Plan } from "../plan.ts";

/** All of a snapshot but its context: which states are active, and what history remembers. */
export interface Configuration {
  key: string;
  value: StateValue;
  status: AnyMachineSnapshot["status"];
  /** The ids of the active states, in document order. */
  active: string[];
  /** The twin's snapshot, without context. */
  template: AnyMachineSnapshot;
  /** What each event type is known to do here. */
  plans: Map<string, Plan>;
}

/** Where a fold stands. */
export interface Cursor {
  configuration: Configuration;
  context: MachineContext;
  /** A finished machine's output, or a failed one's error. */
  result: unknown;
}

function checksAlways(node: AnyStateNode | undefined): boolean {
  return node !== undefined && (node.always !== undefined || checksAlways(node.parent));
}

/**
 * Equal for snapshots that XState would step alike. It tries regions in the order of the value's keys, but eventless
 * transitions in the order in which their states were entered, so both orders are part of the key. The value doesn't
 * settle which states are active: history in a parallel state can leave XState with a child and without its parent.
 */
export function configurationKey({ status, value, historyValue, _nodes }: AnyMachineSnapshot): string {
  const eventless = _nodes.filter((node) => node.type !== "compound" && node.type !== "parallel" && checksAlways(node));
  const remembered = Object.keys(historyValue)
    .sort()
    .map((id) => [id, historyValue[id].map((node: AnyStateNode) => node.order).sort()]);
  const active = _nodes.map((node) => node.order).sort();
  return JSON.stringify([status, value, active, eventless.map((node) => node.order), remembered]);
}

export function newConfiguration(key: string, snapshot: AnyMachineSnapshot): Configuration {
  return {
    key,
    value: snapshot.value,
    status: snapshot.status,
    active: snapshot._nodes.toSorted((a, b) => a.order - b.order).map((node) => node.id),
    template: { ...snapshot, context: {}, output: undefined, error: undefined } as AnyMachineSnapshot,
    plans: new Map(),
  };
}

/** The snapshot that XState would have given, in terms of the user's own machine. */
export function snapshotOf(machine: AnyStateMachine, { configuration, context, result }: Cursor): AnyMachineSnapshot {
  const { template, status } = configuration;
  const own = (nodes: AnyStateNode[]): AnyStateNode[] =>
    nodes.map((node) => node.path.reduce<AnyStateNode>((parent, key) => parent.states[key], machine.root));
  const history = Object.entries(template.historyValue).map(([id, nodes]) => [id, own(nodes)]);
  return {
    ...template,
    machine,
    context,
    value: JSON.parse(JSON.stringify(template.value)),
    output: status === "done" ? result : undefined,
    error: status === "error" ? result : undefined,
    tags: new Set(template.tags),
    historyValue: Object.fromEntries(history),
    _nodes: own(template._nodes),
  } as AnyMachineSnapshot;
}
