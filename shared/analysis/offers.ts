import { type EventSource, isTimeout, type MachineEvent } from "../fold/sources.ts";
import type { Reading } from "../replay/reading.ts";
import type { Replay } from "../replay/replay.ts";
import type { MountedTask } from "../replay/sandbox/render.ts";
import type { Track } from "../replay/track.ts";
import { type NewRow, physicalName, type Row } from "../rows/row.ts";
import { matchesNode, RowWindow } from "../rows/row-window.ts";
import { isPlain } from "../values/entries.ts";
import { sampleOf, variantsOf } from "../values/sample.ts";
import { hasEffect, rehearse } from "./rehearse.ts";
import { describeSource, mapRow } from "./source-verdicts.ts";

/** A row that could arrive next, and what it would do. Mappers are opaque, so this is found by trying rows on them. */
export interface Offer {
  kind: "signal" | "approval" | "timeout" | "output";
  source: string;
  row: NewRow;
  /** The mounted task that would write the row. */
  task: MountedTask | undefined;
  events: MachineEvent[];
  /** Whether the machine would take one of them as it stands. */
  taken: boolean;
}

const RECORDED_TRIED = 5;

/** The task's row as of that position; for a task in a loop, its latest. */
export function rowOfTask(replay: Replay, position: number, task: MountedTask): Row | undefined {
  if (task.table === null) return undefined;
  return replay.scope.log.outputsOf(task.table, task.id).findLast(({ seq }) => seq <= replay.seqAt(position));
}

/** As Smithers would read it back: a field that was left out is null, or false if it is a boolean. */
export function asStored(replay: Replay, table: string, payload: unknown): unknown {
  const schemas = replay.workflow?.smithers?.schemas;
  const fields = schemas?.tables.get(physicalName(table));
  if (!fields || !isPlain(payload) || schemas?.isLonePayload(table)) return payload;
  return Object.fromEntries(
    fields.map(({ name, kind }) => [name, payload[name] ?? (kind === "boolean" ? false : null)]),
  );
}

function candidates(replay: Replay, position: number, source: EventSource): Pick<Offer, "kind" | "row" | "task">[] {
  const all = new RowWindow({ ...replay.scope, unsequenced: [] });
  if (source.kind === "eventReceived") {
    const { signalName, schema, filter } = source;
    if (signalName === null) return [];
    const recorded = all
      .selectSignals(signalName, filter)
      .slice(-RECORDED_TRIED)
      .map(({ payload }) => payload);
    const payloads = [sampleOf(schema).value, ...(schema ? variantsOf(schema) : []), ...recorded.reverse()];
    const key = { kind: "signal", signalName, correlationId: filter.correlationId ?? null } as const;
    return payloads.map((payload) => ({ kind: "signal", row: { ...key, payload }, task: undefined }));
  }
  const name = all.tableOf(source.output);
  if (name === undefined) return [];
  const table = replay.workflow?.smithers ? physicalName(name) : name;
  const schema = replay.workflow?.smithers?.schemas.schemaOf(name);
  const recorded = all
    .selectOutputs(name, source.filter)
    .slice(-RECORDED_TRIED)
    .map(({ payload }) => payload);
  const payloads =
    source.kind === "timedOut"
      ? [{ kind: "timeout" }]
      : [sampleOf(schema).value, ...(schema ? variantsOf(schema) : []), ...recorded.reverse()];
  const writers = replay
    .renderAt(position)
    ?.tasks.filter((task) => task.table === table && (task.loops.length > 0 || matchesNode(task.id, source.filter)))
    .filter((task) => (source.kind === "timedOut" ? task.timesOut : true))
    .filter((task) => task.loops.length > 0 || !rowOfTask(replay, position, task));
  const { nodeId = "task", scope = "" } = source.filter;
  return (writers?.length ? writers.slice(0, 8) : [undefined]).flatMap((task) => {
    const last = task && rowOfTask(replay, position, task);
    const iteration = last?.kind === "output" ? last.iteration + 1 : 0;
    const decides = task ? task.kind === "approval" : source.kind === "approvalDecided";
    return payloads.map((payload) => ({
      kind: source.kind === "timedOut" && isTimeout(payload) ? "timeout" : decides ? "approval" : "output",
      row: {
        kind: "output",
        table,
        nodeId: task?.id ?? nodeId + scope,
        iteration,
        payload: asStored(replay, table, payload),
      },
      task,
    }));
  });
}

/** For each source, a row for each distinct list of events that it was seen to give. `opaque` sources gave none. */
export function offersAt(replay: Replay, track: Track, position: number): { offers: Offer[]; opaque: string[] } {
  const cursor = track.cursorAt(position);
  const offers: Offer[] = [];
  const opaque: string[] = [];
  if (!cursor) return { offers, opaque };
  const reading: Reading = track.readingAt(position);
  const seq = replay.seqAt(position) + 1;
  for (const source of reading.declaration.sources) {
    const label = describeSource(source, reading.window);
    const best = new Map<string, Offer>();
    for (const candidate of candidates(replay, position, source)) {
      const { events } = mapRow(reading, { ...candidate.row, seq, at: null });
      if (events.length === 0) continue;
      const taken = rehearse(reading, cursor, events).some(hasEffect);
      const key = JSON.stringify([candidate.task?.id, events.map(({ type }) => type)]);
      if (!best.has(key) || (taken && !best.get(key)?.taken))
        best.set(key, { ...candidate, source: label, events, taken });
    }
    offers.push(...best.values());
    if (best.size === 0 && !label.endsWith("(*)")) opaque.push(label);
  }
  return { offers, opaque };
}
