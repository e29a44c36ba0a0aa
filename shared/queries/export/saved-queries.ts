// Saved states must come out the same on every day and machine. So these queries stop their worker's clock for good,
// and are asked only of a worker that was started for them.

import * as z from "zod/mini";
import { checkStates, type StatesCheck } from "../../analysis/saved-states/check-states.ts";
import { saveStates, whyNoStates } from "../../analysis/saved-states/save-states.ts";
import type { Replay } from "../../replay/replay.ts";
import type { WholeRun } from "../../runs/run-reader.ts";
import type { SavedStates } from "../../runs/saved-states.ts";
import type { Mask } from "../../values/mask.ts";
import type { QueryContext } from "../context.ts";
import { query, RUN } from "../query.ts";

/** A run as a file holds it. */
export interface SavedRun extends WholeRun {
  states: SavedStates | undefined;
}

/** What the clock says while a file loads, and in a run whose rows have no times. */
const FIXED_TIME = Date.UTC(2000, 0, 1);

/** The code is told the time of the row that it is taking. */
function setClockByRows(replay: Replay): void {
  const { rows } = replay;
  replay.monitor.stoppedClock = (seq) => rows[replay.positionOf(seq) - 1]?.at ?? rows[0]?.at ?? FIXED_TIME;
}

function stopClock({ files }: QueryContext): void {
  files.monitor.stoppedClock = () => FIXED_TIME;
}

/** A run's `SavedStates` as JSON text, or why it has none. It must be the worker's first look at the run. */
export const savedStates = query({ ...RUN, root: z.string() }, async (context, { run, root }) => {
  stopClock(context);
  setClockByRows((await context.runs.get(run)).replay);
  const replay = await context.replay(run);
  const whyNone = whyNoStates(replay);
  if (whyNone) return { whyNone };
  const { states } = saveStates(replay, { wanted: "shown", root, onProgress: context.onProgress });
  return { json: JSON.stringify(states) };
});

/** A check, and the replay that it was made on. */
type SavedCheck = StatesCheck & { replay: Replay };

async function checkOne(context: QueryContext, saved: SavedRun, root: string, mask?: Mask): Promise<SavedCheck> {
  stopClock(context);
  const replay = await context.files.startReplay(saved.record);
  replay.append(replay.decode(saved.rows));
  setClockByRows(replay);
  return { ...checkStates(replay.settle(), saved.states, { root, mask, onProgress: context.onProgress }), replay };
}

export async function checkSavedRun(
  context: QueryContext,
  saved: SavedRun,
  root: string,
  mask?: Mask,
): Promise<SavedCheck> {
  const wasLoaded = context.files.has(saved.record.run.workflow ?? "");
  const check = await checkOne(context, saved, root, mask);
  if (!check.today || !wasLoaded || check.replay.file?.host.isStateless) return check;
  // An earlier run may have left its mark on the file's variables, such as a counter of ids.
  context.files.clear();
  return checkOne(context, saved, root, mask);
}

/** Checks a `SavedRun`, given as JSON text, with no store. Today's states are given only where they are to be accepted. */
export const checkSaved = query(
  { json: z.string(), root: z.string(), accept: z.boolean() },
  async (context, { json, root, accept }): Promise<StatesCheck & { canUpdate: boolean }> => {
    const check = await checkSavedRun(context, JSON.parse(json), root);
    return { result: check.result, canUpdate: check.today !== undefined, today: accept ? check.today : undefined };
  },
);
