import type { InertListener } from "../inert.ts";
import type { System } from "./os.ts";
import type { ProjectFiles } from "./project-files.ts";
import { nextTick } from "./pure-modules.ts";

export interface ProcessParts {
  files: ProjectFiles;
  env: object;
  system: System;
  loadEnvFile(path?: unknown): void;
}

/** The global `process`. Packages go through `argv` and `versions`, so those hold something, though it is a guess. */
export function processModule({ files, env, system, loadEnvFile }: ProcessParts, listener: InertListener): object {
  const argv = ["bun", "smithers"];
  const versions = {};
  return {
    env,
    cwd: () => files.cwd,
    chdir(folder: unknown): void {
      files.cwd = files.resolve(folder);
    },
    loadEnvFile,
    nextTick,
    get platform(): unknown {
      return system.fact("platform");
    },
    get arch(): unknown {
      return system.fact("arch");
    },
    get argv(): string[] {
      listener.read("process.argv");
      return argv;
    },
    get versions(): object {
      listener.read("process.versions");
      return versions;
    },
  };
}
