import * as z from "zod/mini";
import { explain } from "../../analysis/explain/explain.ts";
import { uncertainAt } from "../../analysis/uncertain-at.ts";
import type { Doubts } from "../../analysis/uncertainty.ts";
import type { Configuration, Cursor } from "../../machine/xstate/configuration.ts";
import { FATE_NUMBERS, FATES } from "../../replay/fate.ts";
import type { MachineTimeline } from "../../replay/machine-timeline.ts";
import type { Replay } from "../../replay/replay.ts";
import type { Row } from "../../runs/row.ts";
import { remembered } from "../../values/groups.ts";
import { toJson } from "../../values/json.ts";
import { textOf } from "../../values/sentence.ts";
import { chooseMachines } from "../choose-machine.ts";
import { doubtsAbout } from "../page/run-queries.ts";
import { ONLY_MACHINE, query, RUN } from "../query.ts";

// A long run's trace is large, so it is answered as JSON text, a piece at a time. The pieces joined are one object:
// a list of the rows, and then a list of states for each machine.

/** Where the next piece starts. List 0 is the rows, and list n the nth machine's states. */
const BOOKMARK = z.object({ list: z.number(), from: z.number() });

export type TraceBookmark = z.output<typeof BOOKMARK>;

/** Some items of a list, and the index of the first that didn't fit. */
interface ListPiece {
  items: string[];
  next: number | undefined;
}

const PIECE_CHARACTERS = 500_000;
const json = JSON.stringify;

function taggedRowJson({ record: _, ...row }: Row): object {
  const isRecorded = row.kind === "signal" && row.actor !== undefined;
  return { ...row, payload: toJson(row.payload), ...(isRecorded && { sender: row.sender ?? null }) };
}

function rowItems({ rows, program }: Replay, from: number): ListPiece {
  const items: string[] = [];
  let size = 0;
  for (let index = from; index < rows.length; index++) {
    if (size >= PIECE_CHARACTERS) return { items, next: index };
    const row = rows[index];
    const item = json(program.decoder.tagged ? taggedRowJson(row) : row);
    items.push(item);
    size += item.length;
  }
  return { items, next: undefined };
}

function explanationText(replay: Replay, timeline: MachineTimeline, position: number): string {
  const row = replay.rows[position - 1];
  if (replay.takerOf(position, timeline) !== timeline && row.kind === "signal") return `It went to ${row.actor}.`;
  const { verdicts = [], breach } = explain(replay, timeline, position) ?? {};
  const sentences = verdicts.map(({ text, fate, brief }) =>
    fate === "blocked" ? `${textOf(text)} ${brief}.` : textOf(text),
  );
  if (breach) sentences.push(textOf(breach.text));
  return sentences.join(" ");
}

function isStart(timeline: MachineTimeline, position: number): boolean {
  return position === 0 || timeline.configurationAt(position - 1) === undefined;
}

/** Writes states as JSON. Most rows leave the value or the context as it was, so their texts are kept. */
function stateWriter(
  replay: Replay,
  timeline: MachineTimeline,
  doubts: Doubts,
): (position: number, cursor: Cursor) => string {
  const valueTexts = new Map<Configuration, string>();
  const folded = timeline.refusal ? undefined : replay.folded.get(timeline.id)?.result;
  const breached = new Set(folded?.fold ? folded.breaches().map(({ seq }) => seq) : []);
  let lastContext: unknown;
  let contextText = "";
  return (position, { configuration, context, result }) => {
    if (context !== lastContext) contextText = json(toJson(context));
    lastContext = context;
    const seq = replay.seqAt(position);
    const isOnlyStart = isStart(timeline, position) && !(replay.system && timeline.eventsAt(position).length > 0);
    const fate = isOnlyStart ? undefined : timeline.fateAt(position);
    const fateText = fate === undefined ? "null" : `"${FATES[fate]}"`;
    const valueText = remembered(valueTexts, configuration, () => json(configuration.value));
    let fields = `"seq":${seq},"fate":${fateText},"value":${valueText},"context":${contextText},"status":"${configuration.status}"`;
    if (configuration.status === "done" && result !== undefined) fields += `,"output":${json(toJson(result))}`;
    if (configuration.status === "error" && replay.system) fields += `,"error":${json(toJson(result))}`;
    const needsExplaining = fate !== undefined && (fate > FATE_NUMBERS.updated || breached.has(seq));
    if (needsExplaining) fields += `,"explanation":${json(explanationText(replay, timeline, position))}`;
    const uncertain = uncertainAt(doubts, timeline.id, position);
    if (uncertain) fields += `,"uncertain":${json(uncertain)}`;
    return `{${fields}}`;
  };
}

function stateItems(replay: Replay, timeline: MachineTimeline, from: number, doubts: Doubts): ListPiece {
  const [root] = replay.timelines.values();
  const listsOnlyOwnRows = replay.system !== undefined && timeline !== root;
  const writeState = stateWriter(replay, timeline, doubts);
  const items: string[] = [];
  let size = 0;
  const lastWritten = timeline.scan(from, replay.rows.length, (position, cursor) => {
    if (listsOnlyOwnRows && !isStart(timeline, position) && replay.takerOf(position, timeline) !== timeline)
      return false;
    const item = writeState(position, cursor);
    items.push(item);
    size += item.length;
    return size >= PIECE_CHARACTERS;
  });
  return { items, next: lastWritten === undefined ? undefined : lastWritten + 1 };
}

/** What stands before a list's first item. */
function listOpening(run: string, timelines: MachineTimeline[], list: number): string {
  if (list === 0) return `{"run":${json(run)},"rows":[`;
  return `${list > 1 ? "," : ""}${json(timelines[list - 1].id)}:[`;
}

/** `next` is the bookmark to ask with for the following piece, and undefined after the last. */
export const trace = query({ ...RUN, ...ONLY_MACHINE, bookmark: z.optional(BOOKMARK) }, async (context, input) => {
  const { run, machine, bookmark: { list, from } = { list: 0, from: 0 } } = input;
  const replay = await context.replay(run);
  const timelines = chooseMachines(replay.timelines.values(), machine);
  const doubts = list === 0 ? {} : await doubtsAbout(context.reader, replay);
  const { items, next } = list === 0 ? rowItems(replay, from) : stateItems(replay, timelines[list - 1], from, doubts);
  const error = replay.error();
  const piece = (text: string, following?: TraceBookmark) => ({
    text,
    next: following,
    error,
    hasMachine: timelines.length > 0,
  });

  let text = from === 0 ? listOpening(run, timelines, list) : "";
  if (from > 0 && items.length > 0) text += ",";
  text += items.join(",");
  if (next !== undefined) return piece(text, { list, from: next });
  text += list === 0 ? '],"machines":{' : "]";
  if (list < timelines.length) return piece(text, { list: list + 1, from: 0 });
  return piece(`${text}}${error ? `,"error":${json(error)}` : ""}}`);
});
