import type { NewRow, StoredRow } from "../../../shared/runs/row.ts";
import type { Run, RunHistory, RunRecord } from "../../../shared/runs/run.ts";
import { runNotFound } from "../../../shared/runs/run-not-found.ts";
import { FoldbackError } from "../../../shared/values/error.ts";
import { checkLimits } from "../run-limits.ts";
import type { RunStamps, WatchedSource, Weight } from "../watched-source.ts";
import { OwnDatabase } from "./database.ts";
import { encodeRow, encodeValue } from "./encode.ts";
import { listRuns, type NewRun, type OwnRun, RunEntry } from "./runs.ts";

/** How far a reader has followed a run. */
export interface Bookmark {
  epoch: string;
  top: number;
}

/** Refuses a seq that can't be the last row kept of a run whose last row is `top`. */
export function checkSeq(name: string, seq: unknown, top: number): asserts seq is number {
  if (Number.isInteger(seq) && (seq as number) >= -1 && (seq as number) <= top) return;
  throw new FoldbackError(
    "SEQ_INVALID",
    `${name} must be a whole number from -1 (before any row) to ${top} (the run's last row), and is ${typeof seq === "string" ? JSON.stringify(seq) : seq}.`,
  );
}

/** Foldback's own runs. Each change is one transaction, is durable when it returns, and is safe beside other processes. */
export class OwnStore implements WatchedSource {
  private readonly database: OwnDatabase;

  /** Nothing is made until the first write. */
  constructor(readonly file: string) {
    this.database = new OwnDatabase(file);
  }

  /** Gives the run's id. */
  createRun(run: NewRun): string {
    return this.database.write((handle) => RunEntry.create(handle, run));
  }

  /** Gives the row's seq. An output that has the key of an earlier one replaces it, and keeps its seq. */
  append(id: string, row: NewRow): number {
    return this.change(id, (entry) => {
      const stored = encodeRow(row, entry.run.actor, entry.rows.top() + 1, Date.now());
      const replaced = stored.kind === "output" ? entry.rows.seqOf(stored) : undefined;
      if (replaced === undefined) {
        checkLimits(id, { rows: entry.run.rows + 1 });
      } else {
        entry.rows.remove(replaced, replaced + 1);
        stored.seq = replaced;
      }
      entry.rows.insert(stored);
      entry.changed(replaced === undefined ? 1 : 0, replaced !== undefined);
      return stored.seq;
    });
  }

  /** `seq` is the last row kept. */
  rewind(id: string, seq: number): void {
    this.change(id, (entry) => {
      checkSeq("The seq to rewind to", seq, entry.rows.top());
      entry.changed(-entry.rows.remove(seq + 1), true);
    });
  }

  /** A new run with the rows up to `at`. Gives its id. */
  fork(id: string, at: number, label?: string): string {
    return this.change(id, (entry) => {
      checkSeq("The seq to fork at", at, entry.rows.top());
      const { run, recorded: _, ...record } = entry.record();
      const { workflow, holdsEvents: actor, machine } = run;
      // What never happened stays marked so.
      const origin = run.origin === "what-if" || run.origin === "simulation" ? run.origin : "fork";
      const parent = { runId: id, seq: at };
      return this.createRun({
        ...record,
        workflow,
        actor,
        machine,
        origin,
        parent,
        label,
        rows: entry.rows.read(0, at + 1),
      });
    });
  }

  /** A blank label removes it. */
  rename(id: string, label: string): void {
    if (typeof label !== "string") throw new FoldbackError("LABEL_INVALID", "A run's label must be a string.");
    this.change(id, (entry) => entry.rename(label.trim() || null));
  }

  /** Its children have their own rows, and stay. */
  remove(id: string): void {
    this.change(id, (entry) => entry.remove());
  }

  /** From now on the run's signals are the events of an actor that was started with `input`. */
  makeActor(id: string, input: unknown, machine?: string): void {
    this.change(id, (entry) => entry.makeActor({ json: encodeValue(input, true, "input") }, machine));
  }

  /** All the changes that `work` makes, or none. */
  transaction<T>(work: () => T): T {
    return this.database.write(() => work());
  }

  runs(): OwnRun[] {
    return this.database.read(listRuns) ?? [];
  }

  find(id: string): OwnRun | undefined {
    return this.view(id, ({ run }) => run);
  }

  /** The rows past a bookmark. Where there is none or the run was rewritten since: all of them, and the record. */
  readSince(id: string, bookmark?: Bookmark): { bookmark: Bookmark; record?: RunRecord; rows: StoredRow[] } {
    const found = this.view(id, (entry) => {
      const epoch = `${entry.epoch} ${this.database.rollbacks}`;
      const known = bookmark?.epoch === epoch ? bookmark.top : undefined;
      const rows = entry.rows.read((known ?? -1) + 1, Number.POSITIVE_INFINITY);
      const record = known === undefined ? entry.record() : undefined;
      return { bookmark: { epoch, top: rows.at(-1)?.seq ?? known ?? -1 }, record, rows };
    });
    if (!found) throw runNotFound(id);
    return found;
  }

  get name(): string {
    return this.file;
  }

  async has(id: string): Promise<boolean> {
    return this.find(id) !== undefined;
  }

  async listRuns(): Promise<Run[]> {
    return this.runs();
  }

  async readRun(id: string): Promise<RunRecord | undefined> {
    return this.view(id, (entry) => entry.record());
  }

  async readRows(id: string, from: number, to: number): Promise<StoredRow[]> {
    return this.view(id, ({ rows }) => rows.read(from, to)) ?? [];
  }

  async readHistory(_id: string): Promise<RunHistory> {
    return { frames: [], attempts: [], approvals: [], rewinds: [] };
  }

  async readFrame(_id: string, _frameNo: number): Promise<undefined> {
    return undefined;
  }

  async readStamps(id: string): Promise<RunStamps | undefined> {
    return this.database.read((handle) => {
      const entry = RunEntry.find(handle, id);
      if (!entry) return undefined;
      const routine = String(handle.statement("select count(*), max(key), sum(changes) from runs").get());
      return { top: entry.rows.top(), record: entry.run.stamp, rewrites: entry.epoch, routine };
    });
  }

  async weigh(id: string, from: number): Promise<Weight> {
    return this.view(id, ({ rows }) => rows.weigh(from)) ?? { bytes: 0, largest: 0 };
  }

  async nextSeq(id: string, from: number): Promise<number | undefined> {
    return this.view(id, ({ rows }) => rows.next(from));
  }

  async version(): Promise<string> {
    return this.database.version();
  }

  /** The file is closed by the time that this returns. */
  async close(): Promise<void> {
    this.database.close();
  }

  private view<T>(id: string, read: (entry: RunEntry) => T): T | undefined {
    return this.database.read((handle) => {
      const entry = RunEntry.find(handle, id);
      return entry && read(entry);
    });
  }

  private change<T>(id: string, write: (entry: RunEntry) => T): T {
    return this.database.write((handle) => {
      const entry = RunEntry.find(handle, id);
      if (!entry) throw runNotFound(id);
      return write(entry);
    });
  }
}
