import type { AnyMachineSnapshot, AnyStateNode, AnyTransitionDefinition } from "xstate";
import { activeNodesOf } from "./configuration.ts";
import { defaultEntries } from "./default-entries.ts";
import { childStates, domainOf, isBelow, type RememberedStates, realTargets } from "./state-tree.ts";

// Inspection gives a microstep's candidate transitions and its outcome. What lay between follows from SCXML's rules.

/** Where a machine stands between two microsteps. */
export interface ActiveNodes {
  active: AnyStateNode[];
  history: RememberedStates;
}

export interface MicrostepOutline {
  taken: AnyTransitionDefinition[];
  entered: AnyStateNode[];
  /** As the config refers to them, in the order in which XState came to them. */
  actions: unknown[];
}

export function standingOf(snapshot: AnyMachineSnapshot): ActiveNodes {
  return { active: activeNodesOf(snapshot), history: snapshot.historyValue };
}

function inOrder(nodes: AnyStateNode[]): AnyStateNode[] {
  return nodes.toSorted((a, b) => a.order - b.order);
}

function exitedBy(transition: AnyTransitionDefinition, { active, history }: ActiveNodes): AnyStateNode[] {
  if (!transition.target?.length) return [];
  const domain = domainOf(transition, history);
  return active.filter((node) => isBelow(node, domain));
}

/** Of two transitions that would leave the same state, the deeper one wins, or else the first. */
function withoutConflicts(candidates: AnyTransitionDefinition[], from: ActiveNodes): AnyTransitionDefinition[] {
  let taken: AnyTransitionDefinition[] = [];
  for (const candidate of new Set(candidates)) {
    const exited = taken.length > 0 ? exitedBy(candidate, from) : [];
    const rivals = taken.filter((other) => exitedBy(other, from).some((node) => exited.includes(node)));
    if (!rivals.every((rival) => isBelow(candidate.source, rival.source))) continue;
    taken = [...taken.filter((other) => !rivals.includes(other)), candidate];
  }
  return taken;
}

function entryActions(entered: AnyStateNode[], isByDefault: (node: AnyStateNode) => boolean): unknown[] {
  return entered.flatMap((node) => {
    const hasInitial = node.type === "compound" && node.initial.actions.length > 0 && isByDefault(node);
    return hasInitial ? [...node.entry, ...node.initial.actions] : node.entry;
  });
}

function exitActions(exited: AnyStateNode[]): unknown[] {
  return inOrder(exited)
    .reverse()
    .flatMap((node) => node.exit);
}

export function outlineMicrostep(
  candidates: AnyTransitionDefinition[],
  from: ActiveNodes,
  to: AnyMachineSnapshot,
): MicrostepOutline {
  const taken = candidates.length > 1 ? withoutConflicts(candidates, from) : candidates;
  const actions: unknown[] = taken.flatMap((transition) => transition.actions);
  if (!taken.some(({ target }) => target?.length)) return { taken, entered: [], actions };
  const exited = new Set(taken.flatMap((transition) => exitedBy(transition, from)));
  const active = activeNodesOf(to);
  const isNew = (node: AnyStateNode): boolean => exited.has(node) || !from.active.includes(node);
  const histories = taken.flatMap(({ target = [] }) => target).filter(({ type }) => type === "history");
  // XState enters all that a history state restores, even what was never left.
  const isRestored = (node: AnyStateNode): boolean =>
    histories.some((history) => {
      const isInLine = (aim: AnyStateNode): boolean => aim === node || isBelow(aim, node) || isBelow(node, aim);
      return isBelow(node, history.parent) && realTargets([history], to.historyValue).some(isInLine);
    });
  const entered = inOrder(active.filter((node) => isNew(node) || isRestored(node)));
  let byDefault: Set<AnyStateNode> | undefined;
  function isByDefault(node: AnyStateNode): boolean {
    byDefault ??= defaultEntries(taken, to.historyValue);
    return byDefault.has(node);
  }
  const last = to.status === "done" ? exitActions(active) : [];
  return {
    taken,
    entered,
    actions: [...exitActions([...exited]), ...actions, ...entryActions(entered, isByDefault), ...last],
  };
}

function initialNodes(node: AnyStateNode, targets: AnyStateNode[]): AnyStateNode[] {
  const children = childStates(node);
  if (node.type === "parallel") return [node, ...children.flatMap((child) => initialNodes(child, targets))];
  if (node.type !== "compound") return [node];
  const aims = [...targets, ...realTargets(node.initial.target, {})];
  const toward = aims.flatMap((aim) => children.filter((child) => child === aim || isBelow(aim, child)));
  return [node, ...initialNodes(toward[0], aims)];
}

/** XState reports nothing of the microstep that enters a machine. `isDone` is whether that ended it. */
export function outlineEntry(root: AnyStateNode, isDone: boolean): MicrostepOutline {
  const entered = initialNodes(root, []);
  return { taken: [], entered, actions: [...entryActions(entered, () => true), ...exitActions(isDone ? entered : [])] };
}
