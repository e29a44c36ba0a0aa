import { type EventSource, type OutputSource, readsEverySignal, type SignalSource } from "../../fold/sources.ts";
import type { MachineEvent } from "../../machine/event.ts";
import type { FoldedTimeline } from "../../replay/folded-timeline.ts";
import type { MountedTask } from "../../replay/render.ts";
import type { Replay } from "../../replay/replay.ts";
import { type NewRow, physicalName, type Row } from "../../runs/row.ts";
import { matchesNode, RowWindow } from "../../runs/row-window.ts";
import { sampleOf, variantsOf } from "../../values/sample.ts";
import { describeSource } from "../describe-source.ts";
import { hasEffect, mapRow, rehearse } from "../rehearse.ts";

// A mapper is opaque, so the only way to learn which events it can give is to try rows on it.

interface RowToTry {
  origin: "signal" | "approval" | "timeout" | "output";
  row: NewRow;
  /** The mounted task that would write the row. */
  task: MountedTask | undefined;
}

/** A row that could come next, and what it was seen to do. */
export interface ProbedNextRow extends RowToTry {
  source: string;
  events: MachineEvent[];
  /** Whether the machine would take one of them as it stands. */
  taken: boolean;
}

const RECORDED_TRIED = 5;
const MOST_WRITERS = 8;

/** Samples of the schema, then the run's own latest payloads. */
function payloadsToTry(schema: unknown, recorded: Row[]): unknown[] {
  const latestFirst = recorded.slice(-RECORDED_TRIED).reverse();
  return [sampleOf(schema).value, ...(schema ? variantsOf(schema) : []), ...latestFirst.map(({ payload }) => payload)];
}

function signalsToTry({ signalName, schema, filter }: SignalSource, allRows: RowWindow): RowToTry[] {
  if (signalName === null) return [];
  const key = { kind: "signal", signalName, correlationId: filter.correlationId ?? null } as const;
  const payloads = payloadsToTry(schema, allRows.selectSignals(signalName, filter));
  return payloads.map((payload) => ({ origin: "signal", row: { ...key, payload }, task: undefined }));
}

/** The mounted tasks that could yet write a row which the source selects. */
function writersOf(replay: Replay, position: number, source: OutputSource, table: string): MountedTask[] {
  const tasks = replay.renderAt(position)?.tasks ?? [];
  const writers = tasks.filter((task) => {
    if (task.table !== table || (source.kind === "timedOut" && !task.timesOut)) return false;
    return task.loops.length > 0 || (matchesNode(task.id, source.filter) && !replay.rowOfTask(task, position));
  });
  return writers.slice(0, MOST_WRITERS);
}

function originOf(source: OutputSource, task: MountedTask | undefined): RowToTry["origin"] {
  if (source.kind === "timedOut") return "timeout";
  const isDecision = task ? task.kind === "approval" : source.kind === "approvalDecided";
  return isDecision ? "approval" : "output";
}

function outputsToTry(replay: Replay, position: number, source: OutputSource, allRows: RowWindow): RowToTry[] {
  const name = allRows.tableOf(source.output);
  if (name === undefined) return [];
  const tables = replay.program.workflow?.tables;
  const table = tables ? physicalName(name) : name;
  const recorded = allRows.selectOutputs(name, source.filter);
  const payloads = source.kind === "timedOut" ? [{ kind: "timeout" }] : payloadsToTry(tables?.schemaOf(name), recorded);
  const stored = payloads.map((payload) => replay.program.decoder.asStored(table, payload));
  const writers = writersOf(replay, position, source, table);
  const { nodeId = "task", scope = "" } = source.filter;
  return (writers.length > 0 ? writers : [undefined]).flatMap((task) => {
    const latest = task && replay.rowOfTask(task, position);
    const iteration = latest ? latest.iteration + 1 : 0;
    const key = { kind: "output", table, nodeId: task?.id ?? nodeId + scope, iteration } as const;
    return stored.map((payload) => ({ origin: originOf(source, task), row: { ...key, payload }, task }));
  });
}

function rowsToTry(replay: Replay, position: number, source: EventSource): RowToTry[] {
  const allRows = new RowWindow({ ...replay.scope, unsequenced: [] });
  return source.kind === "eventReceived"
    ? signalsToTry(source, allRows)
    : outputsToTry(replay, position, source, allRows);
}

/** For each source, a row for each distinct list of events that it was seen to give. */
interface Probe {
  probed: ProbedNextRow[];
  /** Those that gave none. */
  silentSources: string[];
}

/** One answer may need the same probe for what the run waits for, and again for each command that it suggests. */
const lastProbes = new WeakMap<FoldedTimeline, { place: string; probe: Probe }>();

export function probeNextRows(replay: Replay, timeline: FoldedTimeline, position: number): Probe {
  const place = `${position} of ${replay.rows.length}`;
  const last = lastProbes.get(timeline);
  const probe = last?.place === place ? last.probe : probeAt(replay, timeline, position);
  lastProbes.set(timeline, { place, probe });
  return probe;
}

function probeAt(replay: Replay, timeline: FoldedTimeline, position: number): Probe {
  const probed: ProbedNextRow[] = [];
  const silentSources: string[] = [];
  const rehearsal = timeline.cursorAt(position) && timeline.rehearsalAfter(position);
  if (!rehearsal) return { probed, silentSources };
  const result = timeline.resultAt(position);
  const seq = replay.seqAt(position) + 1;
  for (const source of result.declaration.sources) {
    const label = describeSource(source, result.window);
    const byEvents = new Map<string, ProbedNextRow>();
    for (const tried of rowsToTry(replay, position, source)) {
      const { events } = mapRow(result, { ...tried.row, seq, at: null });
      if (events.length === 0) continue;
      const taken = rehearse(rehearsal, events).some(hasEffect);
      const key = JSON.stringify([tried.task?.id, events.map(({ type }) => type)]);
      const known = byEvents.get(key);
      if (!known || (taken && !known.taken)) byEvents.set(key, { ...tried, source: label, events, taken });
    }
    probed.push(...byEvents.values());
    if (byEvents.size === 0 && !readsEverySignal(source)) silentSources.push(label);
  }
  return { probed, silentSources };
}
