import { LRUCache } from "lru-cache";
import type { RunAcrossEdit } from "../analysis/edit/edit-effect.ts";
import { recordToCompare } from "../analysis/edit/leave-record.ts";
import type { UserCodeMonitor } from "../fold/user-code-monitor.ts";
import { FileCache } from "../replay/file-cache.ts";
import type { RunSetup } from "../replay/run-cache.ts";
import { editSideOf } from "../runs/edit-side.ts";
import { inBatches, readWhole } from "../runs/read-runs.ts";
import type { RunRecord } from "../runs/run.ts";
import type { WholeRun } from "../runs/run-reader.ts";
import { RUNTIMES } from "../runtimes/registry.ts";
import type { CodeVersion, VersionReader } from "../sandbox/code-reader.ts";
import type { ImportFile } from "../sandbox/sandbox.ts";
import { FoldbackError } from "../values/error.ts";
import { remembered } from "../values/groups.ts";
import type { ContextParts } from "./context.ts";

export interface VersionSource extends VersionReader {
  /** Without an id, of today's code. */
  importerOf(id: string | undefined, monitor: UserCodeMonitor): ImportFile;
}

/** A run under both versions, or why it can't be read. */
export type AcrossOrError = { id: string; run: RunAcrossEdit | undefined; error?: unknown };

/** Today's code is imported apart from its other uses, so that both sides have had the same clock and the same past. */
type FilesAcrossEdit = Record<"before" | "after", FileCache>;

/** Runs under an earlier version of the code, beside the same runs under today's. */
export class CodeEdits {
  private readonly files = new LRUCache<string, FilesAcrossEdit>({ max: 1 });

  constructor(
    private readonly parts: ContextParts,
    private readonly todaysFiles: FileCache,
  ) {}

  /** Each run in turn, under the version with that name and under today's code. */
  async *each(name: string, ids: string[]): AsyncGenerator<AcrossOrError> {
    const { reader } = this.parts;
    const version = await this.versions.openVersion(name);
    try {
      for await (const { id, short } of inBatches(reader, ids)) {
        yield await Promise.resolve(short ?? readWhole(reader, id))
          .then((whole) => this.replayAcross(version, whole))
          .then(
            (run) => ({ id, run }),
            (error) => ({ id, run: undefined, error }),
          );
      }
    } finally {
      await this.versions.closeVersion(version.id);
    }
  }

  /** `name` is a run's id, or names one side of an edit. */
  async setupOf(name: string): Promise<RunSetup> {
    const { reader } = this.parts;
    const named = editSideOf(name);
    if (!named) return { id: name, reader, files: this.todaysFiles };
    const version = await this.versions.openVersion(named.base);
    const record = async (id: string): Promise<RunRecord> => {
      const own = await reader.record(id);
      return own.run.hasStates ? (await this.replayAcross(version, await readWhole(reader, id))).after.record : own;
    };
    return { id: named.run, reader: { ...reader, record }, files: this.filesOf(version)[named.side] };
  }

  clear(): void {
    this.files.clear();
  }

  private get versions(): VersionSource {
    const { versions } = this.parts;
    if (!versions) throw new FoldbackError("CODE_GONE", "There is no earlier code to compare with here.");
    return versions;
  }

  private filesOf({ id }: CodeVersion): FilesAcrossEdit {
    const cacheOf = (side: keyof FilesAcrossEdit, version?: string): FileCache => {
      const monitor = this.parts.monitor.forSideOfEdit(side);
      return new FileCache(this.versions.importerOf(version, monitor), RUNTIMES, monitor);
    };
    return remembered<string, FilesAcrossEdit>(this.files, id, () => ({
      before: cacheOf("before", id),
      after: cacheOf("after"),
    }));
  }

  private async replayAcross(version: CodeVersion, whole: WholeRun): Promise<RunAcrossEdit> {
    const files = this.filesOf(version);
    const replayBoth = async (run: WholeRun): Promise<RunAcrossEdit> => ({
      before: await files.before.replay(run),
      after: await files.after.replay(run),
      when: version.when,
    });
    const asStored = await replayBoth(whole);
    const record = recordToCompare(asStored.before, asStored.after);
    return record ? { ...(await replayBoth({ ...whole, record })), recorded: asStored } : asStored;
  }
}
