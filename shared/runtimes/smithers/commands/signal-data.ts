import { probeNextRows } from "../../../analysis/next-rows/probe.ts";
import type { Replay } from "../../../replay/replay.ts";
import { sampleOf } from "../../../values/sample.ts";
import { sourcesOfSignal } from "../mounted.ts";
import { anyJson, exactJson, withPlaceholders } from "./given-json.ts";
import type { GivenJson } from "./plan.ts";

/** A machine's schema for the signal, or else that of the table which its listener writes it to as it is. */
export function signalSchemaOf(replay: Replay, signalName: string): unknown {
  const tasks = replay.renderAt(replay.rows.length)?.tasks ?? [];
  const table = tasks.find(({ event, tagged }) => event === signalName && !tagged)?.table;
  const ofListener = table ? replay.program.workflow?.tables.schemaOf(table) : undefined;
  return sourcesOfSignal(replay, signalName).find(({ schema }) => schema)?.schema ?? ofListener;
}

/** A payload for each different thing that a machine was seen to make of the signal. */
function takenPayloads(replay: Replay, signalName: string): unknown[] {
  const probed = [...replay.folded.values()].flatMap(
    (timeline) => probeNextRows(replay, timeline, replay.rows.length).probed,
  );
  const taken = probed.filter(({ row, taken }) => taken && row.kind === "signal" && row.signalName === signalName);
  return taken.map(({ row }) => row.payload);
}

/** The payload of a signal that nobody has sent yet. It is no template only where nothing could read a value from it. */
export function signalData(replay: Replay, signalName: string): GivenJson {
  const schema = signalSchemaOf(replay, signalName);
  const sample = sampleOf(schema).value;
  const taken = takenPayloads(replay, signalName);
  const values = taken.length > 0 ? taken : [sample];
  if (schema) {
    const data = withPlaceholders(sample, sample, schema);
    return data.isTemplate ? { ...data, values } : data;
  }
  const sources = sourcesOfSignal(replay, signalName);
  const isUnread = sources.length > 0 && sources.every(({ map }) => map.length === 0);
  return isUnread ? exactJson({}) : anyJson(values);
}
