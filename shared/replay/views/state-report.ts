import type { StateValue } from "xstate";
import { entriesOf, formatPath } from "../../values/entries.ts";
import { toJson } from "../../values/json.ts";
import { preview } from "../../values/preview.ts";
import type { Replay, RunError } from "../replay.ts";
import { refuseUnknownMachine } from "../unknown-machine.ts";
import { stateText } from "./row-lines.ts";

export interface MachineState {
  value: StateValue;
  context: unknown;
  status: string;
  output?: unknown;
  /** Present, and false, where the workflow doesn't mount the machine at this row. */
  mounted?: false;
}

/** The result of `foldback state`: its JSON, and the same for a person to read. */
export interface StateReport {
  json: { run: string; seq: number; machines: Record<string, MachineState>; error?: RunError };
  text: Record<string, { state: string; values: [string, string][] }>;
}

/** A machine that has failed by then is left out, and `error` says why. */
export function stateReport(replay: Replay, position: number, only?: string | null): StateReport {
  const render = replay.renderAt(position);
  refuseUnknownMachine([...replay.tracks.keys()], only);
  const seq = replay.seqAt(position);
  const error = replay.error();
  const report: StateReport = { json: { run: replay.scope.runId, seq, machines: {} }, text: {} };
  if (error && (error.seq ?? -1) <= seq) report.json.error = error;
  for (const [id, track] of replay.tracks) {
    const cursor = (only ?? id) === id ? track.cursorAt(position) : undefined;
    if (!cursor) continue;
    const { configuration, context, result } = cursor;
    const output = configuration.status === "done" ? result : undefined;
    report.json.machines[id] = {
      value: configuration.value,
      context: toJson(context),
      status: configuration.status,
      ...(output !== undefined && { output: toJson(output) }),
      ...(render && !render.machines.includes(id) && { mounted: false }),
    };
    const values = entriesOf(context).map(([key, value]): [string, string] => [formatPath([key]), preview(value, 100)]);
    if (output !== undefined) values.push(["(output)", preview(output, 100)]);
    report.text[id] = { state: stateText(track, position), values };
  }
  return report;
}
