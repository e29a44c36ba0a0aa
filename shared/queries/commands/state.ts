import type { StateValue } from "xstate";
import * as z from "zod/mini";
import { uncertainAt } from "../../analysis/uncertain-at.ts";
import type { Cursor } from "../../machine/xstate/configuration.ts";
import { sayNoMachine } from "../../replay/no-machine.ts";
import type { Replay } from "../../replay/replay.ts";
import type { RunError } from "../../replay/run-error.ts";
import { sameRow } from "../../runs/row.ts";
import type { RunReader } from "../../runs/run-reader.ts";
import { entriesOf, formatPath } from "../../values/entries.ts";
import { FoldbackError } from "../../values/error.ts";
import { toJson } from "../../values/json.ts";
import { preview } from "../../values/preview.ts";
import type { Sentence } from "../../values/sentence.ts";
import { chooseMachines } from "../choose-machine.ts";
import type { QueryContext } from "../context.ts";
import { doubtsAbout } from "../page/run-queries.ts";
import { ONLY_MACHINE, query, RUN } from "../query.ts";
import { stateText } from "../views/row-lines.ts";

export interface MachineState {
  value: StateValue;
  context: unknown;
  status: string;
  output?: unknown;
  /** What crashed it. */
  error?: unknown;
  /** Present, and false, where the workflow doesn't mount the machine at this row. */
  mounted?: false;
  /** Present where the state rests on a guess that no record confirms: the reasons. */
  uncertain?: string[];
}

/** The result of `foldback state`: its JSON, and the same for a person to read. */
export interface StateReport {
  json: { run: string; seq: number; machines: Record<string, MachineState>; error?: RunError };
  text: Record<string, { state: string; values: [name: string, preview: string][] }>;
  noMachine: Sentence | undefined;
}

const PREVIEW_WIDTH = 100;

function outputOf({ configuration, result }: Cursor): unknown {
  return configuration.status === "done" ? result : undefined;
}

function machineState(cursor: Cursor, mounted: boolean): MachineState {
  const { value, status } = cursor.configuration;
  const state: MachineState = { value, context: toJson(cursor.context), status };
  if (outputOf(cursor) !== undefined) state.output = toJson(outputOf(cursor));
  if (status === "error") state.error = toJson(cursor.result);
  if (!mounted) state.mounted = false;
  return state;
}

function previewsOf(cursor: Cursor): [string, string][] {
  const values = entriesOf(cursor.context).map(([key, value]): [string, unknown] => [formatPath([key]), value]);
  if (outputOf(cursor) !== undefined) values.push(["(output)", outputOf(cursor)]);
  if (cursor.configuration.status === "error") values.push(["(error)", cursor.result]);
  return values.map(([name, value]) => [name, preview(value, PREVIEW_WIDTH)]);
}

/** A machine that has failed by then is left out, and `error` says why. */
export async function stateReport(
  reader: RunReader,
  replay: Replay,
  upTo: number | "end",
  machine: string | undefined,
): Promise<StateReport> {
  const position = upTo === "end" ? replay.rows.length : upTo;
  const render = replay.renderAt(position);
  const doubts = await doubtsAbout(reader, replay, position);
  const seq = replay.seqAt(position);
  const report: StateReport = {
    json: { run: replay.scope.runId, seq, machines: {} },
    text: {},
    noMachine: sayNoMachine(replay),
  };
  const error = replay.error();
  if (error && (error.seq ?? -1) <= seq) report.json.error = error;
  for (const timeline of chooseMachines(replay.timelines.values(), machine)) {
    const cursor = upTo === "end" && !timeline.stop ? timeline.lastCursor() : timeline.cursorAt(position);
    if (!cursor) continue;
    report.json.machines[timeline.id] = machineState(cursor, render?.machines.includes(timeline.id) ?? true);
    const uncertain = uncertainAt(doubts, timeline.id, position);
    if (uncertain) report.json.machines[timeline.id].uncertain = uncertain;
    report.text[timeline.id] = { state: stateText(timeline, position), values: previewsOf(cursor) };
  }
  return report;
}

export function refuseSeqPastEnd({ scope }: Replay, seq: number | undefined): void {
  const { top } = scope.log;
  if (seq === undefined || seq <= top) return;
  const last = top < 0 ? "It has none." : `Its last is ${top}.`;
  throw new FoldbackError("ROW_NOT_FOUND", `Run ${scope.runId} has no row ${seq}. ${last}`);
}

async function frameNotFound(reader: RunReader, run: string, frameNo: number): Promise<FoldbackError> {
  const { frames } = await reader.history(run);
  const range =
    frames.length > 0 ? `Its frames are ${frames[0].frameNo} to ${frames.at(-1)?.frameNo}.` : "It has none.";
  return new FoldbackError("FRAME_NOT_FOUND", `Run ${run} has no frame ${frameNo}. ${range}`);
}

async function stateAtFrame(context: QueryContext, run: string, frame: number, machine?: string): Promise<StateReport> {
  const { reader } = context;
  const snapshot = await reader.frame(run, frame);
  const replay = await context.replayUpTo(run, snapshot?.rows.at(-1)?.seq ?? -1, machine);
  if (!snapshot) throw await frameNotFound(reader, run, frame);
  const rows = replay.decode(snapshot.rows);
  // After a retry, a frame holds other rows than the run does today.
  const asToday = rows.every((row, index) => row.seq === replay.rows[index]?.seq && sameRow(row, replay.rows[index]));
  // Several frames can have the same rows and differ in a loop's round.
  if (asToday && !replay.renderAt(rows.length)?.readsIterations)
    return stateReport(reader, replay, rows.length, machine);
  const atFrame = replay.withRows(rows);
  atFrame.lastIterations = snapshot.iterations;
  return stateReport(reader, atFrame.settle(), rows.length, machine);
}

/** Each machine's state after a seq, at a frame, or at the last row. */
export const state = query(
  { ...RUN, ...ONLY_MACHINE, seq: z.optional(z.int().check(z.gte(-1))), frame: z.optional(z.number()) },
  async (context, { run, machine, seq, frame }) => {
    if (frame !== undefined) return stateAtFrame(context, run, frame, machine);
    if (seq === undefined) return stateReport(context.reader, await context.replay(run), "end", machine);
    const replay = await context.replayUpTo(run, seq, machine);
    refuseSeqPastEnd(replay, seq);
    return stateReport(context.reader, replay, replay.positionOf(seq), machine);
  },
);
