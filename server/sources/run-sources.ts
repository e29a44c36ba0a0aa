import type { StoredRow } from "../../shared/runs/row.ts";
import type { FrameSnapshot, Run, RunHistory, RunRecord } from "../../shared/runs/run.ts";
import type { RunList } from "../../shared/runs/run-reader.ts";
import type { RunSource } from "../../shared/runs/run-source.ts";
import type { Usage } from "../../shared/runs/task.ts";
import { NO_TASKS, type TaskReader } from "../../shared/runs/task-reader.ts";
import { codeOf, errorOf, hasCode, type Problem, problemOf } from "../../shared/values/error.ts";
import type { OwnStore } from "./own/store.ts";
import type { WatchedSource } from "./watched-source.ts";

function hiddenRun(id: string, hiddenIn: WatchedSource, shownFrom: WatchedSource): Problem {
  const message = `Run ${id} of ${hiddenIn.name} is hidden by one with the same id in ${shownFrom.name}. Delete that one.`;
  return { code: "RUN_ID_SHARED", message };
}

/**
 * A list of stores as one. Where two have a run with the same id, the earlier store's counts. What it returns may be
 * shared with other callers, and must not be changed.
 */
export class RunSources implements RunSource {
  private readonly listings = new Map<WatchedSource, { version: string; runs: Run[] }>();
  private lastRead: { store: WatchedSource; version: string; record: RunRecord } | undefined;

  constructor(private readonly stores: readonly [OwnStore, ...WatchedSource[]]) {}

  /** The only store that is ever written to. */
  get own(): OwnStore {
    return this.stores[0];
  }

  /** The runs of every store that can be read, newest first, and what is wrong with the others. */
  async list(): Promise<RunList> {
    const runs: Run[] = [];
    const problems: Problem[] = [];
    const storesById = new Map<string, WatchedSource>();
    for (const store of this.stores) {
      try {
        for (const run of await this.runsOf(store)) {
          const earlier = storesById.get(run.id);
          if (earlier) {
            problems.push(hiddenRun(run.id, store, earlier));
            continue;
          }
          storesById.set(run.id, store);
          runs.push(run);
        }
      } catch (error) {
        problems.push(problemOf(error));
      }
    }
    runs.sort((a, b) => b.createdAt - a.createdAt);
    return { runs, problems };
  }

  /** Fails only where a store does and there is no run to show. */
  async listRuns(): Promise<Run[]> {
    const { runs, problems } = await this.list();
    if (runs.length === 0 && problems.length > 0) throw errorOf(problems[0]);
    return runs;
  }

  /** The store that has the run, or else the last one. Fails where the run may be in a store that can't be read. */
  async storeOf(id: string): Promise<WatchedSource> {
    const failures: unknown[] = [];
    for (const store of this.stores) {
      const isOnlyOneLeft = store === this.stores.at(-1) && failures.length === 0;
      try {
        if (isOnlyOneLeft || (await store.has(id))) return store;
      } catch (error) {
        failures.push(error);
      }
    }
    throw failures[0];
  }

  async readRun(id: string): Promise<RunRecord | undefined> {
    const store = await this.storeOf(id);
    const version = await store.version();
    const last = this.lastRead;
    if (last?.store === store && last.version === version && last.record.run.id === id) return last.record;
    const record = await store.readRun(id);
    this.lastRead = record && { store, version, record };
    return record;
  }

  async readRows(id: string, from: number, to: number): Promise<StoredRow[]> {
    return (await this.storeOf(id)).readRows(id, from, to);
  }

  async readHistory(id: string): Promise<RunHistory> {
    return (await this.storeOf(id)).readHistory(id);
  }

  async readFrame(id: string, frameNo: number): Promise<FrameSnapshot | undefined> {
    return (await this.storeOf(id)).readFrame(id, frameNo);
  }

  async tasksOf(id: string): Promise<TaskReader> {
    return (await this.storeOf(id)).tasks ?? NO_TASKS;
  }

  async readUsage(runs: string[]): Promise<[run: string, Usage][]> {
    return (await Promise.all(this.stores.map(({ tasks = NO_TASKS }: WatchedSource) => tasks.usage({ runs })))).flat();
  }

  /** For each run, a text that changes with its content. One that can't be taken equals no other. */
  async fingerprints(ids: string[]): Promise<string[]> {
    if (ids.length === 0) return [];
    const unreadable = (error: unknown): string[] =>
      hasCode(error, "STORE_MISSING") ? [] : ids.map(() => String(Math.random()));
    const ofStores = this.stores.map((store: WatchedSource) => store.fingerprints?.(ids).catch(unreadable));
    const found = await Promise.all(ofStores);
    return ids.map((_, index) => found.map((each) => each?.[index]).join(""));
  }

  /** As `WatchedSource.restingStamp`, for all the stores. */
  restingStamp(): string | undefined {
    const stamps = this.stores.flatMap((store: WatchedSource) => (store.fingerprints ? [store.restingStamp?.()] : []));
    return stamps.includes(undefined) ? undefined : stamps.join();
  }

  /** The ids of the runs in each store's latest list. */
  lastListed(): Set<string> {
    return new Set([...this.listings.values()].flatMap(({ runs }) => runs.map(({ id }) => id)));
  }

  /** A store's failure is part of the version, so that its coming and going count as changes. */
  async version(): Promise<string> {
    const versions = this.stores.map((store) => store.version().catch(codeOf));
    return (await Promise.all(versions)).join(" ");
  }

  async close(): Promise<void> {
    await Promise.all(this.stores.map((store) => store.close()));
  }

  private async runsOf(store: WatchedSource): Promise<Run[]> {
    const version = await store.version();
    const known = this.listings.get(store);
    if (known?.version === version) return known.runs;
    const runs = await store.listRuns();
    this.listings.set(store, { version, runs });
    return runs;
  }
}
