import { type Row, sameRow } from "../runs/row.ts";
import type { RunHistory, RunRecord } from "../runs/run.ts";
import type { RunReader } from "../runs/run-reader.ts";
import { PAGE_SEQS, type RowPage } from "../runs/run-source.ts";
import { deepEqual } from "../values/equal.ts";
import { Queue } from "../values/queue.ts";
import type { FileCache } from "./file-cache.ts";
import type { Replay } from "./replay.ts";

/** How the rows changed under the user, other than by growing. */
export interface Revision {
  kind: "rewound" | "replaced";
  /** The first row that is no longer what it was. */
  seq: number;
  /** Rises with each, so that the same change twice is told twice. */
  count: number;
}

/** Hears how far a long piece of work has come. `isLast` marks a step that will say no more until it is done. */
export type OnProgress = (text: string, isLast?: boolean) => void;

/** Whether rows that were decoded and folded under one record still hold under the other. */
function replaysAlike(a: RunRecord, b: RunRecord): boolean {
  const decisive = ({ run, recording: _, ...rest }: RunRecord): unknown => {
    // Only a recording's closing notes can change, and those are read afresh.
    return [run.workflow, run.machine, run.holdsEvents, run.hasStates && run.createdAt, rest];
  };
  return deepEqual(decisive(a), decisive(b));
}

type PageHashes = Record<number, string>;

/** The store's rows from some page on. The first `same` of them are those that follow our first `kept`. */
interface RowChange {
  hashes: PageHashes;
  fresh: Row[];
  kept: number;
  same: number;
  /** Absent where the run has only grown. */
  revision?: Revision;
}

function firstChangedPage(a: PageHashes, b: PageHashes): number | undefined {
  const pages = Object.keys({ ...a, ...b }).map(Number);
  return pages.find((page) => a[page] !== b[page]);
}

/** A run that the worker holds: it takes in the stream of rows, and later whatever changes. */
export class OpenRun {
  loaded = false;
  /** The history, once someone has waited for it. */
  knownHistory: RunHistory | undefined;
  revision: Revision | null = null;
  /** Changes whenever the run does, and differs from that of any other copy of it. */
  version = Math.random();
  private pageHashes: PageHashes = {};
  private recordHash: string | undefined;
  private stream: AsyncIterator<RowPage> | undefined;
  private historyRequest: Promise<RunHistory> | undefined;
  private readonly queue = new Queue();

  private constructor(
    public replay: Replay,
    private readonly reader: RunReader,
    private readonly files: FileCache,
    private former: OpenRun | undefined,
  ) {}

  /** `former` is the copy that this one replaces. What has become of its rows is this one's revision. */
  static async open(run: string, reader: RunReader, files: FileCache, former?: OpenRun): Promise<OpenRun> {
    const record = await reader.record(run);
    return new OpenRun(await files.startReplay(record), reader, files, former);
  }

  private get id(): string {
    return this.replay.record.run.id;
  }

  async history(): Promise<RunHistory> {
    this.historyRequest ??= this.reader.history(this.id).catch((error) => {
      this.historyRequest = undefined;
      throw error;
    });
    this.knownHistory = await this.historyRequest;
    return this.knownHistory;
  }

  /** Takes in rows until there are at least `enough`, or all of them. */
  load(enough = Number.POSITIVE_INFINITY, onProgress?: OnProgress): Promise<void> {
    return this.queue.add(async () => {
      const { replay } = this;
      // Once every announced row is in, only the stream's end is left, which is worth the wait.
      const wantsMore = (): boolean => replay.rows.length < enough || replay.rows.length >= replay.record.run.rows;
      try {
        while (!this.loaded && wantsMore()) {
          await this.loadPage();
          onProgress?.(`Read ${replay.rows.length} of ${replay.record.run.rows} rows`);
        }
      } catch (error) {
        this.stream = undefined;
        throw error;
      }
      onProgress?.(`Folding ${replay.rows.length} rows`, true);
      replay.settle();
    });
  }

