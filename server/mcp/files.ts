import { resolve } from "node:path";
import { type ListRange, pageOfChecks } from "../../shared/queries/agent/list-page.ts";
import { maskAnswer } from "../../shared/queries/agent/mask-answer.ts";
import { Censor } from "../../shared/queries/export/censor.ts";
import { FoldbackError } from "../../shared/values/error.ts";
import { isInside } from "../bundler/confine.ts";
import { findProject } from "../project/find.ts";
import { Project } from "../project/project.ts";
import { checkFiles } from "../project/saved-runs/check-files.ts";
import { findSavedRuns } from "../project/saved-runs/find-files.ts";
import type { ToolSetting } from "./tool.ts";

function sourceFile(root: string, named: string): string {
  const { file } = findProject(resolve(root, named), { project: root });
  if (file !== null) return file;
  throw new FoldbackError("NOT_A_MACHINE_FILE", `${named} is not a .ts, .tsx, .js, .vue, .svelte or .json file.`);
}

/** The named files, or else all that have a machine, relative to the project. */
export async function lintedFiles(named: string[] | undefined, { queries, config }: ToolSetting): Promise<string[]> {
  if (named?.length) return named.map((each) => sourceFile(config.root, each));
  // A machine needs no runs to be linted.
  const { runs } = await queries.listRuns({}).catch(() => ({ runs: [] }));
  return new Project(config).files(runs);
}

function savedRunsIn(root: string, named: string): string[] {
  const path = resolve(root, named);
  if (!isInside(root, path)) {
    throw new FoldbackError("OUTSIDE_PROJECT", `${named} is outside the project ${root}.`);
  }
  const { files } = findSavedRuns(path);
  if (files.length > 0) return files;
  throw new FoldbackError("NOTHING_TO_CHECK", `${named} holds no run that was exported as JSON Lines.`);
}

/** The check of runs that were saved as tests, as masked JSON text. */
export async function checkSavedRuns(
  named: string[],
  range: ListRange,
  { config, signal }: ToolSetting,
): Promise<string> {
  const { root, env } = config;
  const files = new Set(named.flatMap((each) => savedRunsIn(root, each)));
  const results = await checkFiles([...files], { project: root, env, masked: true, signal });
  // Why a file can't be read is said outside the worker.
  return JSON.stringify(maskAnswer(pageOfChecks(results, range), new Censor()));
}
