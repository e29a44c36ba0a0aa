import * as z from "zod/mini";
import { matchesDescriptor } from "../../machine/chart.ts";
import type { MachineTimeline, PositionRange } from "../../replay/machine-timeline.ts";
import type { Replay } from "../../replay/replay.ts";
import type { RunError } from "../../replay/run-error.ts";
import { FoldbackError } from "../../values/error.ts";
import { chooseMachines } from "../choose-machine.ts";
import type { QueryContext } from "../context.ts";
import { ONLY_MACHINE, RUN } from "../query.ts";
import { refuseSeqPastEnd } from "./state.ts";

/** `from` and `to` are the first and the last seq to show. The start counts as -1. */
export const TRACED = { ...RUN, ...ONLY_MACHINE, from: z.optional(z.number()), to: z.optional(z.number()) };

export type Traced = z.output<z.ZodMiniObject<typeof TRACED>>;

/** A run's start is not held as a whole run is, and a trace comes back for it with each piece. */
const latestStart = new WeakMap<QueryContext, { key: string; replay: Replay }>();

/** The explanation of an ignored event tells when a state that handles it was next entered, however late. */
function looksAhead(timeline: MachineTimeline, from: number, to: number): boolean {
  for (const { seq, event } of timeline.dropped()) {
    if (seq < from) break;
    const isHandled = timeline.chart.transitions.some((each) => matchesDescriptor(each.event, event.type));
    if (seq <= to && isHandled) return true;
  }
  return false;
}

/**
 * Reads no row after `to` that can't matter. More can where the trace `explains` its rows. Its later pieces get the
 * replay that its first did.
 */
export async function tracedReplay(
  context: QueryContext,
  { run, machine, from = -1, to }: Traced,
  { isFirstPiece, explains = false }: { isFirstPiece: boolean; explains?: boolean },
): Promise<Replay> {
  if (to === undefined) return context.replay(run);
  const key = JSON.stringify([run, machine, from, to, explains]);
  const latest = latestStart.get(context);
  if (!isFirstPiece && latest?.key === key) return latest.replay;
  const start = await context.replayUpTo(run, to, machine);
  const needsAll =
    explains && chooseMachines(start.timelines.values(), machine).some((each) => looksAhead(each, from, to));
  const replay = needsAll ? await context.replay(run) : start;
  latestStart.set(context, { key, replay });
  return replay;
}

export function positionsIn(replay: Replay, { from = -1, to }: Traced): PositionRange {
  if (to !== undefined && from > to) {
    throw new FoldbackError("BAD_REQUEST", `The range of rows starts at ${from}, which is after its end, ${to}.`);
  }
  refuseSeqPastEnd(replay, from);
  return [from < 0 ? 0 : replay.positionOf(from - 1) + 1, replay.positionOf(to)];
}

/** A failure at a later row is no part of the range. */
export function errorIn(replay: Replay, { to = Number.POSITIVE_INFINITY }: Traced): RunError | undefined {
  const error = replay.error();
  return error && (error.seq ?? -1) <= to ? error : undefined;
}
