import { create } from "zustand";
import type { CheckResult } from "../../shared/analysis/check/check.ts";
import type { Summary } from "../../shared/queries/views/summary.ts";
import type { Run } from "../../shared/runs/run.ts";
import { PAGE_SEQS } from "../../shared/runs/run-source.ts";
import { latest, sleep } from "./latest.ts";
import { useProject } from "./project.ts";
import { background } from "./worker/queries.ts";

// Fills in what the list shows of each run, in the background: first what is on screen, and long runs last.

interface Summaries {
  byRun: Map<string, Summary>;
  checks: Map<string, CheckResult["verdict"]>;
}

const BATCH = 100;
/** A longer run would take seconds and hundreds of megabytes that nobody asked for. It is summarised when opened. */
export const LONGEST_UNASKED = 200_000;

export const useSummaries = create<Summaries>(() => ({ byRun: new Map(), checks: new Map() }));

/** For each run, the stamp and generation that its summary, or its check, is of. */
const summarised = new Map<string, string>();
const checked = new Map<string, string>();
/** The runs on a screen. Their summaries come from there, and nothing is done here while one is loading. */
const opened = new Map<string, { loading: boolean }>();
let visible: string[] = [];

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

async function fillSome(): Promise<boolean> {
  const { listing, byId, trouble } = useProject.getState();
  if (!listing || trouble || [...opened.values()].some(({ loading }) => loading)) return false;
  const shown = visible.flatMap((id) => byId.get(id) ?? []);
  const isShort = ({ rows }: Run): boolean => rows <= PAGE_SEQS;
  const lacks = (run: Run): boolean =>
    summarised.get(run.id) !== editionOf(run) && !opened.has(run.id) && run.rows <= LONGEST_UNASKED;
  const first = shown.filter((run) => isShort(run) && lacks(run));
  const rest = first.length > 0 ? [] : listing.runs.filter(lacks);
  const short = [...first, ...rest.filter(isShort)].slice(0, BATCH);
  const unchecked = shown.filter((run) => isShort(run) && run.hasFrames && checked.get(run.id) !== editionOf(run));

  if (first.length === 0 && unchecked.length > 0) {
    for (const run of unchecked) checked.set(run.id, editionOf(run));
    const { json } = await background().check({ runs: unchecked.map(({ id }) => id) });
    useSummaries.setState(({ checks }) => ({
      checks: new Map([...checks, ...json.runs.map(({ run, verdict }) => [run, verdict] as const)]),
    }));
    return true;
  }
  const batch = short.length > 0 ? short : rest.sort((a, b) => a.rows - b.rows).slice(0, 1);
  if (batch.length === 0) return false;
  const editions = batch.map(editionOf);
  const started = performance.now();
  const failed = batch.map(
    ({ id, stamp }): Summary => ({ run: id, stamp, machines: [], attention: "workflow-failed" }),
  );
  noteSummaries(
    await background()
      .summaries({ runs: batch.map(({ id }) => id) })
      .catch(() => failed),
  );
  for (const [index, { id }] of batch.entries()) summarised.set(id, editions[index]);
  // A long run that is still growing would otherwise be read again without a pause.
  if (short.length === 0) await sleep(2 * (performance.now() - started));
  return true;
}

const fill = latest(async () => {
  while (await fillSome().catch(() => false));
});

useProject.subscribe(fill);
