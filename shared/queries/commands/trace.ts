import * as z from "zod/mini";
import type { MachineTimeline, PositionRange } from "../../replay/machine-timeline.ts";
import { sayNoMachine } from "../../replay/no-machine.ts";
import type { Replay } from "../../replay/replay.ts";
import type { RunError } from "../../replay/run-error.ts";
import type { Row } from "../../runs/row.ts";
import { toJson } from "../../values/json.ts";
import type { Mask } from "../../values/mask.ts";
import type { Sentence } from "../../values/sentence.ts";
import { chooseMachines } from "../choose-machine.ts";
import type { QueryContext } from "../context.ts";
import { doubtsAbout } from "../page/run-queries.ts";
import { query } from "../query.ts";
import { isStart, type StateForm, stateWriter } from "../views/traced-states.ts";
import { errorIn, positionsIn, TRACED, tracedReplay } from "./trace-range.ts";

// A long run's trace is large, so it is answered as JSON text, a piece at a time. The pieces joined are one object:
// a list of the rows, and then a list of states for each machine.

/** Where the next piece starts. List 0 is the rows, and list n the nth machine's states. */
const BOOKMARK = z.object({ list: z.number(), after: z.optional(z.number()) });

const INPUT = { ...TRACED, changes: z.optional(z.boolean()), bookmark: z.optional(BOOKMARK) };

export type TraceBookmark = z.output<typeof BOOKMARK>;

export interface TracePiece {
  text: string;
  /** The bookmark to ask with for the following piece. Undefined after the last. */
  next: TraceBookmark | undefined;
  error: RunError | undefined;
  noMachine: Sentence | undefined;
}

/** Some items of a list and, where more may follow, the position of the last of them. */
interface ListPiece {
  items: string[];
  cutAfter: number | undefined;
}

const PIECE_CHARACTERS = 500_000;
const json = JSON.stringify;

function taggedRowJson({ record: _, ...row }: Row): object {
  const isRecorded = row.kind === "signal" && row.actor !== undefined;
  return { ...row, payload: toJson(row.payload), ...(isRecorded && { sender: row.sender ?? null }) };
}

function rowItems({ rows, program }: Replay, [first, last]: PositionRange): ListPiece {
  const items: string[] = [];
  let size = 0;
  for (let position = Math.max(first, 1); position <= last; position++) {
    const row = rows[position - 1];
    const item = json(program.decoder.tagged ? taggedRowJson(row) : row);
    items.push(item);
    size += item.length;
    if (size >= PIECE_CHARACTERS) return { items, cutAfter: position };
  }
  return { items, cutAfter: undefined };
}

function stateItems(
  replay: Replay,
  timeline: MachineTimeline,
  [first, last]: PositionRange,
  form: StateForm,
): ListPiece {
  const [root] = replay.timelines.values();
  const listsOnlyOwnRows = replay.system !== undefined && timeline !== root;
  const writeState = stateWriter(replay, timeline, form);
  const items: string[] = [];
  let size = 0;
  const cutAfter = timeline.scan(first, last, (position, cursor) => {
    if (listsOnlyOwnRows && !isStart(timeline, position) && replay.takerOf(position, timeline) !== timeline)
      return false;
    const item = writeState(position, cursor);
    items.push(item);
    size += item.length;
    return size >= PIECE_CHARACTERS;
  });
  return { items, cutAfter };
}

function hasStartedBy(timeline: MachineTimeline, position: number): boolean {
  return timeline.configurationAt(Math.min(position, timeline.lastPosition)) !== undefined;
}

/** What stands before a list's first item. */
function listOpening(run: string, timelines: MachineTimeline[], list: number): string {
  if (list === 0) return `{"run":${json(run)},"rows":[`;
  return `${list > 1 ? "," : ""}${json(timelines[list - 1].id)}:[`;
}

/** `mask` is for what can't be masked afterwards: the changes of a context, and the values that an explanation quotes. */
export async function tracePiece(
  context: QueryContext,
  input: z.output<z.ZodMiniObject<typeof INPUT>>,
  mask?: Mask,
): Promise<TracePiece> {
  const { run, machine, changes, bookmark: { list, after } = { list: 0 } } = input;
  const replay = await tracedReplay(context, input, { isFirstPiece: input.bookmark === undefined, explains: true });
  const [first, last] = positionsIn(replay, input);
  // A replay may or may not know of the actors that start after the range.
  const isListed = (timeline: MachineTimeline): boolean =>
    machine !== undefined || !replay.system || input.to === undefined || hasStartedBy(timeline, last);
  const timelines = chooseMachines(replay.timelines.values(), machine).filter(isListed);
  const positions: PositionRange = [after === undefined ? first : after + 1, last];

  async function statesOf(timeline: MachineTimeline): Promise<ListPiece> {
    const doubts = await doubtsAbout(context.reader, replay);
    const before = changes && after !== undefined ? timeline.cursorAt(after) : undefined;
    return stateItems(replay, timeline, positions, { doubts, changes, before, mask });
  }

  const { items, cutAfter } = list === 0 ? rowItems(replay, positions) : await statesOf(timelines[list - 1]);
  const error = errorIn(replay, input);
  const noMachine = sayNoMachine(replay);
  const piece = (text: string, next?: TraceBookmark): TracePiece => ({ text, next, error, noMachine });

  let text = after === undefined ? listOpening(run, timelines, list) : "";
  if (after !== undefined && items.length > 0) text += ",";
  text += items.join(",");
  if (cutAfter !== undefined) return piece(text, { list, after: cutAfter });
  text += list === 0 ? '],"machines":{' : "]";
  if (list < timelines.length) return piece(text, { list: list + 1 });
  return piece(`${text}}${error ? `,"error":${json(error)}` : ""}}`);
}

export const trace = query(INPUT, (context, input) => tracePiece(context, input));
