import type { ChartAction, ChartTransition } from "../machine/chart.ts";
import { type ConfigPath, statePlace, transitionPlace } from "../machine/config-path.ts";
import { ownTransitions } from "../machine/xstate/implementations.ts";
import type { Subject, TreeState } from "./subject.ts";

/** One use of an action. */
export interface ActionSite {
  action: ChartAction;
  /** The action as the config has it. */
  reference: unknown;
  slot: "entry" | "exit" | "initial" | ChartTransition;
  index: number;
}

/** In the order in which Smithers checks them, and then those of `initial`, which it doesn't. */
export function actionSites({ node, entry, exit, initialActions, transitions }: TreeState): ActionSite[] {
  const sites = (slot: ActionSite["slot"], actions: ChartAction[], references: readonly unknown[] = []): ActionSite[] =>
    actions.map((action, index) => ({ action, reference: references[index], slot, index }));
  const own = ownTransitions(node);
  return [
    ...sites("entry", entry, node.entry),
    ...sites("exit", exit, node.exit),
    ...transitions.flatMap((transition, index) =>
      sites(transition, transition.actions, own[index]?.definition.actions),
    ),
    ...sites("initial", initialActions, node.initial.actions),
  ];
}

/** `when` ends a sentence about the action. */
export function describeSite(
  { chart }: Subject,
  state: TreeState,
  { slot, index }: ActionSite,
): { when: string; transition: string | null; place: ConfigPath } {
  if (typeof slot !== "string") {
    const when = slot.kind === "event" ? `on ${slot.label}` : `in its "${slot.label}" transition`;
    return { when, transition: slot.id, place: [...transitionPlace(chart, slot), "actions", index] };
  }
  const when = slot === "initial" ? "in its initial transition" : `on ${slot}`;
  const keys = slot === "initial" ? [slot, "actions"] : [slot];
  return { when, transition: null, place: [...statePlace(state), ...keys, index] };
}
