import type { AnyStateNode, AnyTransitionDefinition } from "xstate";
import { childStates, domainOf, historyDefault, isBelow, type RememberedStates, realTargets } from "./state-tree.ts";

/**
 * The states whose `initial` runs its actions if these transitions enter them. XState follows each target in turn, down
 * and then up, and fills each region that nothing has reached yet. So a later target may lie in one that is filled.
 */
export function defaultEntries(taken: AnyTransitionDefinition[], history: RememberedStates): Set<AnyStateNode> {
  const byDefault = new Set<AnyStateNode>();
  const reached: AnyStateNode[] = [];

  function fillRegions(node: AnyStateNode, fill: (region: AnyStateNode) => void): void {
    for (const region of node.type === "parallel" ? childStates(node) : []) {
      if (!reached.some((each) => isBelow(each, region))) fill(region);
    }
  }

  function goDown(node: AnyStateNode): void {
    reached.push(node);
    fillRegions(node, aimAt);
    if (node.type !== "compound") return;
    aimAt(node.initial.target[0]);
    goUp(node.initial.target[0], node);
  }

  /** A region that is filled on the way up skips the actions of its own `initial`. */
  function goUp({ parent }: AnyStateNode, end: AnyStateNode | undefined): void {
    for (let node = parent; node && node !== end; node = node.parent) {
      reached.push(node);
      fillRegions(node, goDown);
    }
  }

  function restore(node: AnyStateNode): void {
    const parent = node.parent as AnyStateNode;
    if (!history[node.id] && !node.config.target) byDefault.add(parent);
    const states = history[node.id] ?? historyDefault(node);
    for (const state of states) (state.type === "history" ? restore : goDown)(state);
    for (const state of states) goUp(state, parent);
  }

  function aimAt(node: AnyStateNode): void {
    if (node.type === "history") {
      restore(node);
    } else {
      byDefault.add(node);
      goDown(node);
    }
  }

  for (const transition of taken.filter(({ target }) => target?.length)) {
    const { source, target = [], reenter } = transition;
    const domain = domainOf(transition, history);
    for (const node of target) (node === source && node === domain && !reenter ? goDown : aimAt)(node);
    for (const node of realTargets(target, history)) if (node !== domain) goUp(node, domain);
    if (domain) fillRegions(domain, goDown);
  }
  return byDefault;
}
