import type { RunRecord } from "../../../shared/runs/run.ts";
import { PAGE_SEQS, type RowPage, type RunDigest } from "../../../shared/runs/run-source.ts";
import { checkLimits } from "../run-limits.ts";
import type { RunMarks, WatchedSource } from "../watched-source.ts";
import { hashOf, readPage, readPages } from "./row-pages.ts";

// A store only says that something was committed. A short run is then read again whole. For a long one the marks say
// what: rows were added (read its end), rows were rewritten (read it all), or it was a heartbeat or another run's
// business (read nothing). A commit that they don't explain may be an edit by hand, so the run is read whole. Such an
// edit can also hide behind an explained commit, which is why an append is followed by a slow sweep of the pages.

const SHORT_ROWS = 2 * PAGE_SEQS;
const SHORT_BYTES = 4 * 2 ** 20;
const SWEEP_PAGE_MS = 500;
/** After a whole read that found nothing, how many times as long to wait before the next on no better evidence. */
const REST = 3;

/** The store and the run as they were before a read of the rows, so that a commit during it is looked into later. */
export interface Sighting {
  store: WatchedSource;
  version: string;
  marks: RunMarks;
  record: RunRecord;
  bytes: number;
}

/** The hashes of one run's pages, kept true at the least cost. */
export class FollowedRun {
  private readonly pages = new Map<number, { hash: string; rows: number }>();
  private record = "";
  private digested: RunDigest | undefined;
  private readonly doubted = new Set<number>();
  private unexplained = false;
  private restUntil = 0;
  private readonly sweep = { left: 0, cursor: 0, dueAt: 0 };

  constructor(
    private readonly id: string,
    private seen: Sighting,
  ) {
    this.adopt(seen);
  }

  digest(): RunDigest {
    this.digested ??= {
      pages: Object.fromEntries([...this.pages].map(([page, { hash }]) => [page, hash])),
      record: this.record,
    };
    return this.digested;
  }

  note({ page, hash, rows }: RowPage): void {
    if (rows.length > 0) this.pages.set(page, { hash, rows: rows.length });
    else this.pages.delete(page);
    this.digested = undefined;
  }

  /** A page that somebody else has just read. */
  compare({ page, hash }: RowPage): void {
    if (this.pages.get(page)?.hash !== hash) this.doubted.add(page);
  }

  /** Whether the digest is now up to date. If not, the run must be read whole. */
  async catchUp(store: WatchedSource, readRun: () => Promise<RunRecord | undefined>): Promise<boolean> {
    const version = await store.version();
    if (store !== this.seen.store) return false;
    if (version !== this.seen.version && !(await this.explain(version, readRun))) return false;
    const now = performance.now();
    if (this.unexplained && now >= this.restUntil) return false;
    if (this.sweep.left > 0 && now >= this.sweep.dueAt) {
      const known = [...this.pages.keys()];
      this.doubted.add(known[this.sweep.cursor++ % known.length]);
      this.sweep.left--;
      this.sweep.dueAt = now + SWEEP_PAGE_MS;
    }
    for (const page of [...this.doubted]) {
      this.doubted.delete(page);
      // Appends leave earlier pages alone, so a change in one may not be the only one.
      const last = page >= Math.floor(this.seen.marks.top / PAGE_SEQS);
      const before = this.pages.get(page)?.hash;
      this.note(await readPage(store, this.id, page));
      if (!last && this.pages.get(page)?.hash !== before) return false;
    }
    return true;
  }

  /** This is the result of reading `earlier`'s run whole, which took `ms`. */
  succeed(earlier: FollowedRun, ms: number): void {
    const same = JSON.stringify(earlier.digest()) === JSON.stringify(this.digest());
    if (same) this.restUntil = performance.now() + REST * ms;
  }

  private async explain(version: string, readRun: () => Promise<RunRecord | undefined>): Promise<boolean> {
    const { seen } = this;
    if (seen.record.run.rows <= SHORT_ROWS && seen.bytes <= SHORT_BYTES) return false;
    const marks = await seen.store.readMarks(this.id);
    if (!marks || marks.rewrites !== seen.marks.rewrites || marks.top < seen.marks.top) return false;
    if (marks.top > seen.marks.top || marks.record !== seen.marks.record) {
      const bytes = await this.weighAppended();
      const record = await readRun();
      if (!record || !(await this.readEnd(marks.top, record.run.rows))) return false;
      this.adopt({ ...seen, version, marks, record, bytes });
      if (this.sweep.left === 0) this.sweep.dueAt = performance.now() + SWEEP_PAGE_MS;
      this.sweep.left = this.pages.size;
    } else {
      this.unexplained ||= marks.pulse === seen.marks.pulse;
      this.seen = { ...seen, version, marks };
    }
    return true;
  }

  private async weighAppended(): Promise<number> {
    const { store, marks, bytes } = this.seen;
    const added = await store.weigh(this.id, marks.top + 1);
    checkLimits(this.id, { ...added, bytes: bytes + added.bytes });
    return bytes + added.bytes;
  }

  /** Reads from the last page but one. True where that page is as it was, and no row is missing from the others. */
  private async readEnd(top: number, rows: number): Promise<boolean> {
    checkLimits(this.id, { rows });
    const known = [...this.pages.keys()].sort((a, b) => a - b);
    const [anchor = 0] = known.slice(-2);
    const end: RowPage[] = [];
    for await (const page of readPages(this.seen.store, this.id, anchor)) end.push(page);
    if (known.length > 1 && end[0]?.hash !== this.pages.get(anchor)?.hash) return false;
    for (const page of known.slice(-2)) this.pages.delete(page);
    for (const page of end) this.note(page);
    // The rows were counted after the marks were taken and before the pages were read, and may have grown in between.
    const since = end.flatMap((page) => page.rows).filter(({ seq }) => seq > top).length;
    return this.rowCount() - since <= rows && rows <= this.rowCount();
  }

  private rowCount(): number {
    let count = 0;
    for (const { rows } of this.pages.values()) count += rows;
    return count;
  }

  private adopt(seen: Sighting): void {
    this.seen = seen;
    this.record = hashOf([seen.marks.record, seen.marks.rewrites, seen.record]);
    this.digested = undefined;
  }
}
