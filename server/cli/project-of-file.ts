import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import { FoldbackError } from "../../shared/values/error.ts";
import { findProject, type ProjectConfig, type ProjectOptions } from "../project/find.ts";

/** A relative path is the working directory's, or else the named project's. */
export function projectOfFile(given: string, options: ProjectOptions): ProjectConfig & { file: string } {
  const inProject = join(options.project ?? ".", given);
  const path = !existsSync(given) && existsSync(inProject) ? inProject : given;
  const config = findProject(path, options);
  if (config.file !== null) return { ...config, file: config.file };
  const what = statSync(path).isDirectory()
    ? "a folder. For a whole project, use --project"
    : "not a .ts, .tsx, .js, .vue, .svelte or .json file";
  throw new FoldbackError("NOT_A_MACHINE_FILE", `${given} is ${what}.`);
}
