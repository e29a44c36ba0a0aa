import { LRUCache } from "lru-cache";
import { inBatches } from "../runs/read-runs.ts";
import type { RunReader, WholeRun } from "../runs/run-reader.ts";
import type { FileCache } from "./file-cache.ts";
import { OpenRun } from "./open-run.ts";
import type { Replay } from "./replay.ts";

/** Two to compare, and the one that the user just left. */
const OPEN_RUNS = 3;

/** A run's replay, or why it can't be read. */
export type ReplayOrError = { id: string; replay: Replay | undefined; error?: unknown };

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
    if (!run.loaded) await run.load();
    return run;
  }

  /** Each run in turn, kept no longer than it is needed. */
  async *each(ids: string[]): AsyncGenerator<ReplayOrError> {
    for await (const { id, short } of inBatches(this.reader, ids)) {
      yield await this.replayOnce(id, short).then(
        (replay) => ({ id, replay }),
        (error) => ({ id, replay: undefined, error }),
      );
    }
  }

  /** The run as it is now, without holding it. Undefined where it can't be read. */
  readOnce(id: string): Promise<Replay | undefined> {
    return this.replayOnce(id, null).catch(() => undefined);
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

  private async replayOnce(id: string, short: WholeRun | null): Promise<Replay> {
    if (!short) {
      const run = await OpenRun.open(id, this.reader, this.files);
      await run.load();
      return run.replay;
    }
    return this.files.replay(short);
  }
}
