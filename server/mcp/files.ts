import { resolve } from "node:path";
import { FoldbackError } from "../../shared/values/error.ts";
import { findProject } from "../project/find.ts";
import { Project } from "../project/project.ts";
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
