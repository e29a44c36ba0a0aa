import { randomUUID } from "node:crypto";
import type { Recording } from "../../../shared/machine/recording.ts";
import type { StoredRow } from "../../../shared/runs/row.ts";
import type { Origin, Run, RunRecord } from "../../../shared/runs/run.ts";
import { replayNotesOf, type SmithersNotes } from "../../../shared/runtimes/smithers/record.ts";
import { FoldbackError } from "../../../shared/values/error.ts";
import { checkLimits } from "../run-limits.ts";
import type { OpenDatabase } from "../sqlite-file.ts";
import type { OwnRun } from "./own-run.ts";
import { RunRows } from "./rows.ts";
import { recordingUpTo, StoredRecording } from "./stored-recording.ts";

/** What it takes to decode rows that were copied from Smithers. */
type DecodingNotes = SmithersNotes & Pick<RunRecord, "unsequenced">;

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

/** The column `actor`: the rows are a program's own, an actor's events, or those of a system with their records. */
const CONTENT = { rows: 0, events: 1, states: 2 } as const;
type RowContent = (typeof CONTENT)[keyof typeof CONTENT];

// Rows come as arrays, which the driver makes much faster than objects, and every append reads its run.
const SELECT_RUNS = `
  select key, changes, rewrites, id, label, workflow, status, origin, actor, machine, note,
    parent_id, parent_seq, created_at, updated_at, row_count
  from runs`;
const SELECT_RUN = `${SELECT_RUNS} where id = ?`;

