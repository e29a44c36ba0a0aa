import type { ConfigPath } from "../../machine/config-path.ts";
import type { Container } from "../../values/entries.ts";
import type { Schema } from "../../values/schema.ts";

/** A Solmyr workflow, checked and with its targets resolved. It holds nothing of the server settings. */
export interface SolmyrWorkflow {
  id: string;
  root: State;
  /** In document order, the root first. */
  states: State[];
  context: Container;
  /** The expressions that compile. */
  guards: Map<string, CompiledGuard>;
  /** Null for an event that is declared to have no parameters. */
  events: Map<string, EventParameters | null>;
  mistakes: Mistake[];
}

export interface State {
  /** XState's id. */
  id: string;
  keys: string[];
  /** Where it is in the user's definition. */
  path: ConfigPath;
  parent: State | null;
  children: Map<string, State>;
  initial: State | null;
  description: string | undefined;
  ai: boolean;
  tool: string | undefined;
  transitions: Transition[];
}

export interface Transition {
  kind: "on" | "always" | "onDone" | "onError";
  /** The type of the event that takes it. Empty for `always`. */
  event: string;
  path: ConfigPath;
  description: string | undefined;
  /** As it was written, and the state that it names. */
  written: string | undefined;
  target: State | undefined;
  guard: string | undefined;
  actions: string[];
}

export type CompiledGuard = (args: { context: unknown; event: unknown }) => boolean;

export interface EventParameters {
  json: Container;
  schema: Schema;
}

export interface Mistake {
  code: string;
  severity: "error" | "warning";
  /** From the top of the user's definition. */
  path: ConfigPath;
  /** What follows the path in a sentence. */
  says: string;
  instead: string;
}

export function lineageOf(state: State | null): State[] {
  return state ? [state, ...lineageOf(state.parent)] : [];
}
