import { z } from "zod";
import { type EventSource, eventReceived, taskOutput } from "../../fold/sources.ts";
import type { MachineEvent } from "../../machine/event.ts";
import { type Container, isPlain } from "../../values/entries.ts";
import type { Schema } from "../../values/schema.ts";
import type { SolmyrWorkflow, Transition } from "./workflow.ts";

// How rows become events. Whatever is Foldback's own, in a payload, an event or the context, starts with `$`.

/** The table of tool rows. Each holds `{ result }` or `{ error }`. */
export const TOOL_TABLE = "tool";
/** A signal that no state handles. It carries guards' verdicts to the `always` transitions that wait for them. */
export const DECIDE = "solmyr.decide";

export interface SolmyrEvent extends MachineEvent {
  /** What to merge into context. */
  $merge?: Container;
  /** The verdicts of guards that have no definition. */
  $guards?: Container;
  $nodeId?: string;
}

/** Not XState's own `xstate.error.actor`, which fails a machine where no state takes it. */
export function toolEvent(outcome: "done" | "error", tool: string): string {
  return `solmyr.${outcome}.${tool}`;
}

export function nodeIdOf(tool: string, visit: number): string {
  return `${tool}-${visit}`;
}

function mergeable(value: unknown): Container {
  const entries = isPlain(value) ? Object.entries(value) : [];
  return Object.fromEntries(entries.filter(([key]) => !["$solmyr", "$guards", "__proto__"].includes(key)));
}

function verdictsIn({ $guards }: Container): Pick<SolmyrEvent, "$guards"> {
  return isPlain($guards) ? { $guards } : {};
}

/** Lets `$guards` and an absent payload past the user's schema. It keeps `_zod`, from which samples are made. */
function signalSchema(parameters: Schema): Schema {
  const safeParse: Schema["safeParse"] = (payload) => {
    if (!isPlain(payload)) return parameters.safeParse(payload ?? {});
    const { $guards: _verdicts, ...rest } = payload;
    const parsed = parameters.safeParse(rest);
    return parsed.success ? { success: true, data: { ...(parsed.data as object), ...verdictsIn(payload) } } : parsed;
  };
  return Object.assign({ safeParse }, { _zod: (parameters as z.ZodType)._zod });
}

/** An event that is declared without parameters takes none, and one that isn't declared takes any. */
export function schemaOf({ events }: SolmyrWorkflow, event: string): Schema {
  const declared = event === DECIDE ? null : events.get(event);
  if (declared === undefined) return z.object({}).passthrough();
  return declared === null ? z.object({}) : declared.schema;
}

function toolEventOf(payload: unknown, nodeId: string): SolmyrEvent | null {
  const tool = nodeId.match(/^(.+)-\d+$/s)?.[1];
  if (tool === undefined || !isPlain(payload)) return null;
  const { result, error = null } = payload;
  const own = { $nodeId: nodeId, ...verdictsIn(payload) };
  if (error !== null) return { type: toolEvent("error", tool), error, ...own };
  return "result" in payload
    ? { type: toolEvent("done", tool), output: result, $merge: mergeable(result), ...own }
    : null;
}

/** Whether one of these is an `always` transition whose guard has no definition, so that a row must answer it. */
export function needsDecision({ guards }: SolmyrWorkflow, transitions: Transition[]): boolean {
  return transitions.some(({ kind, guard }) => kind === "always" && guard && !guards.has(guard));
}

export function sourcesOf(workflow: SolmyrWorkflow): EventSource[] {
  const transitions = workflow.states.flatMap((state) => state.transitions);
  const names = new Set(transitions.filter(({ kind }) => kind === "on").map(({ event }) => event));
  if (needsDecision(workflow, transitions)) names.add(DECIDE);
  const signals = [...names].map((type) =>
    eventReceived(type, signalSchema(schemaOf(workflow, type)), {}, (payload) => {
      const $merge = mergeable(payload);
      return { ...$merge, type, $merge, ...verdictsIn(payload as Container) };
    }),
  );
  if (workflow.states.every(({ tool }) => tool === undefined)) return signals;
  return [...signals, taskOutput(TOOL_TABLE, {}, (payload, { nodeId }) => toolEventOf(payload, nodeId))];
}
