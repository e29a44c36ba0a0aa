import type { RecordingMessage } from "../../../shared/machine/recording.ts";
import { checkSeq } from "../../../shared/runs/check-seq.ts";
import { encodeRow, encoderOf } from "../../../shared/runs/encode.ts";
import type { NewRow, StoredRow } from "../../../shared/runs/row.ts";
import { isImagined, type Run, type RunHistory, type RunRecord } from "../../../shared/runs/run.ts";
import { runNotFound } from "../../../shared/runs/run-not-found.ts";
import { hasCode, type Problem, problemOf } from "../../../shared/values/error.ts";
import { addToGroup } from "../../../shared/values/groups.ts";
import { checkLimits } from "../run-limits.ts";
import type { RunStamps, WatchedSource, Weight } from "../watched-source.ts";
import { OwnDatabase, type Survives } from "./database.ts";
import { asImagined } from "./imagined-row.ts";
import { inheritedFrom, type NewRun } from "./new-run.ts";
import type { OwnRun } from "./own-run.ts";
import { recordMessages } from "./record-messages.ts";
import { removeRun } from "./remove-run.ts";
import { recordingUpTo } from "./stored-recording.ts";
import { listRuns, StoredRun } from "./stored-run.ts";

/** How far a reader has followed a run. */
export interface RunBookmark {
  epoch: string;
  top: number;
}

/** A run whose messages in a batch were not stored. */
export interface RefusedRun extends Problem {
  run: string;
}

/** Foldback's own runs. Each change is one transaction, and is safe beside other processes. */
export class OwnStore implements WatchedSource {
  private readonly database: OwnDatabase;

  /** Nothing is made until the first write. */
  constructor(readonly file: string) {
    this.database = new OwnDatabase(file);
  }

  /** Gives the run's id. */
  createRun(run: NewRun): string {
    return this.database.write((open) => StoredRun.create(open, run));
  }

  /** Gives the row's seq. An output that has the key of an earlier one replaces it, and keeps its seq. */
  append(id: string, row: NewRow, survives?: Survives): number {
    return this.change(
      id,
      (stored) => {
        const encoded = encodeRow(row, encoderOf(stored.run), stored.rows.top() + 1, Date.now());
        const replacedSeq = encoded.kind === "output" ? stored.rows.seqOf(encoded) : undefined;
        if (replacedSeq === undefined) {
          checkLimits(id, { rows: stored.run.rows + 1 });
          stored.rows.insert(stored.run.hasStates ? asImagined(stored, encoded) : encoded);
          stored.countChange({ rowsAdded: 1 });
          return encoded.seq;
        }
        stored.rows.remove(replacedSeq, replacedSeq + 1);
        stored.rows.insert({ ...encoded, seq: replacedSeq });
        stored.countChange({ isRewrite: true });
        return replacedSeq;
      },
      survives,
    );
  }

  /** `seq` is the last row kept. */
  rewind(id: string, seq: number): void {
    this.change(id, (stored) => {
      checkSeq("The seq to rewind to", seq, stored.rows.top());
      const removed = stored.rows.remove(seq + 1);
      if (stored.run.hasStates) {
        stored.putRecording(recordingUpTo(stored.recording.read(), seq));
        if (stored.run.origin !== "what-if") stored.setStatus("open");
      }
      stored.countChange({ rowsAdded: -removed, isRewrite: true });
    });
  }

  /** A new run with the rows up to `at`. Gives its id. */
  fork(id: string, at: number, label?: string): string {
    return this.change(id, (stored) => {
      checkSeq("The seq to fork at", at, stored.rows.top());
      return this.createRun({
        ...inheritedFrom(stored.record(), at),
        // A fork of something that never happened didn't happen either.
        origin: isImagined(stored.run) ? stored.run.origin : "fork",
        parent: { runId: id, seq: at },
        label,
        rows: stored.rows.read(0, at + 1),
      });
    });
  }

  /** A blank label removes it. */
  rename(id: string, label: string): void {
    this.change(id, (stored) => stored.rename(label.trim() || null));
  }