type RunColumns = [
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

const INSERT_RUN = `
  insert into runs (id, label, workflow, status, origin, actor, machine, note, parent_id, parent_seq, created_at, updated_at)
  values (:id, :label, :workflow, :status, :origin, :actor, :machine, :note, :parentId, :parentSeq, :now, :now)`;

const FIRST_STATUS: Partial<Record<Origin, string>> = { "what-if": "hypothetical", simulation: "simulated" };

function runOf([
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

/** What a fork or a what-if takes over from its parent, whose rows it has up to `seq`. */
export function inheritedFrom(
  { run, recorded: _recorded, ...record }: RunRecord,
  seq = Number.POSITIVE_INFINITY,
): Omit<NewRun, "origin"> {
  const recording = record.recording && JSON.stringify(recordingUpTo(JSON.parse(record.recording), seq));
  return { ...record, recording, workflow: run.workflow, holdsEvents: run.holdsEvents, machine: run.machine };
}

export function listRuns(database: OpenDatabase): OwnRun[] {
  const all = database.statement<RunColumns>(`${SELECT_RUNS} order by key desc`).all();
  return all.map((columns) => new StoredRun(database, columns).run);
}

/** Gives the new run's key. */
function insertRun(database: OpenDatabase, id: string, run: NewRun): number {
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

function insertRecord(database: OpenDatabase, key: number, run: NewRun): void {
  const { columnKinds = {}, bareStrings = false, unsequenced = [] } = run;
  const notes: DecodingNotes = { columnKinds, bareStrings, unsequenced, ...replayNotesOf(run) };
  database.statement("insert into records values (?, ?, ?)").run(key, JSON.stringify(run.input), JSON.stringify(notes));
}

/** One run, within a transaction. */
export class StoredRun {
  readonly run: OwnRun;
  readonly rows: RunRows;
  /** Only of a run that has states. */
  readonly recording: StoredRecording;
  /** Stays the same for as long as the run only gains rows at its end. */
  readonly epoch: string;
  private readonly key: number;

  constructor(
    private readonly database: OpenDatabase,
    columns: RunColumns,
  ) {
    const [key, _changes, rewrites] = columns;
    this.run = runOf(columns);
    this.key = key;
    this.epoch = `${this.run.createdAt} ${key} ${rewrites}`;
    this.rows = new RunRows(database, key, this.run.id, this.run.hasStates);
    this.recording = new StoredRecording(database, key, this.run.id);
    if (this.run.hasStates && this.run.status === "failed") this.run.error = this.recording.error();
  }

  static find(database: OpenDatabase, id: string): StoredRun | undefined {
    const columns = database.statement<RunColumns>(SELECT_RUN).get(id);
    return columns && new StoredRun(database, columns);
  }

  static create(database: OpenDatabase, run: NewRun): string {
    const { id = randomUUID(), rows = [] } = run;
    if (StoredRun.find(database, id)) {
      throw new FoldbackError(
        "RUN_EXISTS",
        `There is already a run ${JSON.stringify(id)}. Open it, or choose another id.`,
      );
    }
    insertRecord(database, insertRun(database, id, run), run);
    const stored = StoredRun.find(database, id) as StoredRun;
    let count = 0;
    for (const row of rows) {
      checkLimits(id, { rows: ++count });
      stored.rows.insert(row);
    }
    if (run.recording) stored.putRecording(JSON.parse(run.recording), run.error);
    stored.countChange({ rowsAdded: count });
    return id;
  }

  record(): RunRecord {
    const sql = "select input, decoding from records where run = ?";
    const [input, decoding] = this.database.statement(sql).get(this.key) as string[];
    const notes: DecodingNotes = JSON.parse(decoding);
    const recording = this.run.hasStates && { recording: JSON.stringify(this.recording.read()) };
    return { run: this.run, input: JSON.parse(input), ...notes, ...recording, recorded: null };
  }

  /** Every change ends with this. A rewrite is one that did more than add rows at the end. */
  countChange({ rowsAdded = 0, isRewrite = false }): void {
    const sql = `update runs set row_count = row_count + ?, rewrites = rewrites + ?, changes = changes + 1,
      updated_at = ? where key = ?`;
    this.database.statement(sql).run(rowsAdded, isRewrite ? 1 : 0, Date.now(), this.key);
  }

  rename(label: string | null): void {
    this.database.statement("update runs set label = ? where key = ?").run(label, this.key);
    this.countChange({});
  }

  setMachine(machine: string): void {
    this.database.statement("update runs set machine = ? where key = ?").run(machine, this.key);
    this.countChange({});
  }

  branches(): StoredRun[] {
    const all = this.database.statement<RunColumns>(`${SELECT_RUNS} where parent_id = ?`).all(this.run.id);
    return all.map((columns) => new StoredRun(this.database, columns));
  }

  setParent({ runId, seq }: NonNullable<NewRun["parent"]>, note: string | null): void {
    const sql = "update runs set parent_id = ?, parent_seq = ?, note = ? where key = ?";
    this.database.statement(sql).run(runId, seq, note, this.key);
    this.countChange({});
  }

  makeSimulation(): void {
    const sql = "update runs set origin = 'simulation', status = ? where key = ?";
    this.database.statement(sql).run(FIRST_STATUS.simulation, this.key);
    this.countChange({});
  }

  setStatus(status: string): void {
    this.database.statement("update runs set status = ? where key = ?").run(status, this.key);
  }

  putRecording(recording: Recording, error: Run["error"] = null): void {
    this.recording.put(recording, error, this.rows.weigh(0).bytes);
  }

  /** For a run without rows. */
  makeRecording(root: string, input: RunRecord["input"], recording: Recording): void {
    const sql = "update runs set actor = ?, status = 'running', machine = ? where key = ?";
    this.database.statement(sql).run(CONTENT.states, root, this.key);
    this.database.statement("update records set input = ? where run = ?").run(JSON.stringify(input), this.key);
    this.run.machine = root;
    this.putRecording(recording);
    this.countChange({ isRewrite: true });
  }

  remove(): void {
    this.rows.remove(0);
    this.recording.remove();
    this.database.statement("delete from records where run = ?").run(this.key);
    this.database.statement("delete from runs where key = ?").run(this.key);
  }
}
