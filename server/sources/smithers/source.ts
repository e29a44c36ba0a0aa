import { LRUCache } from "lru-cache";
import type { StoredRow } from "../../../shared/runs/row.ts";
import type { CodeDrift, FrameSnapshot, Run, RunHistory, RunRecord } from "../../../shared/runs/run.ts";
import type { RunSite } from "../../../shared/runs/run-site.ts";
import type { RunStamps, WatchedSource, Weight } from "../watched-source.ts";
import { Catalog } from "./catalog.ts";
import { codeDrift } from "./code-drift.ts";
import type { Connection } from "./connection.ts";
import { readFingerprints } from "./fingerprints.ts";
import { readFrame, readHistory } from "./history.ts";
import { readStamps } from "./marks.ts";
import { DatabaseReader } from "./reader.ts";
import { readRecord } from "./record.ts";
import { outermostSeq, readRows, weigh } from "./rows.ts";
import { readRuns } from "./runs.ts";
import { readSite } from "./site.ts";
import type { SnapshotCache } from "./snapshots.ts";
import { Alarm } from "./standing/alarm.ts";
import { withStandings } from "./standing/standing.ts";
import { taskReaderOver } from "./tasks/task-reader.ts";

function snapshotCache(): SnapshotCache {
  return new LRUCache({ maxSize: 100_000, sizeCalculation: () => 1 });
}

/** A Smithers database of any backend, only ever read. `root` is the folder of the project that it belongs to. */
export class SmithersSource implements WatchedSource {
  private known: { version: string; catalog: Catalog } | undefined;
  private readonly horizons = snapshotCache();
  private readonly forkSizes = snapshotCache();
  readonly tasks = taskReaderOver((work) => this.read(work));
  private readonly alarm = new Alarm();
  /** The last list, which spares each of its runs a dozen queries. Every commit brings a new catalog. */
  private listed: { catalog: Catalog; rings: number; runs: Map<string, Run> } | undefined;

  constructor(
    private readonly connection: Connection,
    private readonly root: string,
  ) {}

  get name(): string {
    return this.connection.name;
  }

  async has(id: string): Promise<boolean> {
    return (await this.readStamps(id)) !== undefined;
  }

  codeDrift(record: RunRecord, importGraph: (file: string) => Promise<string[]>): Promise<CodeDrift> {
    return codeDrift(this.root, record, importGraph);
  }

  readSite(run: Run): Promise<RunSite> {
    return this.read((reader) => readSite(reader, run, this.root));
  }

  listRuns(): Promise<Run[]> {
    return this.read(async (reader) => {
      const rings = this.alarm.count();
      const runs = await this.readRuns(reader);
      this.listed = { catalog: reader.catalog, rings, runs: new Map(runs.map((run) => [run.id, run])) };
      return runs;
    });
  }

  readRun(id: string): Promise<RunRecord | undefined> {
    return this.read(async (reader) => {
      const { listed } = this;
      const isListCurrent = listed?.catalog === reader.catalog && listed.rings === this.alarm.count();
      const run = isListCurrent ? listed.runs.get(id) : (await this.readRuns(reader, id))[0];
      return run && readRecord(reader, run);
    });
  }

  readRows(id: string, from: number, to: number): Promise<StoredRow[]> {
    return this.read((reader) => readRows(reader, id, Math.max(from, 0), Math.min(to, Number.MAX_SAFE_INTEGER)));
  }

  readHistory(id: string): Promise<RunHistory> {
    return this.read((reader) => readHistory(reader, id, this.horizons));
  }

  readFrame(id: string, frameNo: number): Promise<FrameSnapshot | undefined> {
    return this.read((reader) => readFrame(reader, id, frameNo));
  }

  readStamps(id: string): Promise<RunStamps | undefined> {
    return this.read((reader) => readStamps(reader, id, this.alarm));
  }

  fingerprints(ids: string[]): Promise<string[]> {
    return this.read((reader) => readFingerprints(reader, this.connection, ids));
  }

  restingStamp(): string | undefined {
    return this.connection.restingStamp?.();
  }

  weigh(id: string, from: number, to = Number.MAX_SAFE_INTEGER): Promise<Weight> {
    return this.read((reader) => weigh(reader, id, from, to));
  }

  nextSeq(id: string, from: number): Promise<number | undefined> {
    return this.read((reader) => outermostSeq(reader, id, "min", from));
  }

  async version(): Promise<string> {
    return `${await this.connection.version()} ${this.alarm.count()}`;
  }

  close(): Promise<void> {
    return this.connection.close();
  }

  private async readRuns(reader: DatabaseReader, id?: string): Promise<Run[]> {
    return withStandings(reader, this.alarm, await readRuns(reader, this.root, this.forkSizes, id), id);
  }

  private read<T>(work: (reader: DatabaseReader) => Promise<T>): Promise<T> {
    return this.connection.transaction(async (query, version) => {
      if (this.known?.version !== version) {
        this.known = { version, catalog: await Catalog.read(this.connection, query) };
      }
      return work(new DatabaseReader(query, this.known.catalog, this.connection.backend, this.root));
    });
  }
}