  /** For a simulation whose machine has a new id. */
  setMachine(id: string, machine: string): void {
    this.change(id, (stored) => stored.setMachine(machine));
  }

  /** Removes all of them or none, and gives their space back. Their branches have their own rows, and stay. */
  remove(ids: string | string[]): void {
    this.database.write((open) => {
      for (const id of new Set([ids].flat())) this.change(id, (stored) => removeRun(open, stored));
    });
    this.database.shrink();
  }

  /**
   * Stores a recorder's messages in one transaction, which isn't synced. One that comes again changes nothing. A run
   * whose messages don't follow on, or take it past a limit, stays as it was, and the others are stored all the same.
   * Only a trusted sender may record into a run that was made otherwise, such as a fork.
   */
  record(messages: RecordingMessage[], { isTrusted = false } = {}): RefusedRun[] {
    const byRun = new Map<string, RecordingMessage[]>();
    for (const message of messages) addToGroup(byRun, message.run, message);
    const refused: RefusedRun[] = [];
    this.database.write((open) => {
      for (const [run, ofRun] of byRun) {
        try {
          open.transaction(() => recordMessages(open, ofRun, isTrusted));
        } catch (error) {
          if (!hasCode(error, "RUN_NOT_RECORDABLE", "LIMIT_EXCEEDED")) throw error;
          refused.push({ run, ...problemOf(error) });
        }
      }
    }, "kill");
    return refused;
  }

  /** Says whether the sender of these recordings is still there. It only moves them between `running` and `ended`. */
  setSenderPresent(ids: string[], isPresent: boolean): void {
    const [from, to] = isPresent ? ["ended", "running"] : ["running", "ended"];
    const isDue = (id: string): boolean => this.find(id)?.status === from;
    for (const id of ids.filter(isDue)) {
      const move = (stored: StoredRun): void => {
        if (stored.run.status !== from) return;
        stored.setStatus(to);
        stored.countChange({});
      };
      this.change(id, move, "kill");
    }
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

  /** -1 where the run has no rows, or isn't here. */
  lastSeq(id: string): number {
    return this.view(id, ({ rows }) => rows.top()) ?? -1;
  }

  /** The rows past a bookmark. Where there is none or the run was rewritten since: all of them, and the record. */
  readSince(id: string, bookmark?: RunBookmark): { bookmark: RunBookmark; record?: RunRecord; rows: StoredRow[] } {
    const found = this.view(id, (stored) => {
      const epoch = `${stored.epoch} ${this.database.rollbacks}`;
      const isCurrent = bookmark?.epoch === epoch;
      const lastKnown = isCurrent ? bookmark.top : -1;
      const rows = stored.rows.read(lastKnown + 1, Number.POSITIVE_INFINITY);
      const top = rows.at(-1)?.seq ?? lastKnown;
      return { bookmark: { epoch, top }, record: isCurrent ? undefined : stored.record(), rows };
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
    return this.view(id, (stored) => stored.record());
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
    return this.database.read((open) => {
      const stored = StoredRun.find(open, id);
      if (!stored) return undefined;
      const routine = String(open.statement("select count(*), max(key), sum(changes) from runs").get());
      return { top: stored.rows.top(), record: stored.run.stamp, rewrites: stored.epoch, routine };
    });
  }

  async weigh(id: string, from: number, to?: number): Promise<Weight> {
    return this.view(id, ({ rows }) => rows.weigh(from, to)) ?? { bytes: 0, largest: 0 };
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

  private view<T>(id: string, read: (stored: StoredRun) => T): T | undefined {
    return this.database.read((open) => {
      const stored = StoredRun.find(open, id);
      return stored && read(stored);
    });
  }

  private change<T>(id: string, write: (stored: StoredRun) => T, survives?: Survives): T {
    return this.database.write((open) => {
      const stored = StoredRun.find(open, id);
      if (!stored) throw runNotFound(id);
      return write(stored);
    }, survives);
  }
}
