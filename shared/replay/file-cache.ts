import type { UserCodeMonitor } from "../fold/user-code-monitor.ts";
import type { RunRecord } from "../runs/run.ts";
import type { WholeRun } from "../runs/run-reader.ts";
import { CodeReads } from "../sandbox/code-reads.ts";
import { type ImportFile, importFailure, importJob } from "../sandbox/sandbox.ts";
import { FoldbackError, hasCode, problemOf } from "../values/error.ts";
import { remembered } from "../values/groups.ts";
import { LoadedFile } from "./loaded-file.ts";
import { Replay } from "./replay.ts";
import type { Program, Runtime } from "./runtime.ts";

interface FileImport {
  file: Promise<LoadedFile>;
  reads: CodeReads;
}

const NO_READS = new CodeReads();

/** The user's files, each imported once, and the runtimes that replay runs under them. */
export class FileCache {
  private readonly files = new Map<string, FileImport>();

  constructor(
    private readonly importFile: ImportFile,
    private readonly runtimes: Runtime[],
    readonly monitor: UserCodeMonitor,
  ) {}

  has(path: string): boolean {
    return this.files.has(path);
  }

  load(path: string): Promise<LoadedFile> {
    return this.importOf(path).file;
  }

  /** A replay without rows. A file that won't load is its `problem`, so that the rows can still be shown. */
  async startReplay(record: RunRecord): Promise<Replay> {
    const { monitor } = this;
    const path = record.run.workflow;
    const imported = path === null ? undefined : this.importOf(path);
    const reads = imported?.reads ?? NO_READS;
    try {
      if (!imported) throw new FoldbackError("WORKFLOW_MISSING", "The run doesn't say which workflow it belongs to.");
      const file = await imported.file;
      return new Replay(record, { program: this.programOf(record, file), file, monitor, reads });
    } catch (error) {
      if (hasCode(error, "OFFLINE")) throw error;
      const program = this.programOf(record, undefined);
      return new Replay(record, { program, file: undefined, monitor, reads, problem: problemOf(error) });
    }
  }

  async replay({ record, rows }: WholeRun): Promise<Replay> {
    const replay = await this.startReplay(record);
    replay.append(replay.decode(rows));
    return replay.settle();
  }

  clear(): void {
    this.files.clear();
  }

  private importOf(path: string): FileImport {
    return remembered(this.files, path, () => {
      const reads = new CodeReads();
      return { file: this.loadAfresh(path, reads), reads };
    });
  }

  private async loadAfresh(path: string, reads: CodeReads): Promise<LoadedFile> {
    const imported = await this.importFile(path, reads).catch((error) => {
      // A broken file stays broken until it is saved again, but a lost connection says nothing about the file.
      if (hasCode(error, "OFFLINE")) this.files.delete(path);
      throw error;
    });
    try {
      // Looking at the exports can run their getters.
      const findMachines = (): LoadedFile => new LoadedFile(imported, this.runtimes, this.monitor);
      return this.monitor.run(importJob(path), { folding: false }, findMachines);
    } catch (cause) {
      throw importFailure(path, cause);
    }
  }

  private programOf(record: RunRecord, file: LoadedFile | undefined): Program {
    for (const runtime of this.runtimes) {
      const program = runtime.programOf?.(record, file);
      if (program) return program;
    }
    throw new FoldbackError("UNEXPECTED", `No runtime can replay the run ${record.run.id}.`);
  }
}
