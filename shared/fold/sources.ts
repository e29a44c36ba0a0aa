import type { MachineEvent } from "../machine/event.ts";
import type { OutputFilter, SignalFilter } from "../runs/row-window.ts";
import { isPlain } from "../values/entries.ts";
import { FoldbackError } from "../values/error.ts";
import type { Schema } from "../values/schema.ts";

// biome-ignore lint/suspicious/noExplicitAny: where no schema gives a type, a mapper may read what it likes.
type Untyped = any;

export type Mapped = MachineEvent | readonly MachineEvent[] | null | undefined;

export interface OutputMeta {
  nodeId: string;
  iteration: number;
  seq: number;
}

export interface SignalMeta {
  signalName: string;
  seq: number;
  correlationId: string | null;
  receivedAtMs: number;
}

/** The type of a row in the table that `Target` names: a zod schema's output, and anything for a string. */
export type PayloadOf<Target> = Target extends { _zod: { output: infer Payload } } ? Payload : Untyped;

export interface OutputSource {
  kind: "taskOutput" | "approvalDecided" | "timedOut";
  output: unknown;
  filter: OutputFilter;
  map(payload: unknown, meta: OutputMeta): Mapped;
}

export interface SignalSource {
  kind: "eventReceived";
  /** Null reads every signal. */
  signalName: string | null;
  schema: Schema | null;
  filter: SignalFilter;
  map(payload: unknown, meta: SignalMeta): Mapped;
}

export type EventSource = OutputSource | SignalSource;

type OutputSourceMaker = <Target>(
  output: Target,
  filter: OutputFilter | undefined,
  map: (payload: PayloadOf<Target>, meta: OutputMeta) => Mapped,
) => EventSource;

function invalid(sourceKind: string, need: string): FoldbackError {
  return new FoldbackError("XSTATE_EVENT_SOURCE_INVALID", `${sourceKind}() needs ${need}.`, { sourceKind });
}

function outputSource(kind: OutputSource["kind"]): OutputSourceMaker {
  return (output, filter, map) => {
    if (typeof map !== "function") throw invalid(kind, "a function that maps a row to events, as its third argument");
    return { kind, output, filter: filter ?? {}, map };
  };
}

/** Maps each row of an output table to events. */
export const taskOutput: OutputSourceMaker = outputSource("taskOutput");

/** Maps each decision of an approval to events. A denial has a row only with `onDeny: "continue"`. */
export const approvalDecided: OutputSourceMaker = outputSource("approvalDecided");

/** Maps each `{ kind: "timeout" }` row of a tagged wait to events. */
export const timedOut: OutputSourceMaker = outputSource("timedOut");

/** Maps each signal of that name to events. One that the schema rejects is skipped. */
export function eventReceived<Parsed = Untyped>(
  signalName: string,
  schema: Schema<Parsed> | null | undefined,
  filter: SignalFilter | undefined,
  map: (payload: Parsed, meta: SignalMeta) => Mapped,
): EventSource {
  const kind = "eventReceived";
  if (typeof signalName !== "string" || signalName.trim() === "") throw invalid(kind, "a signal name");
  if (typeof map !== "function") throw invalid(kind, "a function that maps a signal to events, as its fourth argument");
  return { kind, signalName, schema: schema ?? null, filter: filter ?? {}, map };
}

/** The sources of a machine that declares none. A payload that isn't an object arrives as `event.payload`. */
export const EVERY_SIGNAL: readonly EventSource[] = [
  {
    kind: "eventReceived",
    signalName: null,
    schema: null,
    filter: {},
    map: (payload, { signalName: type }) =>
      payload === null || isPlain(payload) ? { type, ...payload } : { type, payload },
  },
];

export function readsEverySignal(source: EventSource): boolean {
  return source.kind === "eventReceived" && source.signalName === null;
}

export function checkSources(machineId: string, sources: readonly EventSource[]): void {
  const declarationIndex = sources.findIndex((source) => typeof source?.map !== "function" || !source.filter);
  if (declarationIndex < 0) return;
  throw new FoldbackError(
    "XSTATE_EVENT_SOURCE_INVALID",
    `events[${declarationIndex}] of machine "${machineId}" is not an event source. ` +
      "Make it with Foldback's taskOutput(), approvalDecided(), eventReceived() or timedOut().",
    { machineId, declarationIndex },
  );
}

export function isTimeout(payload: unknown): boolean {
  return (payload as { kind?: unknown } | null | undefined)?.kind === "timeout";
}
