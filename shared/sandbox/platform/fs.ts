import { type InertListener, withInertRest } from "../inert.ts";
import type { ListOptions, ProjectFiles, ReadOptions } from "./project-files.ts";

export function fsPromisesModule(files: ProjectFiles): object {
  return {
    readFile: async (file: unknown, options?: ReadOptions) => files.read(file, options),
    readdir: async (folder: unknown, options?: ListOptions) => files.list(folder, options),
    stat: async (file: unknown) => files.stat(file),
    access: async (file: unknown) => void files.stat(file),
  };
}

export function fsModule(files: ProjectFiles, listener: InertListener): object {
  return {
    readFileSync: (file: unknown, options?: ReadOptions) => files.read(file, options),
    readdirSync: (folder: unknown, options?: ListOptions) => files.list(folder, options),
    statSync(file: unknown, options?: { throwIfNoEntry?: boolean }): unknown {
      const mayBeMissing = options?.throwIfNoEntry === false;
      return mayBeMissing && !files.exists(file) ? undefined : files.stat(file);
    },
    accessSync: (file: unknown) => void files.stat(file),
    existsSync: (file: unknown) => files.exists(file),
    promises: withInertRest("fs.promises", fsPromisesModule(files), listener),
  };
}
