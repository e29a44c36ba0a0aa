import type { AnyMachineSnapshot } from "xstate";
import { nodeIdOf, TOOL_TABLE } from "./rows.ts";

/** `context.$solmyr`, in a workflow that has tools. */
export interface ToolCalls {
  /** How often each tool has been called. */
  counts: Record<string, number>;
  /** By state id: which call of its tool the state's last visit made, and whether that has been answered. */
  visits: Record<string, { number: number; answered: boolean }>;
  /** The node id of the last row that was taken as an answer. */
  last?: string;
}

/** An event that an active state takes. */
export interface Choice {
  event: string;
  description: string | null;
  /** The JSON Schema of its payload. */
  parameters: object | null;
}

export interface AwaitedTool {
  tool: string;
  /** XState's id of the state that calls it. */
  state: string;
  /** Where its `{ result }` or `{ error }` goes. */
  table: string;
  nodeId: string;
}

export interface StateMeta {
  ai: boolean;
  choices: Choice[];
  tool?: string;
}

/** The innermost first. A finished workflow has none. */
export function activeStates(snapshot: AnyMachineSnapshot): [id: string, meta: StateMeta][] {
  if (snapshot.status !== "active") return [];
  return Object.entries(snapshot.getMeta() as Record<string, StateMeta>).sort(([a], [b]) => b.length - a.length);
}

/** The tool calls that have no row yet. There are several where a state and its child both call one. */
export function awaitedTools(snapshot: AnyMachineSnapshot): AwaitedTool[] {
  return activeStates(snapshot).flatMap(([state, { tool }]) => {
    if (tool === undefined) return [];
    const { number, answered } = (snapshot.context.$solmyr as ToolCalls).visits[state];
    return answered ? [] : [{ tool, state, table: TOOL_TABLE, nodeId: nodeIdOf(tool, number) }];
  });
}

/** The events that the active states take, each once. A guard may still refuse one. */
export function choices(snapshot: AnyMachineSnapshot): Choice[] {
  const all = activeStates(snapshot).flatMap(([, meta]) => meta.choices);
  return all.filter((choice) => all.find(({ event }) => event === choice.event) === choice);
}

/** Whether an active state has `meta.ai`. */
export function pausesForAi(snapshot: AnyMachineSnapshot): boolean {
  return activeStates(snapshot).some(([, { ai }]) => ai);
}
