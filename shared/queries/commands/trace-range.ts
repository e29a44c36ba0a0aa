import * as z from "zod/mini";
import type { PositionRange } from "../../replay/machine-timeline.ts";
import type { Replay } from "../../replay/replay.ts";
import type { RunError } from "../../replay/run-error.ts";
import { FoldbackError } from "../../values/error.ts";
import type { QueryContext } from "../context.ts";
import { ONLY_MACHINE, RUN } from "../query.ts";
import { refuseSeqPastEnd } from "./state.ts";

/** `from` and `to` are the first and the last seq to show. The start counts as -1. */
export const TRACED = { ...RUN, ...ONLY_MACHINE, from: z.optional(z.number()), to: z.optional(z.number()) };

export type Traced = z.output<z.ZodMiniObject<typeof TRACED>>;

/** A run's start is not held as a whole run is, and a trace comes back for it with each piece. */
const latestStart = new WeakMap<QueryContext, { key: string; replay: Replay }>();

/** Reads no row after `to` that can't matter. A trace's later pieces get the replay that its first did. */
export async function tracedReplay(context: QueryContext, traced: Traced, isFirstPiece: boolean): Promise<Replay> {
  const { run, machine, to } = traced;
  if (to === undefined) return context.replay(run);
  const key = JSON.stringify([run, machine, to]);
  const latest = latestStart.get(context);
  if (!isFirstPiece && latest?.key === key) return latest.replay;
  const replay = await context.replayUpTo(run, to, machine);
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
