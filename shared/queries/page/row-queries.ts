import * as z from "zod/mini";
import { firstWhere } from "../../analysis/search/first-where.ts";
import { type SearchedMachine, searchRows } from "../../analysis/search/search-rows.ts";
import { FATES } from "../../replay/fate.ts";
import { FoldedTimeline } from "../../replay/folded-timeline.ts";
import type { MachineTimeline } from "../../replay/machine-timeline.ts";
import type { Replay } from "../../replay/replay.ts";
import { ABSENT, type Path, valueAt } from "../../values/entries.ts";
import { toJson } from "../../values/json.ts";
import { keep } from "../../values/kept.ts";
import { wholeValueOf } from "../../values/whole-value.ts";
import { MACHINE, MOMENT, query, RUN } from "../query.ts";
import { inputTree } from "../views/actor-input.ts";
import { momentAt, valuesAt } from "../views/moment.ts";
import { rowLine } from "../views/row-lines.ts";

/** How many children to show of each value, by its `pathKey`. */
const OPENED = z.record(z.string(), z.number());

export const moment = query({ ...MOMENT, opened: OPENED }, async (context, input) => {
  const { open, replay, timeline, position } = await context.findSoFar(input);
  const locator = await replay.file?.locator();
  const options = { opened: input.opened, locator, history: open.knownHistory, blames: open.loaded };
  return momentAt(replay, timeline, position, options);
});

export const lines = query(
  { ...MACHINE, indexes: z.array(z.number()), payloads: z.optional(z.boolean()) },
  async (context, input) => {
    const { replay, timeline } = await context.findSoFar(input);
    const present = input.indexes.filter((index) => index < replay.rows.length);
    return present.map((index) => rowLine(replay, timeline, index, { payloads: input.payloads }));
  },
);

/** What an actor of a recording was started with. */
export const actorInput = query(
  { ...RUN, actor: z.string(), opened: OPENED },
  async (context, { run, actor, opened }) => {
    const { replay } = await context.findSoFar({ run, machine: null });
    return inputTree(actor, replay.system?.startOf(actor)?.input, opened);
  },
);

/** The path starts with `payload`, `context` or `output`, or is in an actor's input. */
function valueOfMoment(replay: Replay, timeline: MachineTimeline | undefined, position: number, path: Path): unknown {
  const [root, actor, ...inInput] = path;
  if (root === "inputs") return valueAt(replay.system?.startOf(String(actor))?.input, inInput);
  return valueAt(valuesAt(replay, timeline, position), path);
}

const VALUE = { ...MOMENT, path: z.array(z.union([z.string(), z.number()])) };

export type ValueAddress = z.output<z.ZodMiniObject<typeof VALUE>>;

/** The value at a path, as JSON to paste. */
export const valueText = query(VALUE, async (context, { path, ...address }) => {
  const { replay, timeline, position } = await context.find(address);
  const value = valueOfMoment(replay, timeline, position, path);
  const keepsTags = path[0] === "payload" && replay.program.decoder.tagged;
  const present = value === ABSENT ? null : value;
  return JSON.stringify(keepsTags && replay.system ? keep(present) : toJson(present, keepsTags), null, 2);
});

/** The same value, to be read. */
export const wholeValue = query(VALUE, async (context, { path, ...address }) => {
  const { replay, timeline, position } = await context.find(address);
  return wholeValueOf(valueOfMoment(replay, timeline, position, path));
});

export function searchedMachine(
  { system }: Replay,
  timeline: MachineTimeline | undefined,
): SearchedMachine | undefined {
  if (system) return { fates: system.rowFates(), events: [], seqs: [] };
  if (!timeline) return undefined;
  const fold = timeline instanceof FoldedTimeline && !timeline.refusal ? timeline.result.fold : undefined;
  return { fates: timeline.columns().fates, events: fold?.events ?? [], seqs: fold?.seqs ?? [] };
}

const ROW_FILTER = z.object({
  text: z.string(),
  fates: z.array(z.enum(FATES)),
  group: z.nullable(z.string()),
  actor: z.optional(z.string()),
});

/** The indexes of the rows that pass the filter. */
export const search = query({ ...MACHINE, filter: ROW_FILTER }, async (context, input) => {
  const { replay, timeline } = await context.find(input);
  return searchRows(replay.rows, searchedMachine(replay, timeline), input.filter);
});

/** The first seq at which the expression holds, and the paths in it that no row has. */
export const seqWhere = query({ ...MACHINE, expression: z.string() }, async (context, input) => {
  const { replay, timeline } = await context.find(input);
  const { position, unknownPaths = [] } = timeline ? firstWhere(replay, timeline, input.expression) : {};
  return { seq: position === undefined ? null : replay.seqAt(position), unknownPaths };
});

/** The nearest other seq, in that direction, whose row enters the state or takes the transition with that id. */
export const seqTouching = query(
  { ...MOMENT, id: z.string(), direction: z.literal([1, -1]) },
  async (context, { id, direction, ...address }) => {
    const { replay, timeline, position } = await context.find(address);
    const found = timeline?.find(position + direction, direction, (at) => timeline.touches(at, id));
    return found === undefined ? null : replay.seqAt(found);
  },
);
