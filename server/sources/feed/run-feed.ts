import { LRUCache } from "lru-cache";
import { runNotFound } from "../../../shared/runs/run-not-found.ts";
import { PAGE_SEQS, type RowPage, type RunDigest } from "../../../shared/runs/run-source.ts";
import { checkLimits } from "../run-limits.ts";
import type { RunSources } from "../run-sources.ts";
import { FollowedRun, type Sighting } from "./followed-run.ts";
import { readPages } from "./row-pages.ts";

const FOLLOWED_RUNS = 256;

/** Hands out runs a page at a time, and tells those who hold a copy which pages have changed. */
export class RunFeed {
  private readonly followed = new LRUCache<string, FollowedRun>({ max: FOLLOWED_RUNS });
  private readonly pending = new Map<string, Promise<RunDigest | undefined>>();

  constructor(private readonly stores: RunSources) {}

  /**
   * Fails before the first page where the run is missing or past a limit. Each page is its own transaction, so a
   * commit may fall between two; the next digest then shows it.
   */
  async *pages(id: string, fromPage = 0): AsyncIterable<RowPage> {
    const store = await this.stores.storeOf(id);
    let fresh: FollowedRun | undefined;
    if (this.followed.has(id) && fromPage > 0) {
      checkLimits(id, await store.weigh(id, fromPage * PAGE_SEQS));
    } else {
      const seen = await this.sight(id);
      if (!seen) throw runNotFound(id);
      if (fromPage === 0) fresh = new FollowedRun(id, seen);
    }
    for await (const page of readPages(store, id, fromPage)) {
      fresh?.note(page);
      this.followed.get(id)?.compare(page);
      yield page;
    }
    if (fresh && !this.followed.has(id)) this.followed.set(id, fresh);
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
      if (await known?.catchUp(await this.stores.storeOf(id), () => this.stores.readRun(id))) return known?.digest();
      const started = performance.now();
      const seen = await this.sight(id);
      if (!seen) {
        this.followed.delete(id);
        return undefined;
      }
      const fresh = new FollowedRun(id, seen);
      for await (const page of readPages(seen.store, id, 0)) fresh.note(page);
      if (known) fresh.succeed(known, performance.now() - started);
      this.followed.set(id, fresh);
      return fresh.digest();
    } catch (error) {
      // What was known may be half updated.
      this.followed.delete(id);
      throw error;
    }
  }

  private async sight(id: string): Promise<Sighting | undefined> {
    const store = await this.stores.storeOf(id);
    const version = await store.version();
    const marks = await store.readMarks(id);
    const weight = await store.weigh(id, 0);
    checkLimits(id, weight);
    const record = await this.stores.readRun(id);
    if (!marks || !record) return undefined;
    checkLimits(id, { rows: record.run.rows });
    return { store, version, marks, record, bytes: weight.bytes };
  }
}
