import type { AnyStateMachine, AnyStateNode, AnyTransitionDefinition } from "xstate";
import { isObject } from "../../values/entries.ts";
import { transitionId } from "../chart.ts";

// How XState keeps guards and actions. These shapes hold from 5.19 on.

/** A guard or an action: the user's function, or one of XState's with its arguments as properties. */
export interface Implementation {
  (args: unknown, params: unknown): unknown;
  type?: string;
  assignment?: Record<string, unknown> | ((args: unknown, params: unknown) => object);
  delay?: unknown;
  resolve?: (...args: unknown[]) => [snapshot: unknown, params?: unknown, actions?: unknown[]];
  check?: (snapshot: unknown, args: unknown, guard: unknown) => boolean;
  guards?: unknown[];
  stateValue?: unknown;
}

export interface Resolved {
  name: string | null;
  implementation: Implementation | undefined;
  params: unknown;
}

/** Looks up a reference in a config: a name, `{ type, params }`, or the function itself. */
export function resolve(machine: AnyStateMachine, kind: "guards" | "actions", reference: unknown): Resolved {
  if (typeof reference === "function") {
    return { name: null, implementation: reference as Implementation, params: undefined };
  }
  const name = String(isObject(reference) ? reference.type : reference);
  const known: Record<string, unknown> = machine.implementations[kind];
  const found = Object.hasOwn(known, name) ? known[name] : undefined;
  if (found && typeof found !== "function" && kind === "guards") return { ...resolve(machine, kind, found), name };
  return { name, implementation: found as Implementation, params: isObject(reference) ? reference.params : undefined };
}

/** The functions of an `assign`. */
export function assigners({ assignment }: Implementation): unknown[] {
  if (typeof assignment === "function") return [assignment];
  return Object.values(assignment ?? {}).filter((value) => typeof value === "function");
}

export function isMachine(value: unknown): value is AnyStateMachine {
  return isObject(value) && value.__xstatenode === true && "root" in value;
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