  /** Catches up with the store, by content, from the first page that differs. */
  refresh(): Promise<void> {
    return this.queue.add(async () => {
      const digest = await this.reader.digest(this.id);
      const changedPage = firstChangedPage(this.pageHashes, digest.pages);
      if (changedPage === undefined && digest.record === this.recordHash) return;

      const oldRecord = this.replay.record;
      const record = await this.reader.record(this.id);
      if (replaysAlike(oldRecord, record)) {
        this.replay.record = record;
        if (changedPage !== undefined) await this.catchUp(this.replay, changedPage);
      } else {
        await this.catchUp(await this.files.startReplay(record), 0);
      }
      // The first refresh has no earlier hash of the record, so there only the stamp can tell of a change.
      const recordChanged = this.recordHash !== undefined || oldRecord.run.stamp !== record.run.stamp;
      this.recordHash = digest.record;
      if (changedPage === undefined && !recordChanged) return;
      this.historyRequest = undefined;
      this.version++;
    });
  }

  /** The last copy of the run that had all its rows. */
  get lastWhole(): OpenRun | undefined {
    return this.loaded ? this : this.former;
  }

  /** Lets go of the connection. A later `load` goes on from the same row. */
  pause(): Promise<void> {
    return this.queue.add(async () => {
      await this.stream?.return?.();
      this.stream = undefined;
    });
  }

  private async loadPage(): Promise<void> {
    const { replay } = this;
    // After a dropped connection the stream starts again, at the first page that we lack.
    const nextPage = Math.floor(replay.scope.log.top / PAGE_SEQS) + 1;
    this.stream ??= this.reader.pages(this.id, nextPage);
    const { done, value } = await this.stream.next();
    if (done) {
      if (this.former) await this.noteChangesSince(this.former);
      this.loaded = true;
      return;
    }
    this.pageHashes[value.page] = value.hash;
    replay.append(replay.decode(value.rows));
  }

  /** The rows are decoded as the former copy's were, so that an edit to the code is not taken for a change to them. */
  private async noteChangesSince(former: OpenRun): Promise<void> {
    const page = firstChangedPage(former.pageHashes, this.pageHashes);
    const change = page === undefined ? undefined : await former.readChange(former.replay, page);
    this.revision = change?.revision ?? former.revision;
    this.former = undefined;
  }

  private async readChange(decoder: Replay, fromPage: number): Promise<RowChange> {
    const old = this.replay;
    const hashes = Object.fromEntries(Object.entries(this.pageHashes).filter(([page]) => Number(page) < fromPage));
    const fresh: Row[] = [];
    for await (const { page, hash, rows } of this.reader.pages(this.id, fromPage)) {
      hashes[page] = hash;
      fresh.push(...decoder.decode(rows));
    }
    const kept = old.positionOf(fromPage * PAGE_SEQS - 1);
    const same = takeTimesOfSameRows(old.rows, kept, fresh);
    const firstChanged: Row | undefined = old.rows[kept + same];
    if (!firstChanged) return { hashes, fresh, kept, same };
    const revision: Revision = {
      kind: kept + fresh.length < old.rows.length ? "rewound" : "replaced",
      seq: Math.min(firstChanged.seq, fresh[same]?.seq ?? firstChanged.seq),
      count: (this.revision?.count ?? 0) + 1,
    };
    return { hashes, fresh, kept, same, revision };
  }

  /** Nothing changes until the whole stream is in, so a dropped connection loses no row and doubles none. */
  private async catchUp(target: Replay, fromPage: number): Promise<void> {
    const old = this.replay;
    const { hashes, fresh, kept, same, revision } = await this.readChange(target, fromPage);
    if (revision) this.revision = revision;
    if (target !== old) {
      this.replay = target.withRows(fresh);
    } else if (revision) {
      const rows = old.rows.slice(0, kept + same).concat(fresh.slice(same));
      this.replay = old.withRows(rows, { takeFolds: true });
    } else {
      old.append(fresh.slice(same));
    }
    this.pageHashes = hashes;
    this.replay.settle();
  }
}

/** Counts the fresh rows that equal the old ones from `start` on. A task's time comes after its row, so it is copied. */
function takeTimesOfSameRows(old: Row[], start: number, fresh: Row[]): number {
  let count = 0;
  for (const row of fresh) {
    const known: Row | undefined = old[start + count];
    if (known?.seq !== row.seq || !sameRow(known, row)) break;
    known.at = row.at;
    count++;
  }
  return count;
}
