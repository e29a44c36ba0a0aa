import { join } from "node:path";
import type { StoredRow } from "../../shared/runs/row.ts";
import type { FrameSnapshot, Run, RunHistory, RunRecord } from "../../shared/runs/run.ts";
import { runNotFound } from "../../shared/runs/run-not-found.ts";
import type { RunSource } from "../../shared/runs/run-source.ts";
import type { WhatIf } from "../../shared/runs/what-if.ts";
import { FoldbackError, type Problem, problemOf } from "../../shared/values/error.ts";
import { isOwnFile } from "./own/format.ts";
import { OwnStore } from "./own/store.ts";
import { checkWhatIf, whatIfRun } from "./own/what-if.ts";
import { checkLimits } from "./run-limits.ts";
import { isPostgresUrl, openPostgresSource } from "./smithers/postgres.ts";
import { openSqliteSource } from "./smithers/sqlite.ts";
import type { WatchedSource } from "./watched-source.ts";

/** All of a project's runs. What it returns may be shared with other callers, and must not be changed. */
export class RunSources implements RunSource {
  private readonly all: WatchedSource[];
  private readonly listings = new Map<WatchedSource, { version: string; runs: Run[] }>();
  private latest: { store: WatchedSource; version: string; record: RunRecord } | undefined;

  constructor(
    readonly own: OwnStore,
    private readonly smithers?: WatchedSource,
  ) {
    this.all = smithers ? [own, smithers] : [own];
  }

  /** The runs of every store that can be read, newest first, and what is wrong with the others. */
  async survey(): Promise<{ runs: Run[]; problems: Problem[] }> {
    const runs = new Map<string, Run>();
    const problems: Problem[] = [];
    for (const store of this.all) {
      try {
        for (const run of await this.listing(store)) {
          if (!runs.has(run.id)) runs.set(run.id, run);
          else {
            const message = `Smithers' run ${run.id} is hidden by one with the same id in ${this.own.file}. Delete that one.`;
            problems.push({ code: "RUN_ID_SHARED", message });
          }
        }
      } catch (error) {
        problems.push(problemOf(error));
      }
    }
    return { runs: [...runs.values()].sort((a, b) => b.createdAt - a.createdAt), problems };
  }

  /** Fails only where a store does and there is no run to show. */
  async listRuns(): Promise<Run[]> {
    const { runs, problems } = await this.survey();
    if (runs.length === 0 && problems.length > 0) throw new FoldbackError(problems[0].code, problems[0].message);
    return runs;
  }

  /** The store that has the run, if any does. */
  async storeOf(id: string): Promise<WatchedSource> {
    if (!this.smithers) return this.own;
    try {
      return this.own.find(id) ? this.own : this.smithers;
    } catch (error) {
      if (await this.smithers.readMarks(id)) return this.smithers;
      throw error;
    }
  }

  async readRun(id: string): Promise<RunRecord | undefined> {
    const store = await this.storeOf(id);
    const version = await store.version();
    const { latest } = this;
    if (latest?.store === store && latest.version === version && latest.record.run.id === id) return latest.record;
    const record = await store.readRun(id);
    this.latest = record && { store, version, record };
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

  /** A store's failure is part of the version, so that its coming and going count as changes. */
  async version(): Promise<string> {
    const versions = this.all.map((store) => store.version().catch((error) => problemOf(error).code));
    return (await Promise.all(versions)).join(" ");
  }

  /** Copies the parent's rows into our own store with the edit applied, and gives the new run's id. */
  async saveWhatIf(whatIf: WhatIf): Promise<string> {
    checkWhatIf(whatIf);
    const id = whatIf.parent;
    const record = await this.readRun(id);
    if (!record) throw runNotFound(id);
    const store = await this.storeOf(id);
    checkLimits(id, { rows: record.run.rows, ...(await store.weigh(id, 0)) });
    const rows = await store.readRows(id, 0, Number.POSITIVE_INFINITY);
    const { runs } = await this.survey();
    const labels = new Set([...runs, ...this.own.runs()].map(({ label }) => label));
    return this.own.createRun(whatIfRun(whatIf, record, rows, labels));
  }

  async close(): Promise<void> {
    await Promise.all(this.all.map((store) => store.close()));
  }

  private async listing(store: WatchedSource): Promise<Run[]> {
    const version = await store.version();
    const known = this.listings.get(store);
    if (known?.version === version) return known.runs;
    const runs = await store.listRuns();
    this.listings.set(store, { version, runs });
    return runs;
  }
}

/** `db` is the path of a Smithers database or of a store of ours, a Postgres URL, or null where there is none. */
export function openRunSources({ root, db }: { root: string; db: string | null }): RunSources {
  const own = new OwnStore(join(root, ".foldback", "foldback.db"));
  if (db === null || db === own.file) return new RunSources(own);
  if (isPostgresUrl(db)) return new RunSources(own, openPostgresSource(db, root));
  return isOwnFile(db) ? new RunSources(new OwnStore(db)) : new RunSources(own, openSqliteSource(db, root));
}
