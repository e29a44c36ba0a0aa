import { randomUUID } from "node:crypto";
import type { Recording } from "../../../shared/machine/recording.ts";
import type { Run, RunRecord } from "../../../shared/runs/run.ts";
import { FoldbackError } from "../../../shared/values/error.ts";
import { checkLimits } from "../run-limits.ts";
import type { OpenDatabase } from "../sqlite-file.ts";
import { type DecodingNotes, FIRST_STATUS, insertRecord, insertRun, type NewRun } from "./new-run.ts";
import type { OwnRun } from "./own-run.ts";
import { RunRows } from "./rows.ts";

import { CONTENT, type RunColumns, runOf, SELECT_RUNS } from "./run-columns.ts";
import { StoredRecording } from "./stored-recording.ts";

const SELECT_RUN = `${SELECT_RUNS} where id = ?`;

export function listRuns(database: OpenDatabase): OwnRun[] {
  const all = database.statement<RunColumns>(`${SELECT_RUNS} order by key desc`).all();
  return all.map((columns) => new StoredRun(database, columns).run);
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
