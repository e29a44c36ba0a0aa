import type { AnyMachineSnapshot, AnyStateMachine, AnyStateNode, MachineContext, StateValue } from "xstate";
import { copyData } from "../../values/copy.ts";
import { isObject } from "../../values/entries.ts";

/** All of a snapshot but its context: which states are active, and what history remembers. */
export interface Configuration {
  key: string;
  value: StateValue;
  status: AnyMachineSnapshot["status"];
  /** The ids of the active states, in document order. */
  active: string[];
  /** The instrumented machine's snapshot, without context. A recorded state has none, and can't be stepped. */
  template?: AnyMachineSnapshot;
  /** Whether it was read from XState's internals. */
  isInternal: boolean;
  /** From 0, where the machine keeps it, and the calls that it reports are all that decides a step from here. */
  index: number | undefined;
}

/** Where a fold stands. */
export interface Cursor {
  configuration: Configuration;
  context: MachineContext;
  /** A finished machine's output, or a failed one's error. */
  result: unknown;
  /** How many events led here. */
  count: number;
}

/** In the order in which XState holds them. */
export function activeNodesOf(snapshot: AnyMachineSnapshot): AnyStateNode[] {
  return snapshot._nodes;
}

function checksAlways(node: AnyStateNode | undefined): boolean {
  return node !== undefined && (node.always !== undefined || checksAlways(node.parent));
}

function ordersOf(nodes: AnyStateNode[]): number[] {
  return nodes.map((node) => node.order);
}

function rememberedBy({ historyValue }: AnyMachineSnapshot): unknown[] {
  const ids = Object.keys(historyValue).sort();
  return ids.map((id) => [id, ordersOf(historyValue[id]).sort()]);
}

/**
 * Equal for snapshots that XState would step alike. It tries regions in the order of the value's keys, but eventless
 * transitions in the order in which their states were entered, so both orders are part of the key. The value doesn't
 * settle which states are active: history in a parallel state can leave XState with a child and without its parent.
 */
export function configurationKey(snapshot: AnyMachineSnapshot): string {
  const active = activeNodesOf(snapshot);
  const eventless = active.filter((node) => node.type !== "compound" && node.type !== "parallel" && checksAlways(node));
  const { status, value } = snapshot;
  return JSON.stringify([status, value, ordersOf(active).sort(), ordersOf(eventless), rememberedBy(snapshot)]);
}

function configuration(
  key: string,
  snapshot: AnyMachineSnapshot,
  active: AnyStateNode[],
  isInternal: boolean,
): Configuration {
  return {
    key,
    value: snapshot.value,
    status: snapshot.status,
    active: active.toSorted((a, b) => a.order - b.order).map((node) => node.id),
    template: { ...snapshot, context: {}, output: undefined, error: undefined } as AnyMachineSnapshot,
    isInternal,
    index: undefined,
  };
}

export function internalConfiguration(key: string, snapshot: AnyMachineSnapshot): Configuration {
  return configuration(key, snapshot, activeNodesOf(snapshot), true);
}

function nodesIn(node: AnyStateNode, value: StateValue | undefined): AnyStateNode[] {
  if (!isObject(value)) return value === undefined ? [node] : [node, node.states[value]];
  return [node, ...Object.entries(value).flatMap(([key, inner]) => nodesIn(node.states[key], inner as StateValue))];
}

/** Reads only what XState documents. Two of these with one key may still step differently. */
export function publicConfiguration(snapshot: AnyMachineSnapshot): Configuration {
  const key = JSON.stringify([snapshot.status, snapshot.value, rememberedBy(snapshot)]);
  return configuration(key, snapshot, nodesIn(snapshot.machine.root, snapshot.value), false);
}

/** The ids that each history state remembers. */
export function historyOf(snapshot: Partial<AnyMachineSnapshot> | undefined): Record<string, string[]> {
  const remembered = Object.entries<AnyStateNode[]>(snapshot?.historyValue ?? {});
  return Object.fromEntries(remembered.map(([id, nodes]) => [id, nodes.map((node) => node.id)]));
}

/** A snapshot in these states. `history` has the ids that each history state remembers. Throws where one is missing. */
export function snapshotIn(
  machine: AnyStateMachine,
  value: StateValue,
  history: Record<string, string[]>,
): AnyMachineSnapshot {
  const nodeOf = (id: string): AnyStateNode => machine.getStateNodeById(id);
  const historyValue = Object.fromEntries(Object.entries(history).map(([id, ids]) => [id, ids.map(nodeOf)]));
  return machine.resolveState({ value, context: {}, historyValue });
}

/** The snapshot that XState would have given, in terms of the user's own machine. */
export function snapshotOf(machine: AnyStateMachine, { configuration, context, result }: Cursor): AnyMachineSnapshot {
  const { status, isInternal } = configuration;
  const template = configuration.template as AnyMachineSnapshot;
  const ownNode = ({ path }: AnyStateNode): AnyStateNode =>
    path.reduce<AnyStateNode>((parent, key) => parent.states[key], machine.root);
  const remembered = Object.entries<AnyStateNode[]>(template.historyValue).map(([id, nodes]) => [
    id,
    nodes.map(ownNode),
  ]);
  const fields = {
    status,
    context,
    value: copyData(template.value),
    output: status === "done" ? result : undefined,
    error: status === "error" ? result : undefined,
    historyValue: Object.fromEntries(remembered),
  };
  if (!isInternal) return { ...machine.resolveState(fields), ...fields } as AnyMachineSnapshot;
  const _nodes = activeNodesOf(template).map(ownNode);
  return Object.assign({ ...template }, fields, { machine, tags: new Set(template.tags), _nodes });
}
