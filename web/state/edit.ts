// After each save, counts in the background which runs the saves since the base change.

import { create } from "zustand";
import type { RunEffect } from "../../shared/queries/page/edit-queries.ts";
import { hasEnded, isImagined, type Run } from "../../shared/runs/run.ts";
import { isShort, LONGEST_UNASKED } from "../../shared/runs/run-length.ts";
import { hasCode, type Problem } from "../../shared/values/error.ts";
import { addToGroup } from "../../shared/values/groups.ts";
import { latest, sleep } from "./latest.ts";
import { post, useProject } from "./project.ts";
import { useRoute } from "./route.ts";
import { isRunLoading } from "./summaries.ts";
import { background } from "./worker/queries.ts";

export interface ChangedRun {
  run: Run;
  effect: RunEffect;
}

export interface EditCount {
  total: number;
  counted: number;
  /** The unfinished come first. */
  changed: ChangedRun[];
  /** How many runs' code no longer loads, and why the first's doesn't. */
  broken: number;
  problem: Problem | undefined;
  /** For each of the counted runs that could not be compared, why. */
  obstacles: string[];
}

const BATCH = 100;
const DISMISSED = "dismissed-edit";
/** A run that is being opened has the workers and the server to itself for this long, and then until it has loaded. */
const HEAD_START_MS = 500;

/** Without a count, there is no edit to tell of. */
export const useEdit = create<{ count: EditCount | undefined }>(() => ({ count: undefined }));

/** A simulation or a what-if never ends, and nothing waits on it. */
export function isUnfinished(run: Run): boolean {
  return !hasEnded(run) && !isImagined(run);
}

function unfinishedFirst(a: Run, b: Run): number {
  return Number(isUnfinished(b)) - Number(isUnfinished(a));
}

/** Short runs go together, and before the long ones. */
function batchesOf(runs: Run[]): Run[][] {
  const short = runs.filter(isShort).sort(unfinishedFirst);
  const long = runs.filter((run) => !isShort(run)).sort((a, b) => unfinishedFirst(a, b) || a.rows - b.rows);
  const count = Math.ceil(short.length / BATCH);
  const batches = Array.from({ length: count }, (_, index) => short.slice(index * BATCH, (index + 1) * BATCH));
  return [...batches, ...long.map((run) => [run])];
}

/** Undefined where the base or the server is gone. The page hears of that, and counts again. */
async function effectsOn(runs: Run[], base: string): Promise<RunEffect[] | undefined> {
  const unchecked = (obstacle: string): RunEffect[] =>
    runs.map(({ id }) => ({ run: id, verdict: "unchecked", obstacle, text: [] }));
  if (runs[0].rows > LONGEST_UNASKED) return unchecked("with too many rows");
  return background()
    .changedRuns({ runs: runs.map(({ id }) => id), base })
    .catch((error) => (hasCode(error, "CODE_GONE", "OFFLINE") ? undefined : unchecked("whose replay crashed")));
}

function withBatch(count: EditCount, runs: Run[], effects: RunEffect[]): EditCount {
  const byId = new Map(runs.map((run) => [run.id, run]));
  const differing = effects.filter(({ verdict, broken }) => verdict === "differs" && !broken);
  const changed = differing.map((effect) => ({ run: byId.get(effect.run) as Run, effect }));
  const problems = effects.flatMap(({ broken }) => broken ?? []);
  return {
    total: count.total,
    counted: count.counted + runs.length,
    changed: [...count.changed, ...changed].sort((a, b) => unfinishedFirst(a.run, b.run)),
    broken: count.broken + problems.length,
    problem: count.problem ?? problems[0],
    obstacles: [...count.obstacles, ...effects.flatMap(({ obstacle }) => obstacle ?? [])],
  };
}

/** Rises whenever the count that is under way is no longer wanted. */
let turn = 0;

async function countAfresh(): Promise<void> {
  const ownTurn = ++turn;
  const { edit, listing } = useProject.getState();
  const runs = listing?.runs ?? [];
  if (!edit || runs.length === 0 || sessionStorage.getItem(DISMISSED) === edit.stamp) {
    return useEdit.setState({ count: undefined });
  }
  let count: EditCount = { total: runs.length, counted: 0, changed: [], broken: 0, problem: undefined, obstacles: [] };
  useEdit.setState({ count });
  for (const batch of batchesOf(runs)) {
    const effects = await effectsOn(batch, edit.base.id);
    if (turn !== ownTurn || !effects) return;
    count = withBatch(count, batch, effects);
    useEdit.setState({ count });
  }
}

/** Hides the notice until the next save. The base stays. */
export function dismissEdit(): void {
  sessionStorage.setItem(DISMISSED, useProject.getState().edit?.stamp ?? "");
  countAfresh();
}

export function takeAsBase(): Promise<void> {
  return post("base", {});
}

const filesRead = new Set<string>();

/** The base holds only what has been read, so each file with runs is read before the user can have edited it. */
const readNewFiles = latest(async () => {
  if (filesRead.size === 0 && useRoute.getState().route.screen !== "home") await sleep(HEAD_START_MS);
  while (isRunLoading()) await sleep(HEAD_START_MS);
  const runsByFile = new Map<string, Run[]>();
  for (const run of useProject.getState().listing?.runs ?? []) {
    if (run.workflow !== null && !filesRead.has(run.workflow)) addToGroup(runsByFile, run.workflow, run);
  }
  for (const [file, runs] of runsByFile) {
    filesRead.add(file);
    await background()
      .readCode({ run: (runs.find(isShort) ?? runs[0]).id })
      .catch(() => filesRead.delete(file));
  }
});

/** Called once at start-up. */
export function followEdits(): void {
  useProject.subscribe((now, before) => {
    // A server that has been restarted has read nothing.
    const isBack = before.trouble !== undefined && now.trouble === undefined;
    if (isBack) filesRead.clear();
    if (isBack || now.listing !== before.listing) readNewFiles();
    if (now.edit !== before.edit) countAfresh();
  });
}
