import type { UserCodeMonitor } from "../fold/user-code-monitor.ts";
import { FileCache } from "../replay/file-cache.ts";
import type { MachineTimeline } from "../replay/machine-timeline.ts";
import type { OnProgress, OpenRun } from "../replay/open-run.ts";
import type { Replay } from "../replay/replay.ts";
import { type ReplayOrError, RunCache } from "../replay/run-cache.ts";
import type { RunAccess } from "../replay/runtime.ts";
import type { RunReader } from "../runs/run-reader.ts";
import { RUNTIMES } from "../runtimes/registry.ts";
import type { ImportFile } from "../sandbox/sandbox.ts";
import { chooseMachine } from "./choose-machine.ts";
import { CodeEdits, type VersionSource } from "./code-edits.ts";
import type { MomentAddress } from "./query.ts";
import type { KeptSummaries } from "./summaries/kept-summaries.ts";

export interface ContextParts {
  reader: RunReader;
  importFile: ImportFile;
  monitor: UserCodeMonitor;
  /** Absent where there is no code but today's. */
  versions?: VersionSource;
  kept?: KeptSummaries;
  onProgress?: OnProgress;
}

/** What a `MomentAddress` leads to. */
export interface FoundMoment {
  open: OpenRun;
  replay: Replay;
  timeline: MachineTimeline | undefined;
  position: number;
}

/** All that queries are answered from: one project's runs and files. */
export class QueryContext {
  readonly reader: RunReader;
  readonly files: FileCache;
  readonly runs: RunCache;
  readonly edits: CodeEdits;
  readonly access: RunAccess;
  readonly kept: KeptSummaries | undefined;
  readonly onProgress: OnProgress | undefined;

  constructor(parts: ContextParts) {
    this.reader = parts.reader;
    this.files = new FileCache(parts.importFile, RUNTIMES, parts.monitor);
    this.edits = new CodeEdits(parts, this.files);
    this.runs = new RunCache(parts.reader, this.files, (name) => this.edits.setupOf(name), parts.onProgress);
    this.kept = parts.kept;
    this.onProgress = parts.onProgress;
    this.access = { reader: parts.reader, replay: (run) => this.runs.readOnce(run) };
  }

  async replay(run: string): Promise<Replay> {
    return (await this.runs.getWhole(run)).replay;
  }

  /** A replay whose states up to that seq are the run's. Where the later rows can't matter, they are not read. */
  async replayUpTo(run: string, seq: number, machine?: string): Promise<Replay> {
    if (this.runs.has(run)) return this.replay(run);
    const start = await this.runs.readUpTo(run, seq);
    const hasMachine = machine === undefined || start.timelines.has(machine);
    return hasMachine && start.needsNoLaterRows(start.positionOf(seq)) ? start : this.replay(run);
  }

  /** Waits for all of the run's rows. */
  async find(address: MomentAddress): Promise<FoundMoment> {
    return findIn(await this.runs.getWhole(address.run), address);
  }

  /** Makes do with the rows that are in, so that a long run can be shown while it loads. */
  async findSoFar(address: MomentAddress): Promise<FoundMoment> {
    const open = await this.runs.get(address.run);
    // A worker that has just taken over holds no rows yet.
    if (!open.loaded && open.replay.rows.length === 0) await open.load();
    return findIn(open, address);
  }

  /** Goes through many runs, with progress such as "200 of 900 runs checked". */
  mapRuns<Result>(
    ids: string[],
    noun: string,
    work: (run: ReplayOrError, index: number) => Result | Promise<Result>,
    deadline?: number,
  ): Promise<Result[]> {
    return this.mapWithProgress(this.runs.each(ids, deadline), ids, noun, work);
  }

  /** The same, where `runs` gives something else for each id. */
  async mapWithProgress<Item, Result>(
    runs: AsyncIterable<Item>,
    ids: string[],
    noun: string,
    work: (run: Item, index: number) => Result | Promise<Result>,
  ): Promise<Result[]> {
    const results: Result[] = [];
    for await (const run of runs) {
      results.push(await work(run, results.length));
      this.onProgress?.(`${results.length} of ${ids.length} ${noun}`);
    }
    return results;
  }
}

function findIn(open: OpenRun, { machine, seq }: MomentAddress): FoundMoment {
  const replay = open.replay.settle();
  return {
    open,
    replay,
    timeline: chooseMachine(replay.timelines.values(), machine),
    position: replay.positionOf(seq),
  };
}
