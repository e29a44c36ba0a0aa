import { accessSync, constants, existsSync, realpathSync } from "node:fs";
import { dirname, join } from "node:path";
import { checkResult } from "../../../shared/analysis/check/check-result.ts";
import type { StatesCheck } from "../../../shared/analysis/saved-states/check-states.ts";
import { type SecretPath, secretPaths } from "../../../shared/queries/export/secret-paths.ts";
import type { Supervisor } from "../../../shared/queries/worker/supervisor.ts";
import type { SavedStates } from "../../../shared/runs/saved-states.ts";
import { messageOf } from "../../../shared/values/error.ts";
import { remembered } from "../../../shared/values/groups.ts";
import { replaceStates } from "../../sources/own/import/replace-states.ts";
import { readSavedRun, type SavedFile } from "../../sources/own/import/saved-run.ts";
import { findProject, nearest, type ProjectOptions, recordingRootOf } from "../find.ts";
import { readImport } from "../read-import.ts";
import { startWorker } from "../start-worker.ts";
import { writeWhole } from "../write-whole.ts";

export type FileCheck = StatesCheck["result"] & {
  file: string;
  /** The line of the row that `seq` names. */
  line?: number;
  /** Whether today's states could take the place of the file's. */
  canUpdate?: boolean;
  /** Set where today's states were written to the file. The verdict is that from before. */
  updated?: { lines: number; secrets: SecretPath[] };
};

export interface FileCheckOptions extends ProjectOptions {
  /** Writes today's states to each file that differs or has none. */
  update?: boolean;
  /** An empty text says that there is no more to show. */
  onProgress?(text: string): void;
  /** Masks the secrets in each result, for a reader other than the user. Nothing is then updated. */
  masked?: boolean;
  /** Stops the workers. */
  signal?: AbortSignal;
}

/** The nearest folder that holds the workflow, above the file or else above the working folder, within a repository. */
function rootOf(file: string, workflow: string | null): string {
  const here = realpathSync(".");
  if (workflow === null) return here;
  const folders = [dirname(realpathSync(file)), here].map((from) => nearest(from, [workflow, ".git"]));
  return folders.find((folder) => folder && existsSync(join(folder, workflow))) ?? recordingRootOf(here);
}

async function update(
  file: string,
  bytes: Buffer,
  saved: SavedFile,
  states: SavedStates,
): Promise<FileCheck["updated"]> {
  const replaced = replaceStates(bytes, saved, states);
  try {
    accessSync(file, constants.W_OK);
    if (!readImport(file).equals(bytes)) throw new Error("it changed while it was checked");
    await writeWhole(file, [replaced.bytes]);
  } catch (error) {
    throw new Error(`Can't write ${file}: ${messageOf(error)}. It is as it was.`);
  }
  const known = new Set(secretPaths(undefined, [], { states: saved.run.states }).map(({ path }) => path));
  const secrets = secretPaths(undefined, [], { states }).filter(({ path }) => !known.has(path));
  return { lines: replaced.changed, secrets };
}

/** Replays exported runs under today's code, with no store. A file that can't be read or written is `unchecked`. */
export async function checkFiles(files: string[], options: FileCheckOptions): Promise<FileCheck[]> {
  const { project, env = {}, onProgress } = options;
  const namedRoot = project === undefined ? undefined : findProject(undefined, { project }).root;
  const workers = new Map<string, Supervisor>();
  const stopWorkers = (): void => {
    for (const worker of workers.values()) worker.stop();
  };
  options.signal?.addEventListener("abort", stopWorkers);

  async function checkFile(file: string): Promise<FileCheck> {
    const bytes = readImport(file);
    const saved = readSavedRun(bytes, file);
    const root = namedRoot ?? rootOf(file, saved.run.record.run.workflow);
    const worker = remembered(workers, root, () =>
      startWorker({ root, db: null, problem: null, file: null, env }, onProgress),
    );
    const json = JSON.stringify(saved.run);
    const { result, canUpdate, today }: StatesCheck & { canUpdate?: boolean } = options.masked
      ? { result: JSON.parse(await worker.queries.agentCheckSaved({ json, root })) }
      : await worker.queries.checkSaved({ json, root, accept: options.update === true });
    const line = result.seq === undefined ? undefined : saved.lines.get(result.seq);
    return { file, ...result, line, canUpdate, updated: today && (await update(file, bytes, saved, today)) };
  }

  const results: FileCheck[] = [];
  for (const file of files) {
    try {
      results.push(await checkFile(file));
    } catch (error) {
      results.push({ file, ...checkResult({ run: file, verdict: "unchecked", message: messageOf(error) }) });
    }
    onProgress?.(results.length < files.length ? `${results.length} of ${files.length} files checked` : "");
  }
  stopWorkers();
  return results;
}
