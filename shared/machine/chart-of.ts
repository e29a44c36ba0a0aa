import type { AnyStateMachine, AnyStateNode } from "xstate";
import { FoldbackError } from "../values/error.ts";
import { LIMITS } from "../values/limits.ts";
import { isBookkeeping } from "./bookkeeping.ts";
import type { Chart, ChartAction, ChartState, ChartTransition } from "./chart.ts";
import { describeAction, describeGuard, describeTaskId } from "./labels.ts";
import { invokesOf, triggerOf } from "./triggers.ts";
import { isTimerAction } from "./xstate/builtins.ts";
import { childMachine, ownTransitions, resolve, stateNodes } from "./xstate/implementations.ts";

const charts = new WeakMap<AnyStateMachine, Chart>();

/** Runs none of the user's code. */
export function chartOf(machine: AnyStateMachine): Chart {
  const known = charts.get(machine);
  if (known) return known;
  const nodes = stateNodes(machine.root);
  if (nodes.length > LIMITS.statesPerMachine) {
    throw new FoldbackError(
      "LIMIT_EXCEEDED",
      `Machine "${machine.id}" has ${nodes.length} states, and the limit is ${LIMITS.statesPerMachine}. Split it.`,
    );
  }
  const states = nodes.map(stateOf);
  const chart = { states, transitions: nodes.flatMap(transitionsOf), spawnable: spawnableOf(machine, states) };
  charts.set(machine, chart);
  return chart;
}

function spawnableOf(machine: AnyStateMachine, states: ChartState[]): string[] {
  const invoked = new Set(states.flatMap(({ invokes }) => invokes.map(({ child }) => child)));
  return Object.keys(machine.implementations.actors).filter(
    (name) => !invoked.has(name) && childMachine(machine, name),
  );
}

function actionsOf(node: AnyStateNode, references: readonly unknown[]): ChartAction[] {
  return references
    .filter((reference) => !isBookkeeping(resolve(node.machine, "actions", reference).implementation))
    .map((reference) => describeAction(node.machine, reference));
}

/** The entry or exit actions that the user wrote. */
function declared(references: readonly unknown[]): unknown[] {
  return references.filter((reference) => !isTimerAction(reference));
}

function initialOf(node: AnyStateNode): string[] {
  if (node.type === "compound") return node.initial.target.map((target) => target.id);
  if (node.type !== "history") return [];
  const targets: unknown[] = [node.config.target ?? []].flat();
  return targets.map((target) => {
    if (typeof target !== "string") return (target as AnyStateNode).id;
    if (target.startsWith("#")) return node.machine.getStateNodeById(target).id;
    return target.split(".").reduce((parent, key) => parent?.states[key], node.parent)?.id ?? target;
  });
}

function stateOf(node: AnyStateNode): ChartState {
  const { smithersTaskId, ai, tool } = node.meta ?? {};
  return {
    id: node.id,
    key: node.key,
    path: node.path,
    parent: node.parent?.id ?? null,
    children: Object.values(node.states).map((child) => child.id),
    type: node.type,
    history: node.type === "history" ? node.history || "shallow" : null,
    initial: initialOf(node),
    description: node.description === undefined ? null : String(node.description),
    tags: node.tags.map(String),
    taskId:
      smithersTaskId === undefined || isBookkeeping(smithersTaskId)
        ? null
        : { derived: typeof smithersTaskId === "function", text: describeTaskId(node.machine, smithersTaskId) },
    pausesForAi: ai === true,
    tool: typeof tool === "string" ? tool : null,
    entry: actionsOf(node, declared(node.entry)),
    exit: actionsOf(node, declared(node.exit)),
    initialActions: actionsOf(node, node.initial.actions),
    invokes: invokesOf(node),
  };
}

function transitionsOf(node: AnyStateNode): ChartTransition[] {
  return ownTransitions(node).map(({ id, event, branch, branches, definition }) => ({
    id,
    event,
    branch,
    branches,
    ...triggerOf(node, event, (definition as { delay?: unknown }).delay),
    source: node.id,
    targets: definition.target?.map((target) => target.id) ?? [],
    guard: definition.guard ? describeGuard(node.machine, definition.guard) : null,
    actions: actionsOf(node, definition.actions),
    reenter: definition.reenter === true,
    description: definition.description === undefined ? null : String(definition.description),
  }));
}
