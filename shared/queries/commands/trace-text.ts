// What a trace is printed from as text: its tables, and then their lines, some at a time.

import * as z from "zod/mini";
import { uncertainAt } from "../../analysis/uncertain-at.ts";
import type { MachineTimeline } from "../../replay/machine-timeline.ts";
import { sayNoMachine } from "../../replay/no-machine.ts";
import type { Replay } from "../../replay/replay.ts";
import { chooseMachines } from "../choose-machine.ts";
import { doubtsAbout } from "../page/run-queries.ts";
import { query } from "../query.ts";
import { rowLine, stateText } from "../views/row-lines.ts";
import { errorIn, positionsIn, TRACED, tracedReplay } from "./trace-range.ts";

export interface TraceTable {
  /** Null in a run without a machine. */
  machine: string | null;
  /** Its state before any row, where that is in the range. */
  start?: string;
  /** Those of the rows that it lists. */
  indexes: number[];
  /** Why any of its states is uncertain. */
  uncertain: string[];
}

/** A recording has one table, with all its actors' rows or with the named one's. Any other run has one for each machine. */
function tabledMachines({ system, timelines }: Replay, named: string | undefined): MachineTimeline[] {
  const chosen = chooseMachines(timelines.values(), named);
  return system ? chosen.slice(0, 1) : chosen;
}

export const traceTables = query(TRACED, async (context, traced) => {
  const replay = await tracedReplay(context, traced, { isFirstPiece: true });
  const [first, last] = positionsIn(replay, traced);
  const positions = Array.from({ length: last - first + 1 }, (_, index) => first + index);
  const indexes = positions.filter((position) => position > 0).map((position) => position - 1);
  const doubts = await doubtsAbout(context.reader, replay);

  function tableOf(timeline: MachineTimeline): TraceTable {
    const isOwn = (index: number): boolean => replay.takerOf(index + 1, timeline) === timeline;
    const reasons = positions.flatMap((position) => uncertainAt(doubts, timeline.id, position) ?? []);
    return {
      machine: timeline.id,
      start: first === 0 && timeline.cursorAt(0) ? stateText(timeline, 0) : undefined,
      indexes: traced.machine === undefined ? indexes : indexes.filter(isOwn),
      uncertain: [...new Set(reasons)],
    };
  }

  const tables = tabledMachines(replay, traced.machine).map(tableOf);
  if (tables.length === 0) tables.push({ machine: null, indexes, uncertain: [] });
  return {
    tables,
    isRecording: replay.system !== undefined,
    error: errorIn(replay, traced),
    noMachine: sayNoMachine(replay),
  };
});

/** `table` is a table's machine. */
export const traceLines = query(
  { ...TRACED, table: z.nullable(z.string()), indexes: z.array(z.number()) },
  async (context, { table, indexes, ...traced }) => {
    const replay = await tracedReplay(context, traced, { isFirstPiece: false });
    const timeline = table === null ? undefined : replay.timelines.get(table);
    return indexes.map((index) => rowLine(replay, timeline, index, {}));
  },
);
