import * as z from "zod/mini";
import { check, matchingFrames } from "../../analysis/check/check.ts";
import { uncertainAt } from "../../analysis/uncertain-at.ts";
import { type Doubts, doubtsOf } from "../../analysis/uncertainty.ts";
import { why } from "../../analysis/why/why.ts";
import type { Replay } from "../../replay/replay.ts";
import { asNamed } from "../../runs/edit-side.ts";
import type { RunReader } from "../../runs/run-reader.ts";
import { MACHINE, query, RUN } from "../query.ts";
import { historyView } from "../views/history-view.ts";
import { machineView, runView } from "../views/run-view.ts";

/** The run with at least `rows` rows loaded; without that, all. Ask again, for more, until it is `loaded`. */
export const open = query({ ...RUN, rows: z.optional(z.number()) }, async ({ runs }, { run, rows }) => {
  const wasHeld = runs.has(run);
  const held = await runs.get(run);
  if (wasHeld && held.loaded) await held.refresh();
  else await held.load(rows);
  const view = runView(held);
  return { ...view, run: asNamed(view.run, run) };
});

/** One machine's columns, which a recording's view holds only for its root. */
export const machine = query(MACHINE, async (context, address) => {
  const { timeline } = await context.findSoFar(address);
  return timeline ? machineView(timeline) : null;
});

/** For a run that is left half loaded, whose stream would otherwise hold one of the browser's few connections. */
export const pause = query(RUN, async ({ runs }, { run }) => {
  if (runs.has(run)) await (await runs.get(run)).pause();
});

export const history = query(RUN, async ({ runs, reader }, { run }) => {
  const held = await runs.getWhole(run);
  const { origin } = held.replay.record.run;
  const inherited = origin === "fork" || origin === "replay" ? await reader.frame(held.replay.scope.runId, 0) : null;
  return historyView(held.replay, await held.history(), inherited);
});

/** Why the run is where it is, with the commands that would move it. */
export const findings = query(RUN, async (context, { run }) => why(await context.replay(run), context.access, true));

/** The replay check of a run that is open anyway. */
export const checkRun = query(RUN, async ({ runs, access }, { run }) => {
  const held = await runs.getWhole(run);
  return check(held.replay, access, await held.history());
});

/** A long recording's check is done a little at a time, so that steps are answered in between. True once it is ready. */
export const checkAhead = query({ ...RUN, rows: z.number() }, async (context, { run, rows }) => {
  return (await context.replay(run)).system?.checkAhead(rows) ?? true;
});

/** Why the replay's states may not be what happened: all of them, or only those at one position. */
export function doubtsAbout(reader: RunReader, replay: Replay, position?: number): Promise<Doubts> {
  return doubtsOf(replay, () => matchingFrames(replay, reader), position);
}

export const doubts = query(RUN, async (context, { run }) => doubtsAbout(context.reader, await context.replay(run)));

/** The reasons of each machine whose last state is uncertain. Undefined where there is none. */
export async function uncertainAtEnd(
  reader: RunReader,
  replay: Replay,
  machine?: string,
): Promise<Record<string, string[]> | undefined> {
  const found = await doubtsAbout(reader, replay, replay.rows.length);
  const timelines = [...replay.timelines.values()].filter(({ id }) => machine === undefined || id === machine);
  const entries = timelines.map(({ id, lastPosition }) => [id, uncertainAt(found, id, lastPosition)]);
  const uncertain = entries.filter(([, reasons]) => reasons !== undefined);
  return uncertain.length > 0 ? Object.fromEntries(uncertain) : undefined;
}
