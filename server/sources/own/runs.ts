import { randomUUID } from "node:crypto";
import type { StoredRow } from "../../../shared/runs/row.ts";
import type { Origin, Run, RunRecord } from "../../../shared/runs/run.ts";
import type { SmithersNotes } from "../../../shared/runtimes/smithers/record.ts";
import { FoldbackError } from "../../../shared/values/error.ts";
import { checkLimits } from "../run-limits.ts";
import type { OpenDatabase } from "../sqlite-file.ts";
import { RunRows } from "./rows.ts";

/** A run of our own store. `actor` is the store's name for `holdsEvents`. */
export interface OwnRun extends Run {
  actor: boolean;
}

type Decoding = SmithersNotes & Pick<RunRecord, "unsequenced">;

export interface NewRun
  extends Partial<Decoding>,
    Partial<Pick<OwnRun, "label" | "actor" | "machine" | "note" | "status">> {
  id?: string;
  workflow: string | null;
  origin: Origin;
  parent?: { runId: string; seq: number | null } | null;
  input: RunRecord["input"];
  /** With distinct seqs, and distinct keys among the outputs. */
  rows?: Iterable<StoredRow>;
}

type Text = string | null;
type Facts = [
  id: string,
  label: Text,
  workflow: Text,
  status: string,
  Origin,
  actor: number,
  machine: Text,
  note: Text,
];
type RunCells = [
  ...Facts,
  parentId: Text,
  parentSeq: number | null,
  number,
  number,
  rows: number,
  ...counters: number[],
];

const FACTS =
  "id, label, workflow, status, origin, actor, machine, note, parent_id, parent_seq, created_at, updated_at";
const SELECT = `select ${FACTS}, row_count, key, changes, rewrites from runs`;

const STATUS: Partial<Record<Origin, string>> = { "what-if": "hypothetical", simulation: "simulated" };

function runOf(cells: RunCells): OwnRun {
  const [id, label, workflow, status, origin, actor, machine, note, parentId, seq, createdAt, updatedAt, rows] = cells;
  return {
    id,
    label,
    workflow,
    status,
    rows,
    parent: parentId === null ? null : { runId: parentId, frameNo: null, seq },
    origin,
    hasFrames: false,
    holdsEvents: actor === 1,
    actor: actor === 1,
    machine,
    awaitsResume: null,
    note,
    error: null,
    createdAt,
    updatedAt,
    stamp: `${createdAt} ${cells[13]} ${cells[14]}`,
  };
}

export function listRuns(database: OpenDatabase): OwnRun[] {
  return database.statement<RunCells>(`${SELECT} order by key desc`).all().map(runOf);
}

/** One run, within a transaction. */
export class RunEntry {
  readonly run: OwnRun;
  readonly rows: RunRows;
  /** Stays the same for as long as the run only gains rows at its end. */
  readonly epoch: string;
  private readonly key: number;

  private constructor(
    private readonly database: OpenDatabase,
    cells: RunCells,
  ) {
    this.run = runOf(cells);
    this.key = cells[13];
    this.epoch = `${this.run.createdAt} ${this.key} ${cells[15]}`;
    this.rows = new RunRows(database, this.key, this.run.id);
  }

  static find(database: OpenDatabase, id: string): RunEntry | undefined {
    const cells = database.statement<RunCells>(`${SELECT} where id = ?`).get(id);
    return cells && new RunEntry(database, cells);
  }

  static create(database: OpenDatabase, run: NewRun): string {
    const { id = randomUUID(), label, workflow, origin, machine, note, parent, input, rows = [] } = run;
    if (RunEntry.find(database, id)) {
      throw new FoldbackError(
        "RUN_EXISTS",
        `There is already a run ${JSON.stringify(id)}. Open it, or choose another id.`,
      );
    }
    const status = run.status ?? STATUS[origin] ?? "open";
    const now = Date.now();
    const facts = [id, label, workflow, status, origin, run.actor ? 1 : 0, machine, note, parent?.runId, parent?.seq];
    database
      .statement(`insert into runs (${FACTS}) values (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`)
      .run(...facts, now, now);
    const entry = RunEntry.find(database, id) as RunEntry;
    const { columnKinds = {}, bareStrings = false, unsequenced = [], patches, workflowName } = run;
    const decoding = JSON.stringify({
      columnKinds,
      bareStrings,
      unsequenced,
      patches,
      workflowName,
    } satisfies Decoding);
    database.statement("insert into records values (?, ?, ?)").run(entry.key, JSON.stringify(input), decoding);
    let count = 0;
    for (const row of rows) {
      checkLimits(id, { rows: ++count });
      entry.rows.insert(row);
    }
    entry.changed(count, false);
    return id;
  }

  record(): RunRecord {
    const sql = "select input, decoding from records where run = ?";
    const [input, decoding] = this.database.statement(sql).get(this.key) as string[];
    return { run: this.run, input: JSON.parse(input), ...(JSON.parse(decoding) as Decoding), recorded: null };
  }

  /** Every change ends with this. `rewritten`: it did more than add rows at the end. */
  changed(rowsAdded: number, rewritten: boolean): void {
    const sql = `update runs set row_count = row_count + ?, rewrites = rewrites + ?, changes = changes + 1,
      updated_at = ? where key = ?`;
    this.database.statement(sql).run(rowsAdded, rewritten ? 1 : 0, Date.now(), this.key);
  }

  rename(label: string | null): void {
    this.database.statement("update runs set label = ? where key = ?").run(label, this.key);
    this.changed(0, false);
  }

  makeActor(input: RunRecord["input"], machine: string | null = null): void {
    this.database
      .statement("update runs set actor = 1, machine = coalesce(machine, ?) where key = ?")
      .run(machine, this.key);
    this.database.statement("update records set input = ? where run = ?").run(JSON.stringify(input), this.key);
    this.changed(0, true);
  }

  remove(): void {
    this.rows.remove(0);
    this.database.statement("delete from records where run = ?").run(this.key);
    this.database.statement("delete from runs where key = ?").run(this.key);
  }
}
