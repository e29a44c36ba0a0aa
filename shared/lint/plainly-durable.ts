import type { AnyStateMachine, AnyStateNode } from "xstate";
import { assigners } from "../machine/xstate/builtins.ts";
import { ownTransitions, resolve, stateNodes } from "../machine/xstate/implementations.ts";
import { LIMITS } from "../values/limits.ts";

const maySpawn = (value: unknown): boolean => typeof value === "function" && String(value).includes("spawn");

function onlyAssigns(node: AnyStateNode): boolean {
  const ofTransitions = ownTransitions(node).flatMap(({ definition }) => definition.actions);
  return [...node.entry, ...node.exit, ...node.initial.actions, ...ofTransitions].every((reference) => {
    const { implementation } = resolve(node.machine, "actions", reference);
    return implementation?.type === "xstate.assign" && !assigners(implementation).some(maySpawn);
  });
}

function isPlainState(node: AnyStateNode): boolean {
  const { invoke, after, on, target } = node.config;
  const taskId: unknown = node.meta?.smithersTaskId;
  if (invoke || after || target || (taskId !== undefined && typeof taskId !== "function")) return false;
  return !Object.keys(on ?? {}).some((event) => event.startsWith("xstate.after")) && onlyAssigns(node);
}

/** True only where no rule for errors could find anything. Most machines are so, and are spared making a chart. */
export function isPlainlyDurable(machine: AnyStateMachine): boolean {
  const nodes = stateNodes(machine.root);
  return nodes.length <= LIMITS.statesPerMachine && !maySpawn(machine.config.context) && nodes.every(isPlainState);
}
