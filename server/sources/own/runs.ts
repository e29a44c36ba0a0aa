import { randomUUID } from "node:crypto";
import type { StoredRow } from "../../../shared/runs/row.ts";
import type { Origin, Run, RunRecord } from "../../../shared/runs/run.ts";
import { replayNotesOf, type SmithersNotes } from "../../../shared/runtimes/smithers/record.ts";
import { FoldbackError } from "../../../shared/values/error.ts";
import { checkLimits } from "../run-limits.ts";
import type { OpenDatabase } from "../sqlite-file.ts";
import type { OwnRun } from "./own-run.ts";
import { RunRows } from "./rows.ts";

/** What it takes to decode rows that were copied from Smithers. */
type DecodingNotes = SmithersNotes & Pick<RunRecord, "unsequenced">;

export interface NewRun
  extends Partial<DecodingNotes>,
    Partial<Pick<Run, "id" | "label" | "holdsEvents" | "machine" | "note" | "status">> {
  workflow: string | null;
  origin: Origin;
  parent?: { runId: string; seq: number | null } | null;
  input: RunRecord["input"];
  /** With distinct seqs, and distinct keys among the outputs. */
  rows?: Iterable<StoredRow>;
}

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
  actor: 0 | 1,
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
    hasStates: false,
    holdsEvents: actor === 1,
    actor: actor === 1,
    machine,
    awaitsResume: null,
    note,
    error: null,
    createdAt,
    updatedAt,
    stamp: `${createdAt} ${key} ${changes}`,
  };
}

/** What a fork or a what-if takes over from its parent. */
export function inheritedFrom({ run, recorded: _recorded, ...record }: RunRecord): Omit<NewRun, "origin"> {
  return { ...record, workflow: run.workflow, holdsEvents: run.holdsEvents, machine: run.machine };
}

export function listRuns(database: OpenDatabase): OwnRun[] {
  return database.statement<RunColumns>(`${SELECT_RUNS} order by key desc`).all().map(runOf);
}

/** Gives the new run's key. */
function insertRun(database: OpenDatabase, id: string, run: NewRun): number {
  const { lastInsertRowid } = database.statement(INSERT_RUN).run({
    id,
    label: run.label,
    workflow: run.workflow,
    status: run.status ?? FIRST_STATUS[run.origin] ?? "open",
    origin: run.origin,
    actor: run.holdsEvents ? 1 : 0,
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
  /** Stays the same for as long as the run only gains rows at its end. */
  readonly epoch: string;
  private readonly key: number;

  private constructor(
    private readonly database: OpenDatabase,
    columns: RunColumns,
  ) {
    const [key, _changes, rewrites] = columns;
    this.run = runOf(columns);
    this.key = key;
    this.epoch = `${this.run.createdAt} ${key} ${rewrites}`;
    this.rows = new RunRows(database, key, this.run.id);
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
    stored.countChange({ rowsAdded: count });
    return id;
  }

  record(): RunRecord {
    const sql = "select input, decoding from records where run = ?";
    const [input, decoding] = this.database.statement(sql).get(this.key) as string[];
    const notes: DecodingNotes = JSON.parse(decoding);
    return { run: this.run, input: JSON.parse(input), ...notes, recorded: null };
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

  makeActor(input: RunRecord["input"], machine: string | null = null): void {
    const sql = "update runs set actor = 1, machine = coalesce(machine, ?) where key = ?";
    this.database.statement(sql).run(machine, this.key);
    this.database.statement("update records set input = ? where run = ?").run(JSON.stringify(input), this.key);
    this.countChange({ isRewrite: true });
  }

  remove(): void {
    this.rows.remove(0);
    this.database.statement("delete from records where run = ?").run(this.key);
    this.database.statement("delete from runs where key = ?").run(this.key);
  }
}
