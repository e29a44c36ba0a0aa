import { create } from "zustand";
import type { CheckResult } from "../../shared/analysis/check/check-result.ts";
import type { SummaryGroup } from "../../shared/queries/summaries/summary-store.ts";
import { failedSummary } from "../../shared/queries/views/failed-summary.ts";
import type { Summary } from "../../shared/queries/views/summary.ts";
import type { Run } from "../../shared/runs/run.ts";
import { isShort, LONGEST_UNASKED } from "../../shared/runs/run-length.ts";
import { latest, sleep } from "./latest.ts";
import { get, useProject } from "./project.ts";
import { needsUsage, readUsages } from "./usages.ts";
import { WaitingRuns } from "./waiting-runs.ts";
import { background } from "./worker/queries.ts";

// Fills in what the list shows of each run, in the background: first what is on screen, and long runs last.

interface Summaries {
  byRun: Map<string, Summary>;
  /** The runs whose summaries were made under today's code. The others' are still shown, until they are replaced. */
  current: ReadonlySet<string>;
  checks: Map<string, CheckResult["verdict"]>;
  /** From the page's start or a change of the code, until each run has had its turn. */
  isCounting: boolean;
}

const BATCH = 100;
/** Showing summaries costs work for every run, so those off screen wait until they are this share of the list. */
const SHOWN_TOGETHER = 1 / 10;

export const useSummaries = create<Summaries>(() => ({
  byRun: new Map(),
  current: new Set(),
  checks: new Map(),
  isCounting: true,
}));

/** For each run, the edition that was last summarised, and the one that was last checked. */
const summarised = new Map<string, string>();
const checked = new Map<string, string>();
/** The runs on a screen. Their summaries come from there, and nothing is done here while one is loading. */
const opened = new Map<string, { loading: boolean }>();
let visible: string[] = [];
/** Large runs that were not folded, to leave the memory to a very long one that is open. */
const putOff = new Set<string>();
/** Made, and not yet shown. */
const unshown = new Map<string, Summary>();
/** Undefined where it must be drawn up again. */
let waiting: WaitingRuns | undefined;
/** The generation of the code for which the kept summaries were fetched. */
let keptFor: number | undefined;

/** Changes when the run does, or the code that replays it. */
const editionOf = ({ stamp }: Pick<Run, "stamp">): string => `${useProject.getState().generation} ${stamp}`;

function show(): void {
  if (unshown.size === 0) return;
  const byRun = new Map(useSummaries.getState().byRun);
  const current = new Set(useSummaries.getState().current);
  for (const [run, summary] of unshown) {
    byRun.set(run, summary);
    current.add(run);
  }
  unshown.clear();
  useSummaries.setState({ byRun, current });
}

export function noteSummaries(summaries: Summary[]): void {
  for (const summary of summaries) {
    summarised.set(summary.run, editionOf(summary));
    unshown.set(summary.run, summary);
  }
  show();
}

export function isRunLoading(): boolean {
  return [...opened.values()].some(({ loading }) => loading);
}

function isVeryLongRunOpen(): boolean {
  const { byId } = useProject.getState();
  return [...opened.keys()].some((id) => (byId.get(id)?.rows ?? 0) > LONGEST_UNASKED);
}

/** Whether the list goes without the run's state until that run is opened. */
export function isTooLargeForList({ id, rows }: Run): boolean {
  return rows > LONGEST_UNASKED || putOff.has(id);
}

export function noteOpen(run: string, state: { loading: boolean } | undefined): void {
  if (state) opened.set(run, state);
  else opened.delete(run);
  if (!isVeryLongRunOpen()) {
    for (const id of putOff) summarised.delete(id);
    putOff.clear();
  }
  waiting = undefined;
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
  return (run.hasFrames || run.hasStates) && checked.get(run.id) !== editionOf(run) && !putOff.has(run.id);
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
  const { generation } = useProject.getState();
  const summaries = await background()
    .summaries({ runs: runs.map(({ id }) => id), onlySmall: isVeryLongRunOpen() })
    .catch(() => runs.map(({ id }) => failedSummary(id)));
  if (useProject.getState().generation !== generation) return;
  for (const summary of summaries) unshown.set(summary.run, summary);
  for (const [index, { id }] of runs.entries()) {
    summarised.set(id, editions[index]);
    if (!unshown.has(id)) putOff.add(id);
  }
  if (summaries.length < runs.length) useSummaries.setState({});
}

async function readKept(runs: string[] | undefined): Promise<Summary[]> {
  const { isCodeCurrent } = background();
  const groups = await get<SummaryGroup[]>(`read/kept?${new URLSearchParams({ q: JSON.stringify({ runs }) })}`);
  const areCurrent = await Promise.all(groups.map(({ reads }) => isCodeCurrent({ reads })));
  return groups.flatMap(({ summaries }, index) => (areCurrent[index] ? summaries : []));
}

/** Takes what earlier visits and commands have kept: of these runs, or of every short one. */
async function takeKept(runs?: string[]): Promise<void> {
  const { generation } = useProject.getState();
  // Those that can't be had are made again.
  const kept = await readKept(runs).catch(() => []);
  if (useProject.getState().generation === generation) noteSummaries(kept.filter(({ run }) => !opened.has(run)));
}

/** Rests afterwards, as a long run that is still growing would otherwise be read again without a pause. */
async function summariseLong(run: Run): Promise<void> {
  const started = performance.now();
  await takeKept([run.id]);
  if (needsSummary(run)) await summarise([run]);
  show();
  await sleep(2 * (performance.now() - started));
}

function startOffScreen(runs: Run[]): Promise<void> | undefined {
  waiting ??= new WaitingRuns(runs, needsSummary, useSummaries.getState().current);
  const batch = waiting.take(BATCH);
  if (batch.length > 0 && isShort(batch[0])) return summarise(batch);
  show();
  const [long] = batch;
  const { current, isCounting } = useSummaries.getState();
  if (isCounting && (!long || current.has(long.id))) useSummaries.setState({ isCounting: false });
  return long && summariseLong(long);
}

/** Starts the most urgent piece of work, if there is any that can be done now. */
function startNext(): Promise<void> | undefined {
  const { listing, byId, trouble, generation } = useProject.getState();
  if (!listing || trouble || isRunLoading()) return undefined;

  if (keptFor !== generation) {
    keptFor = generation;
    return takeKept();
  }
  if (unshown.size >= SHOWN_TOGETHER * byId.size || visible.some((id) => unshown.has(id))) show();
  const onScreen = visible.flatMap((id) => byId.get(id) ?? []);
  const shown = onScreen.filter(isShort);
  if (shown.some(needsSummary)) return summarise(shown.filter(needsSummary).slice(0, BATCH));
  if (onScreen.some(needsUsage)) return readUsages(onScreen.filter(needsUsage));
  if (shown.some(needsCheck)) return check(shown.filter(needsCheck));
  return startOffScreen(listing.runs);
}

const fill = latest(async () => {
  // The list does without a piece that fails, until its run or the code changes.
  for (let work = startNext(); work; work = startNext()) await work.catch(() => {});
});

useProject.subscribe(({ generation }, before) => {
  waiting = undefined;
  if (generation !== before.generation) {
    unshown.clear();
    useSummaries.setState({ current: new Set(), isCounting: true });
  }
  fill();
});
