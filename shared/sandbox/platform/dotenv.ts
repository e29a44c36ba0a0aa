import * as pathe from "pathe";
import type { Container } from "../../values/entries.ts";
import type { SandboxEnvironment } from "./environment.ts";
import type { ProjectFiles } from "./project-files.ts";

interface DotenvOptions {
  path?: unknown;
  override?: boolean;
  processEnv?: Container;
}

/** `dotenv`'s `config`, for which the project parses the files, as their text is never served. */
export function dotenvConfig(
  environment: SandboxEnvironment,
  files: ProjectFiles,
  options: DotenvOptions = {},
): object {
  const { variables } = environment;
  const { path = ".env", override = false, processEnv = variables } = options;
  const parsed: Container = {};
  let error: Error | undefined;
  for (const file of [path].flat()) {
    const resolved = files.resolve(file);
    const found = environment.readFile(resolved, pathe.basename(resolved));
    if (!found) error = files.failure("ENOENT", resolved);
    Object.assign(parsed, override ? found : { ...found, ...parsed });
  }
  for (const [name, value] of Object.entries(parsed)) {
    if (override || !Object.hasOwn(processEnv, name)) processEnv[name] = value;
  }
  return error ? { parsed, error } : { parsed };
}
