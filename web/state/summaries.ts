import { create } from "zustand";
import type { CheckResult } from "../../shared/analysis/check/check-result.ts";
import { failedSummary } from "../../shared/queries/views/failed-summary.ts";
import type { Summary } from "../../shared/queries/views/summary.ts";
import type { Run } from "../../shared/runs/run.ts";
import { isShort, LONGEST_UNASKED } from "../../shared/runs/run-length.ts";
import { latest, sleep } from "./latest.ts";
import { useProject } from "./project.ts";
import { needsUsage, readUsages } from "./usages.ts";
import { background } from "./worker/queries.ts";

// Fills in what the list shows of each run, in the background: first what is on screen, and long runs last.

interface Summaries {
  byRun: Map<string, Summary>;
  checks: Map<string, CheckResult["verdict"]>;
}

const BATCH = 100;

export const useSummaries = create<Summaries>(() => ({ byRun: new Map(), checks: new Map() }));

/** For each run, the edition that was last summarised, and the one that was last checked. */
const summarised = new Map<string, string>();
const checked = new Map<string, string>();
/** The runs on a screen. Their summaries come from there, and nothing is done here while one is loading. */
const opened = new Map<string, { loading: boolean }>();
let visible: string[] = [];
/** The generation of the code for which the kept summaries were fetched. */
let keptFor: number | undefined;

/** Changes when the run does, or the code that replays it. */
const editionOf = ({ stamp }: Pick<Run, "stamp">): string => `${useProject.getState().generation} ${stamp}`;

export function noteSummaries(summaries: Summary[]): void {
  for (const summary of summaries) summarised.set(summary.run, editionOf(summary));
  useSummaries.setState(({ byRun }) => ({
    byRun: new Map([...byRun, ...summaries.map((each) => [each.run, each] as const)]),
  }));
}

export function noteOpen(run: string, state: { loading: boolean } | undefined): void {
  if (state) opened.set(run, state);
  else opened.delete(run);
  fill();
}

export function noteVisible(runs: string[]): void {
  visible = runs;
  fill();
}

function needsSummary(run: Run): boolean {
  return summarised.get(run.id) !== editionOf(run) && !opened.has(run.id) && run.rows <= LONGEST_UNASKED;
}

function needsCheck(run: Run): boolean {
  return (run.hasFrames || run.hasStates) && checked.get(run.id) !== editionOf(run);
}

async function check(runs: Run[]): Promise<void> {
  for (const run of runs) checked.set(run.id, editionOf(run));
  const { json } = await background().check({ runs: runs.map(({ id }) => id) });
  const verdicts = json.runs.map(({ run, verdict }) => [run, verdict] as const);
  useSummaries.setState(({ checks }) => ({ checks: new Map([...checks, ...verdicts]) }));
}

async function summarise(runs: Run[]): Promise<void> {
  // Taken first, so that a change while the worker is busy leads to another summary.
  const editions = runs.map(editionOf);
  const summaries = await background()
    .summaries({ runs: runs.map(({ id }) => id) })
    .catch(() => runs.map(({ id, stamp }) => failedSummary(id, stamp)));
  noteSummaries(summaries);
  for (const [index, { id }] of runs.entries()) summarised.set(id, editions[index]);
}

/** Takes what earlier visits and commands have kept: of these runs, or of every short one. */
async function takeKept(runs?: string[]): Promise<void> {
  const { generation } = useProject.getState();
  const kept = await background().keptSummaries({ runs });
  if (useProject.getState().generation === generation) noteSummaries(kept.filter(({ run }) => !opened.has(run)));
}

/** Rests afterwards, as a long run that is still growing would otherwise be read again without a pause. */
async function summariseLong(run: Run): Promise<void> {
  const started = performance.now();
  await takeKept([run.id]);
  if (needsSummary(run)) await summarise([run]);
  await sleep(2 * (performance.now() - started));
}

/** Starts the most urgent piece of work, if there is any that can be done now. */
function startNext(): Promise<void> | undefined {
  const { listing, byId, trouble, generation } = useProject.getState();
  const isLoading = [...opened.values()].some(({ loading }) => loading);
  if (!listing || trouble || isLoading) return undefined;

  if (keptFor !== generation) {
    keptFor = generation;
    return takeKept();
  }
  const onScreen = visible.flatMap((id) => byId.get(id) ?? []);
  const shown = onScreen.filter(isShort);
  if (shown.some(needsSummary)) return summarise(shown.filter(needsSummary).slice(0, BATCH));
  if (onScreen.some(needsUsage)) return readUsages(onScreen.filter(needsUsage));
  if (shown.some(needsCheck)) return check(shown.filter(needsCheck));

  const others = listing.runs.filter(needsSummary);
  if (others.some(isShort)) return summarise(others.filter(isShort).slice(0, BATCH));
  const [shortest] = others.sort((a, b) => a.rows - b.rows);
  return shortest && summariseLong(shortest);
}

const fill = latest(async () => {
  try {
    for (let work = startNext(); work; work = startNext()) await work;
  } catch {
    // The list does without, until the next change to the project starts this again.
  }
});

useProject.subscribe(fill);
