import { LRUCache } from "lru-cache";
import { runNotFound } from "../../../shared/runs/run-not-found.ts";
import { PAGE_SEQS, type RowPage, type RunDigest } from "../../../shared/runs/run-source.ts";
import { checkLimits } from "../run-limits.ts";
import type { RunSources } from "../run-sources.ts";
import { FollowedRun, type RunBaseline } from "./followed-run.ts";
import { readPages } from "./row-pages.ts";

const FOLLOWED_RUNS = 256;

/** Hands out runs a page at a time, and tells those who hold a copy which pages have changed. */
export class RunFeed {
  private readonly followed = new LRUCache<string, FollowedRun>({ max: FOLLOWED_RUNS });
  private readonly pending = new Map<string, Promise<RunDigest | undefined>>();

  constructor(private readonly sources: RunSources) {}

  /**
   * Fails before the first page where the run is missing or past a limit. Each page is its own transaction, so a
   * commit may fall between two; the next digest then shows it.
   */
  async *pages(id: string, fromPage = 0): AsyncIterable<RowPage> {
    const store = await this.sources.storeOf(id);
    let fresh: FollowedRun | undefined;
    if (this.followed.has(id) && fromPage > 0) {
      checkLimits(id, await store.weigh(id, fromPage * PAGE_SEQS));
    } else {
      const baseline = await this.readBaseline(id);
      if (!baseline) throw runNotFound(id);
      if (fromPage === 0) fresh = new FollowedRun(id, baseline);
    }
    for await (const page of readPages(store, id, fromPage)) {
      fresh?.setPage(page);
      this.followed.get(id)?.comparePage(page);
      yield page;
    }
    if (fresh && !this.followed.has(id)) this.followed.set(id, fresh);
  }

  /** The start of a run, to the first row with that seq or a higher one. Nothing after it is read, or even weighed. */
  async *pagesUpTo(id: string, seq: number): AsyncIterable<RowPage> {
    const store = await this.sources.storeOf(id);
    const end = ((await store.nextSeq(id, seq)) ?? seq) + 1;
    checkLimits(id, await store.weigh(id, 0, end));
    let rows = 0;
    for await (const page of readPages(store, id, 0, end)) {
      rows += page.rows.length;
      checkLimits(id, { rows });
      yield page;
    }
  }

  /** Undefined where there is no such run. Made for polling: callers share one look at the store. */
  digest(id: string): Promise<RunDigest | undefined> {
    let digest = this.pending.get(id);
    if (!digest) {
      digest = this.refresh(id).finally(() => this.pending.delete(id));
      this.pending.set(id, digest);
    }
    return digest;
  }

  private async refresh(id: string): Promise<RunDigest | undefined> {
    const known = this.followed.get(id);
    try {
      if (known && (await this.catchUp(id, known))) return known.digest();
      const started = performance.now();
      const baseline = await this.readBaseline(id);
      if (!baseline) {
        this.followed.delete(id);
        return undefined;
      }
      const fresh = new FollowedRun(id, baseline);
      for await (const page of readPages(baseline.store, id, 0)) fresh.setPage(page);
      if (known) fresh.restIfSameAs(known, performance.now() - started);
      this.followed.set(id, fresh);
      return fresh.digest();
    } catch (error) {
      // What was known may be half updated.
      this.followed.delete(id);
      throw error;
    }
  }

  private async catchUp(id: string, known: FollowedRun): Promise<boolean> {
    const store = await this.sources.storeOf(id);
    return known.catchUp(store, () => this.sources.readRun(id));
  }

  private async readBaseline(id: string): Promise<RunBaseline | undefined> {
    const store = await this.sources.storeOf(id);
    const version = await store.version();
    const stamps = await store.readStamps(id);
    const weight = await store.weigh(id, 0);
    checkLimits(id, weight);
    const record = await this.sources.readRun(id);
    if (!stamps || !record) return undefined;
    checkLimits(id, { rows: record.run.rows });
    return { store, version, stamps, record, bytes: weight.bytes };
  }
}
