import type { AnyMachineSnapshot, AnyStateNode, AnyTransitionDefinition } from "xstate";

/** What each history state remembers, by its id. */
export type RememberedStates = AnyMachineSnapshot["historyValue"];

/** Everything is below an undefined ancestor, which stands for what is outside the root. */
export function isBelow(node: AnyStateNode, ancestor: AnyStateNode | undefined): boolean {
  return node.parent === ancestor || (node.parent !== undefined && isBelow(node.parent, ancestor));
}

export function historyDefault(node: AnyStateNode): AnyStateNode[] {
  const parent = node.parent as AnyStateNode;
  const { target } = node.config;
  if (typeof target !== "string") return parent.type === "parallel" ? [parent] : [...parent.initial.target];
  if (target.startsWith("#")) return [node.machine.getStateNodeById(target)];
  return [target.split(".").reduce((outer, key) => outer.states[key] ?? outer, parent)];
}

export function realTargets(targets: readonly AnyStateNode[] | undefined, history: RememberedStates): AnyStateNode[] {
  return (targets ?? []).flatMap((node) => {
    if (node.type !== "history") return [node];
    return history[node.id] ?? realTargets(historyDefault(node), history);
  });
}

export function childStates(node: AnyStateNode): AnyStateNode[] {
  return Object.values(node.states).filter(({ type }) => type !== "history");
}

/** The state within which a transition leaves and enters others. Undefined where it enters the root again. */
export function domainOf(
  { source, target, reenter }: AnyTransitionDefinition,
  history: RememberedStates,
): AnyStateNode | undefined {
  const targets = realTargets(target, history);
  if (!reenter && targets.every((node) => node === source || isBelow(node, source))) return source;
  let domain = source.parent;
  while (domain && !targets.every((node) => isBelow(node, domain))) domain = domain.parent;
  return domain ?? (reenter ? undefined : source.machine.root);
}
