import { type Problem, problemOf } from "../error.ts";
import type { Row } from "../rows/row.ts";
import type { RunHistory, RunRecord } from "../rows/run.ts";
import { PAGE_SEQS, type RowPage } from "../rows/run-store.ts";
import { deepEqual } from "../values/equal.ts";
import { workflowOfRun } from "./discovery.ts";
import type { Reads } from "./reads.ts";
import { Replay } from "./replay.ts";
import type { Workflow } from "./workflow.ts";

/** How the rows changed under the user, other than by growing. */
export interface Revision {
  kind: "rewound" | "replaced";
  /** The first row that is no longer what it was. */
  seq: number;
  /** Rises with each, so that the same change twice is told twice. */
  count: number;
}

export type LoadWorkflow = (file: string) => Promise<Workflow>;

/** Rows are the same by content. When one was written is no part of that. */
export function sameRow(a: Row, b: Row): boolean {
  if (a.kind === "signal") {
    if (b.kind !== "signal" || a.signalName !== b.signalName || a.correlationId !== b.correlationId) return false;
  } else if (b.kind !== "output" || a.table !== b.table || a.nodeId !== b.nodeId || a.iteration !== b.iteration) {
    return false;
  }
  return deepEqual(a.payload, b.payload);
}

/** A replay without rows. A workflow that won't load is its `problem`, so that the rows can still be shown. */
export async function startReplay(record: RunRecord, loadWorkflow: LoadWorkflow): Promise<Replay> {
  const { workflow } = record.run;
  const unnamed: Problem = { code: "WORKFLOW_MISSING", message: "The run doesn't say which workflow it belongs to." };
  if (workflow === null) return new Replay(record, undefined, unnamed);
  const loading = loadWorkflow(workflow).then((file) => workflowOfRun(file, record, record.workflowName));
  return loading.then(
    (loaded) => new Replay(record, loaded),
    (error) => {
      if (error?.code === "OFFLINE") throw error;
      return new Replay(record, undefined, problemOf(error));
    },
  );
}

/** A run that the worker holds: it takes in the stream of rows, and later whatever changes. */
export class OpenRun {
  loaded = false;
  /** The history, once someone has waited for it. */
  knownHistory: RunHistory | undefined;
  revision: Revision | null = null;
  /** Changes whenever the run does, and differs from that of any other copy of it. */
  version = Math.random();
  private hashes: Record<number, string> = {};
  private stream: AsyncIterator<RowPage> | undefined;
  private histories: Promise<RunHistory> | undefined;
  private recordStamp: string | undefined;
  private queue: Promise<unknown> = Promise.resolve();

  private constructor(
    public replay: Replay,
    private readonly reads: Reads,
    private readonly loadWorkflow: LoadWorkflow,
  ) {}

  static async open(run: string, reads: Reads, loadWorkflow: LoadWorkflow): Promise<OpenRun> {
    return new OpenRun(await startReplay(await reads.get("record", { run }), loadWorkflow), reads, loadWorkflow);
  }

  private get id(): string {
    return this.replay.record.run.id;
  }

  async history(): Promise<RunHistory> {
    this.histories ??= this.reads.get("history", { run: this.id }).catch((error) => {
      this.histories = undefined;
      throw error;
    });
    this.knownHistory = await this.histories;
    return this.knownHistory;
  }

  /** Takes in rows until there are at least `enough`, or all of them. */
  load(enough = Number.POSITIVE_INFINITY): Promise<void> {
    return this.inTurn(async () => {
      const { replay } = this;
      try {
        // Once every announced row is in, only the stream's end is left to wait for.
        while (!this.loaded && (replay.rows.length < enough || replay.rows.length >= replay.record.run.rows)) {
          // After a dropped connection the stream starts again, at the first page that we lack.
          const next = replay.rows.length === 0 ? 0 : Math.floor(replay.scope.log.top / PAGE_SEQS) + 1;
          this.stream ??= this.reads.pages(this.id, next);
          const { done, value } = await this.stream.next();
          this.loaded = done === true;
          if (done) break;
          const { page, hash, rows } = value;
          this.hashes[page] = hash;
          for (const row of rows) replay.scope.log.append(replay.decoder.row(row));
        }
      } catch (error) {
        this.stream = undefined;
        throw error;
      }
      replay.settle();
    });
  }

  /** Catches up with the store, by content, from the first page that differs. */
  refresh(): Promise<void> {
    return this.inTurn(async () => {
      const digest = await this.reads.get("digest", { run: this.id });
      const pages = Object.keys({ ...this.hashes, ...digest.pages }).map(Number);
      const from = pages.find((page) => this.hashes[page] !== digest.pages[page]);
      if (from === undefined && digest.record === this.recordStamp) return;
      const record = await this.reads.get("record", { run: this.id });
      const { run: was, ...oldSetting } = this.replay.record;
      const { run: now, ...setting } = record;
      if (was.workflow !== now.workflow || was.actor !== now.actor || !deepEqual(oldSetting, setting)) {
        await this.catchUp(await startReplay(record, this.loadWorkflow), 0);
      } else {
        this.replay.record = record;
        if (from !== undefined) await this.catchUp(this.replay, from);
      }
      const isNews = from !== undefined || this.recordStamp !== undefined || was.stamp !== now.stamp;
      this.recordStamp = digest.record;
      if (!isNews) return;
      this.histories = undefined;
      this.version++;
    });
  }

  /** Lets go of the connection. A later `load` goes on from the same place. */
  pause(): Promise<void> {
    return this.inTurn(async () => {
      await this.stream?.return?.();
      this.stream = undefined;
    });
  }

  /** Nothing changes until the whole stream is in, so a dropped connection loses no row and doubles none. */
  private async catchUp(target: Replay, fromPage: number): Promise<void> {
    const old = this.replay;
    const hashes = Object.fromEntries(Object.entries(this.hashes).filter(([page]) => Number(page) < fromPage));
    const fresh: Row[] = [];
    for await (const { page, hash, rows } of this.reads.pages(this.id, fromPage)) {
      hashes[page] = hash;
      for (const row of rows) fresh.push(target.decoder.row(row));
    }
    const kept = old.positionOf(fromPage * PAGE_SEQS - 1);
    let same = 0;
    for (; same < fresh.length && kept + same < old.rows.length; same++) {
      const row = old.rows[kept + same];
      if (row.seq !== fresh[same].seq || !sameRow(row, fresh[same])) break;
      row.at = fresh[same].at;
    }
    const changed = old.rows[kept + same];
    if (changed) {
      const cut = kept + fresh.length < old.rows.length;
      const seq = Math.min(changed.seq, fresh[same]?.seq ?? changed.seq);
      this.revision = { kind: cut ? "rewound" : "replaced", seq, count: (this.revision?.count ?? 0) + 1 };
    }
    if (target !== old) this.replay = target.with(fresh);
    else if (changed)
      this.replay = old.with(old.rows.slice(0, kept + same).concat(fresh.slice(same)), old.record, true);
    else for (const row of fresh.slice(same)) old.scope.log.append(row);
    this.hashes = hashes;
    this.replay.settle();
  }

  private inTurn(work: () => Promise<void>): Promise<void> {
    const turn = this.queue.then(work);
    this.queue = turn.catch(() => {});
    return turn;
  }
}
