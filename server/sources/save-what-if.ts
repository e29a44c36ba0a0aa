import { refuseWhatIf } from "../../shared/analysis/what-if/edited-rows.ts";
import { whatIfRun } from "../../shared/analysis/what-if/what-if-run.ts";
import { freeLabel, refuseTakenLabel } from "../../shared/runs/labels.ts";
import type { NewRow } from "../../shared/runs/row.ts";
import type { Run } from "../../shared/runs/run.ts";
import { runNotFound } from "../../shared/runs/run-not-found.ts";
import { WHAT_IF, type WhatIf } from "../../shared/runs/what-if.ts";
import { fromJson } from "../../shared/values/json.ts";
import { inheritedFrom } from "./own/new-run.ts";
import { parseInput } from "./parse-input.ts";
import { checkLimits } from "./run-limits.ts";
import type { RunSources } from "./run-sources.ts";

export function parseWhatIf(request: unknown): WhatIf {
  return parseInput(WHAT_IF, request, refuseWhatIf);
}

/** For a write that follows at once. Our own runs are read last, as another may have been saved during the wait. */
export async function everyRun(sources: RunSources): Promise<Run[]> {
  const { runs } = await sources.list();
  return [...runs, ...sources.own.runs()];
}

/** Copies the parent's rows into our own store with the edit applied, and gives the new run's id. */
export async function saveWhatIf(sources: RunSources, request: unknown): Promise<string> {
  const whatIf = parseWhatIf(request);
  const id = whatIf.parent;
  const parent = await sources.readRun(id);
  if (!parent) throw runNotFound(id);
  const store = await sources.storeOf(id);
  checkLimits(id, { rows: parent.run.rows, ...(await store.weigh(id, 0)) });
  const parentRows = await store.readRows(id, 0, Number.POSITIVE_INFINITY);
  const { record, rows } = whatIfRun(whatIf, { record: parent, rows: parentRows });
  const { run } = record;
  const others = await everyRun(sources);
  const wanted = run.label as string;
  if (whatIf.label?.trim()) refuseTakenLabel(wanted, others);
  const label = freeLabel(wanted, others);
  return sources.own.createRun({
    ...inheritedFrom(record),
    origin: run.origin,
    parent: run.parent,
    note: run.note,
    label,
    rows,
  });
}

/** Adds a row to a run itself, and gives its seq. Its payload is JSON with the run's tags, as in a what-if's edit. */
export function saveMove({ own }: RunSources, id: string, row: NewRow): number {
  const isTagged = own.find(id)?.holdsEvents;
  return own.append(id, isTagged ? { ...row, payload: fromJson(row.payload) } : row);
}
