import type { Origin } from "../../../shared/runs/run.ts";
import type { OwnRun } from "./own-run.ts";

/** The column `actor`: the rows are a program's own, an actor's events, or those of a system with their records. */
export const CONTENT = { rows: 0, events: 1, states: 2 } as const;
type RowContent = (typeof CONTENT)[keyof typeof CONTENT];

// Rows come as arrays, which the driver makes much faster than objects, and every append reads its run.
export const SELECT_RUNS = `
  select key, changes, rewrites, id, label, workflow, status, origin, actor, machine, note,
    parent_id, parent_seq, created_at, updated_at, row_count
  from runs`;

export type RunColumns = [
  key: number,
  changes: number,
  rewrites: number,
  id: string,
  label: string | null,
  workflow: string | null,
  status: string,
  origin: Origin,
  actor: RowContent,
  machine: string | null,
  note: string | null,
  parentId: string | null,
  parentSeq: number | null,
  createdAt: number,
  updatedAt: number,
  rows: number,
];

export function runOf([
  key,
  changes,
  _rewrites,
  id,
  label,
  workflow,
  status,
  origin,
  actor,
  machine,
  note,
  parentId,
  parentSeq,
  createdAt,
  updatedAt,
  rows,
]: RunColumns): OwnRun {
  return {
    id,
    label,
    workflow,
    status,
    rows,
    parent: parentId === null ? null : { runId: parentId, frameNo: null, seq: parentSeq },
    origin,
    hasFrames: false,
    hasStates: actor === CONTENT.states,
    holdsEvents: actor !== CONTENT.rows,
    actor: actor !== CONTENT.rows,
    machine,
    awaitsResume: null,
    note,
    error: null,
    createdAt,
    updatedAt,
    stamp: `${createdAt} ${key} ${changes}`,
  };
}
