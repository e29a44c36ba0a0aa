import { existsSync, realpathSync, statSync } from "node:fs";
import type { Run } from "../../../shared/runs/run.ts";
import { FoldbackError, hasCode, messageOf } from "../../../shared/values/error.ts";
import { plural } from "../../../shared/values/preview.ts";
import { listOf, textOf } from "../../../shared/values/sentence.ts";
import { type FoundFiles, findSavedRuns, JSONL_FILE, seemsExported } from "../../project/saved-runs/find-files.ts";
import { refuse } from "../misuse.ts";
import { type CommonOptions, Session } from "../session.ts";
import { warn } from "../terminal.ts";

export interface CheckOptions extends CommonOptions {
  update?: boolean;
  against?: string;
}

/** What the command's arguments name. */
interface CheckTargets {
  files: string[];
  runs: string[];
}

async function isRunName(name: string, options: CommonOptions): Promise<boolean> {
  try {
    const { runs } = await Session.open(options).queries.listRuns({});
    return runs.some(({ id, label }) => name === id || name === label);
  } catch {
    return false;
  }
}

/** Undefined for a run. A run may be named like a file or a folder that holds no export, as a recording often is. */
async function filesNamed(name: string, options: CommonOptions): Promise<FoundFiles | undefined> {
  if (!JSONL_FILE.test(name) && !existsSync(name)) return undefined;
  const found = findSavedRuns(name);
  const isFolder = statSync(name).isDirectory();
  const holdsExport = isFolder ? found.files.length > 0 : JSONL_FILE.test(name) || seemsExported(name);
  if (holdsExport) return found;
  if (await isRunName(name, options)) return undefined;
  const others = found.skipped.length > 0 ? `, only ${plural(found.skipped.length, "other .jsonl file")}` : "";
  throw new FoldbackError(
    "NOTHING_TO_CHECK",
    `${name} holds no exported run${others}. Save one with \`foldback export RUN --format jsonl --out FILE\`.`,
  );
}

export async function targetsOf(names: string[], options: CheckOptions): Promise<CheckTargets> {
  const filesByRealPath = new Map<string, string>();
  const runs: string[] = [];
  for (const name of names) {
    const found = await filesNamed(name, options);
    if (!found) runs.push(name);
    for (const file of found?.files ?? []) filesByRealPath.set(existsSync(file) ? realpathSync(file) : file, file);
    if (found?.skipped.length) warn(`foldback: skipped, as no export: ${textOf(listOf(found.skipped))}`);
  }
  const targets = { files: [...filesByRealPath.values()], runs };
  refuseMisuse(targets, options);
  return targets;
}

/** The run of a name that is no path. Where there are no runs at all, a path was most likely meant. */
export function findRun(session: Session, name: string): Promise<Run> {
  return session.find(name).catch((error) => {
    if (!hasCode(error, "NOTHING_TO_OPEN")) throw error;
    throw new FoldbackError("PATH_NOT_FOUND", `${name} is no file, folder or run. ${messageOf(error)}`);
  });
}

function refuseMisuse({ files, runs }: CheckTargets, { update, against }: CheckOptions): void {
  if (against !== undefined && update) refuse("--update accepts the working tree's states, so it takes no --against.");
  if (against !== undefined && files.length > 0)
    refuse("--against compares runs. A file is compared with the states that it holds.");
  if (update && runs.length > 0)
    refuse(`--update rewrites exported files and never a run, and ${runs[0]} is no file or folder.`);
  if (update && files.length === 0) refuse("--update rewrites exported files. Name them, or their folder.");
}
