import type { AnyActorLogic, AnyStateMachine, AnyStateNode, AnyTransitionDefinition } from "xstate";
import { isObject } from "../../values/entries.ts";
import { transitionId } from "../chart.ts";
import type { Builtin } from "./builtins.ts";

export interface ResolvedReference {
  name: string | null;
  implementation: Builtin | undefined;
  params: unknown;
}

/** Looks up a reference in a config: a name, `{ type, params }`, or the function itself. */
export function resolve(machine: AnyStateMachine, kind: "guards" | "actions", reference: unknown): ResolvedReference {
  if (typeof reference === "function") {
    return { name: null, implementation: reference as Builtin, params: undefined };
  }
  const name = String(isObject(reference) ? reference.type : reference);
  const known: Record<string, unknown> = machine.implementations[kind];
  const found = Object.hasOwn(known, name) ? known[name] : undefined;
  const isAlias = kind === "guards" && found && typeof found !== "function";
  if (isAlias) return { ...resolve(machine, kind, found), name };
  return { name, implementation: found as Builtin, params: isObject(reference) ? reference.params : undefined };
}

/** Whichever copy of XState 5 made it. */
export function isMachine(value: unknown): value is AnyStateMachine {
  return isObject(value) && "root" in value && "implementations" in value && "resolveState" in value;
}

/** XState's `src` for an actor that is written inline: the index of its invoke, and its state's id. */
const INLINE_ACTOR = /^xstate\.invoke\.(\d+)\.(.*)$/s;

export function isInlineActor(src: string): boolean {
  return INLINE_ACTOR.test(src);
}

/** The machine that XState's `src` stands for. Undefined where it is other logic, or none. */
export function childMachine(machine: AnyStateMachine, src: string): AnyStateMachine | undefined {
  const [, index, state] = src.match(INLINE_ACTOR) ?? [];
  const logic: unknown =
    state === undefined
      ? machine.implementations.actors[src]
      : [stateNodes(machine.root).find(({ id }) => id === state)?.config.invoke].flat()[Number(index)]?.src;
  return isMachine(logic) ? logic : undefined;
}

/** The logic of a state's invoke, whether it is named or written inline. */
export function invokedLogic(node: AnyStateNode, index: number): AnyActorLogic | undefined {
  const src = [node.config.invoke].flat()[index]?.src;
  return (typeof src === "string" ? node.machine.implementations.actors[src] : src) as AnyActorLogic | undefined;
}

/** All that a machine was made from. */
export function ingredientsOf(machine: AnyStateMachine): unknown[] {
  return [machine.config, machine.implementations];
}

/** A machine made by the same copy of XState as `sibling`. */
export function machineLike(sibling: AnyStateMachine, config: object, implementations: object): AnyStateMachine {
  const StateMachine = sibling.constructor as new (config: object, implementations: object) => AnyStateMachine;
  return new StateMachine(config, implementations);
}

export function withContext(machine: AnyStateMachine, context: unknown): AnyStateMachine {
  return machineLike(machine, { ...machine.config, context }, machine.implementations);
}

/** In document order. */
export function stateNodes(node: AnyStateNode, found: AnyStateNode[] = []): AnyStateNode[] {
  found.push(node);
  for (const child of Object.values(node.states)) stateNodes(child, found);
  return found;
}

export interface OwnTransition {
  id: string;
  event: string;
  branch: number;
  branches: number;
  definition: AnyTransitionDefinition;
}

/** A state's own transitions, with `always` last. */
export function ownTransitions(node: AnyStateNode): OwnTransition[] {
  const groups: [string, AnyTransitionDefinition[]][] = [...node.transitions, ["", node.always ?? []]];
  return groups.flatMap(([event, definitions]) =>
    definitions.map((definition, branch) => ({
      id: transitionId(node.id, event, branch),
      event,
      branch,
      branches: definitions.length,
      definition,
    })),
  );
}

/** The names for which `machine` has another implementation than `original`, which was made from the same config. */
export function replacedNames(
  machine: AnyStateMachine,
  original: AnyStateMachine,
  kind: "guards" | "actions",
): string[] {
  const before: Record<string, unknown> = original.implementations[kind];
  const entries = Object.entries(machine.implementations[kind]);
  return entries.filter(([name, implementation]) => implementation !== before[name]).map(([name]) => name);
}
