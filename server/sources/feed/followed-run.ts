import type { RunRecord } from "../../../shared/runs/run.ts";
import { PAGE_SEQS, type RowPage, type RunDigest } from "../../../shared/runs/run-source.ts";
import { checkLimits } from "../run-limits.ts";
import type { RunStamps, WatchedSource } from "../watched-source.ts";
import { hashOf, readPage, readPages } from "./row-pages.ts";

// A store only says that something was committed. A short run is then read again whole. For a long one the stamps say
// what: rows were added (read its end), rows were rewritten (read it all), or it was a heartbeat or another run's
// business (read nothing). A commit that they don't explain may be an edit by hand, so the run is read whole. Such an
// edit can also hide behind an explained commit, which is why an append is followed by a slow sweep of the pages.

const SHORT_ROWS = 2 * PAGE_SEQS;
const SHORT_BYTES = 4 * 2 ** 20;
const SWEEP_PAGE_MS = 500;
/** After a whole read that found no change, unexplained commits wait this many times as long as it took. */
const REST_FACTOR = 3;

/** The store and the run as they were before the rows were read, so that a commit during the read is noticed later. */
export interface RunBaseline {
  store: WatchedSource;
  version: string;
  stamps: RunStamps;
  record: RunRecord;
  bytes: number;
}

type ReadRecord = () => Promise<RunRecord | undefined>;

/** The hashes of one run's pages, kept true at the least cost. */
export class FollowedRun {
  private readonly pages = new Map<number, { hash: string; rows: number }>();
  private readonly pagesToCheck = new Set<number>();
  private readonly sweep = { pagesLeft: 0, cursor: 0, dueAt: 0 };
  private recordHash = "";
  private cachedDigest: RunDigest | undefined;
  private hasUnexplainedCommit = false;
  private restUntil = 0;

  constructor(
    private readonly id: string,
    private baseline: RunBaseline,
  ) {
    this.setBaseline(baseline);
  }

  digest(): RunDigest {
    this.cachedDigest ??= {
      pages: Object.fromEntries([...this.pages].map(([page, { hash }]) => [page, hash])),
      record: this.recordHash,
    };
    return this.cachedDigest;
  }

  setPage({ page, hash, rows }: RowPage): void {
    if (rows.length > 0) this.pages.set(page, { hash, rows: rows.length });
    else this.pages.delete(page);
    this.cachedDigest = undefined;
  }

  /** Takes a page that somebody else has just read. If it differs from ours, the next `catchUp` reads it again. */
  comparePage({ page, hash }: RowPage): void {
    if (this.pages.get(page)?.hash !== hash) this.pagesToCheck.add(page);
  }

  /** Whether the digest is now up to date. If not, the run must be read whole. */
  async catchUp(store: WatchedSource, readRecord: ReadRecord): Promise<boolean> {
    const version = await store.version();
    if (store !== this.baseline.store) return false;
    const hasCommits = version !== this.baseline.version;
    if (hasCommits && !(await this.followCommits(version, readRecord))) return false;
    if (this.hasUnexplainedCommit && performance.now() >= this.restUntil) return false;
    this.advanceSweep();
    return this.checkPages();
  }

  /** To be called on the result of reading `earlier`'s run whole, which took `ms`. */
  restIfSameAs(earlier: FollowedRun, ms: number): void {
    const isSame = JSON.stringify(earlier.digest()) === JSON.stringify(this.digest());
    if (isSame) this.restUntil = performance.now() + REST_FACTOR * ms;
  }

  /** False where the stamps don't spare us a whole read. */
  private async followCommits(version: string, readRecord: ReadRecord): Promise<boolean> {
    const { baseline } = this;
    const isShort = baseline.record.run.rows <= SHORT_ROWS && baseline.bytes <= SHORT_BYTES;
    if (isShort) return false;
    const before = baseline.stamps;
    const stamps = await baseline.store.readStamps(this.id);
    if (!stamps || stamps.rewrites !== before.rewrites || stamps.top < before.top) return false;

    const runIsUnchanged = stamps.top === before.top && stamps.record === before.record;
    if (runIsUnchanged) {
      if (stamps.routine === before.routine) this.hasUnexplainedCommit = true;
      this.baseline = { ...baseline, version, stamps };
      return true;
    }
    const bytes = await this.weighWithNewRows();
    const record = await readRecord();
    if (!record || !(await this.readEnd(stamps.top, record.run.rows))) return false;
    this.setBaseline({ ...baseline, version, stamps, record, bytes });
    this.startSweep();
    return true;
  }

  private async weighWithNewRows(): Promise<number> {
    const { store, stamps, bytes } = this.baseline;
    const added = await store.weigh(this.id, stamps.top + 1);
    checkLimits(this.id, { ...added, bytes: bytes + added.bytes });
    return bytes + added.bytes;
  }

  /** Reads from the last page but one. True where that page is as it was, and no row is missing from the others. */
  private async readEnd(top: number, countedRows: number): Promise<boolean> {
    checkLimits(this.id, { rows: countedRows });
    const lastTwo = [...this.pages.keys()].sort((a, b) => a - b).slice(-2);
    const fromPage = lastTwo[0] ?? 0;
    const end: RowPage[] = [];
    for await (const page of readPages(this.baseline.store, this.id, fromPage)) end.push(page);
    if (lastTwo.length === 2 && end[0]?.hash !== this.pages.get(fromPage)?.hash) return false;
    for (const page of lastTwo) this.pages.delete(page);
    for (const page of end) this.setPage(page);
    // The rows were counted after the stamps were taken and before the pages were read, and may have grown in between.
    const addedSinceStamps = end.flatMap((page) => page.rows).filter(({ seq }) => seq > top).length;
    const rowsRead = this.rowCount();
    return rowsRead - addedSinceStamps <= countedRows && countedRows <= rowsRead;
  }

  private startSweep(): void {
    if (this.sweep.pagesLeft === 0) this.sweep.dueAt = performance.now() + SWEEP_PAGE_MS;
    this.sweep.pagesLeft = this.pages.size;
  }

  private advanceSweep(): void {
    const { sweep } = this;
    const now = performance.now();
    if (sweep.pagesLeft === 0 || now < sweep.dueAt) return;
    const pages = [...this.pages.keys()];
    this.pagesToCheck.add(pages[sweep.cursor % pages.length]);
    sweep.cursor++;
    sweep.pagesLeft--;
    sweep.dueAt = now + SWEEP_PAGE_MS;
  }

  /** False where a page before the last has changed. No append does that, so others may have changed too. */
  private async checkPages(): Promise<boolean> {
    const { store, stamps } = this.baseline;
    const lastPage = Math.floor(stamps.top / PAGE_SEQS);
    for (const page of [...this.pagesToCheck]) {
      this.pagesToCheck.delete(page);
      const hashBefore = this.pages.get(page)?.hash;
      this.setPage(await readPage(store, this.id, page));
      if (page < lastPage && this.pages.get(page)?.hash !== hashBefore) return false;
    }
    return true;
  }

  private rowCount(): number {
    let count = 0;
    for (const { rows } of this.pages.values()) count += rows;
    return count;
  }

  private setBaseline(baseline: RunBaseline): void {
    this.baseline = baseline;
    this.recordHash = hashOf([baseline.stamps.record, baseline.stamps.rewrites, baseline.record]);
    this.cachedDigest = undefined;
  }
}
