import type { StoredRow } from "../../../shared/runs/row.ts";
import type { Origin, Run, RunRecord } from "../../../shared/runs/run.ts";
import { replayNotesOf, type SmithersNotes } from "../../../shared/runtimes/smithers/record.ts";
import type { OpenDatabase } from "../sqlite-file.ts";
import { CONTENT } from "./run-columns.ts";
import { recordingUpTo } from "./stored-recording.ts";

/** What it takes to decode rows that were copied from Smithers. */
export type DecodingNotes = SmithersNotes & Pick<RunRecord, "unsequenced">;

export interface NewRun
  extends Partial<DecodingNotes>,
    Partial<Pick<Run, "id" | "label" | "holdsEvents" | "machine" | "note" | "status" | "error">> {
  workflow: string | null;
  origin: Origin;
  parent?: { runId: string; seq: number | null } | null;
  input: RunRecord["input"];
  /** Makes it a run that has states. */
  recording?: RunRecord["recording"];
  /** With distinct seqs, and distinct keys among the outputs. */
  rows?: Iterable<StoredRow>;
}

const INSERT_RUN = `
  insert into runs (id, label, workflow, status, origin, actor, machine, note, parent_id, parent_seq, created_at, updated_at)
  values (:id, :label, :workflow, :status, :origin, :actor, :machine, :note, :parentId, :parentSeq, :now, :now)`;

export const FIRST_STATUS: Partial<Record<Origin, string>> = { "what-if": "hypothetical", simulation: "simulated" };

/** What a fork or a what-if takes over from its parent, whose rows it has up to `seq`. */
export function inheritedFrom(
  { run, recorded: _recorded, ...record }: RunRecord,
  seq = Number.POSITIVE_INFINITY,
): Omit<NewRun, "origin"> {
  const recording = record.recording && JSON.stringify(recordingUpTo(JSON.parse(record.recording), seq));
  return { ...record, recording, workflow: run.workflow, holdsEvents: run.holdsEvents, machine: run.machine };
}

/** Gives the new run's key. */
export function insertRun(database: OpenDatabase, id: string, run: NewRun): number {
  const { lastInsertRowid } = database.statement(INSERT_RUN).run({
    id,
    label: run.label,
    workflow: run.workflow,
    status: run.status ?? FIRST_STATUS[run.origin] ?? "open",
    origin: run.origin,
    actor: run.recording ? CONTENT.states : run.holdsEvents ? CONTENT.events : CONTENT.rows,
    machine: run.machine,
    note: run.note,
    parentId: run.parent?.runId,
    parentSeq: run.parent?.seq,
    now: Date.now(),
  });
  return Number(lastInsertRowid);
}

export function insertRecord(database: OpenDatabase, key: number, run: NewRun): void {
  const { columnKinds = {}, bareStrings = false, unsequenced = [] } = run;
  const notes: DecodingNotes = { columnKinds, bareStrings, unsequenced, ...replayNotesOf(run) };
  database.statement("insert into records values (?, ?, ?)").run(key, JSON.stringify(run.input), JSON.stringify(notes));
}
