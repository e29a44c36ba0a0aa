import { LRUCache } from "lru-cache";
import { inBatches } from "../runs/read-runs.ts";
import type { RunReader } from "../runs/run-reader.ts";
import { PAGE_SEQS } from "../runs/run-source.ts";
import type { FileCache } from "./file-cache.ts";
import { type OnProgress, OpenRun } from "./open-run.ts";
import type { Replay } from "./replay.ts";

/** Two to compare, and the one that the user just left. */
const OPEN_RUNS = 3;

/** A run's replay, or why there is none: it can't be read, or it `isLate` for a deadline. */
export type ReplayOrError = { id: string; replay: Replay | undefined; error?: unknown; isLate?: boolean };

/** Which run a name stands for, where that is read from, and the code that it is replayed under. */
export interface RunSetup {
  id: string;
  reader: RunReader;
  files: FileCache;
}

/** The runs that a worker holds. Whatever is asked for is loaded, so a new worker can take over at any time. */
export class RunCache {
  private readonly runs = new LRUCache<string, Promise<OpenRun>>({
    max: OPEN_RUNS,
    dispose: (run) => run.then((open) => open.pause()).catch(() => {}),
  });
  /** Those that were cleared away. A run that is opened again tells what has changed since. */
  private readonly former = new LRUCache<string, Promise<OpenRun | undefined>>({ max: OPEN_RUNS });

  constructor(
    private readonly reader: RunReader,
    private readonly files: FileCache,
    private readonly setupOf: (name: string) => Promise<RunSetup>,
    private readonly onProgress?: OnProgress,
  ) {}

  has(id: string): boolean {
    return this.runs.has(id);
  }

  /** The run with the rows that it has so far. */
  get(id: string): Promise<OpenRun> {
    let run = this.runs.get(id);
    if (!run) {
      run = this.open(id);
      this.runs.set(id, run);
      run.catch(() => this.runs.delete(id));
    }
    return run;
  }

  /** The run with all its rows. */
  async getWhole(id: string): Promise<OpenRun> {
    const run = await this.get(id);
    if (!run.loaded) await run.load(undefined, this.onProgress);
    return run;
  }

  /** Each run in turn, kept no longer than it is needed. A long one is given up at the deadline. */
  async *each(ids: string[], deadline?: number): AsyncGenerator<ReplayOrError> {
    for await (const { id, short } of inBatches(this.reader, ids)) {
      yield await (short ? this.files.replay(short) : this.replayByPages(id, deadline)).then(
        (replay) => ({ id, replay, isLate: replay === undefined }),
        (error) => ({ id, replay: undefined, error }),
      );
    }
  }

  /** The run as it is now, without holding it. Undefined where it can't be read. */
  readOnce(id: string): Promise<Replay | undefined> {
    return this.replayByPages(id).catch(() => undefined);
  }

  /** The run's rows up to that seq, and the one after them, so that none of those is taken for its last. */
  async readUpTo(id: string, seq: number): Promise<Replay> {
    const replay = await this.files.startReplay(await this.reader.record(id));
    for await (const { rows } of this.reader.pages(id, 0, seq + 1)) replay.append(replay.decode(rows));
    return replay.settle();
  }

  clear(): void {
    for (const [id, run] of this.runs.entries()) {
      const earlier = this.former.get(id);
      this.former.set(
        id,
        run.then(
          (open) => open.lastWhole,
          () => earlier,
        ),
      );
    }
    this.runs.clear();
  }

  private async open(id: string): Promise<OpenRun> {
    const former = this.former.get(id);
    const setup = await this.setupOf(id);
    const run = await OpenRun.open(setup.id, setup.reader, setup.files, await former);
    // The cache may have been cleared again meanwhile.
    if (this.former.get(id) === former) this.former.delete(id);
    return run;
  }

  /** With a deadline, it folds a page at a time, so that it can stop. */
  private async replayByPages(id: string, deadline = Number.POSITIVE_INFINITY): Promise<Replay | undefined> {
    const run = await OpenRun.open(id, this.reader, this.files);
    const step = Number.isFinite(deadline) ? PAGE_SEQS : deadline;
    while (!run.loaded && Date.now() < deadline) await run.load(run.replay.rows.length + step, this.onProgress);
    await run.pause();
    return run.loaded ? run.replay : undefined;
  }
}
