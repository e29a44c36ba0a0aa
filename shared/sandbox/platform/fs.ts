import { type InertListener, withInertRest } from "../inert.ts";
import type { ListOptions, ProjectFiles, ReadOptions } from "./project-files.ts";

/** The functions that change files, with how many paths each takes. */
const CHANGERS = { writeFile: 1, appendFile: 1, mkdir: 1, rm: 1, unlink: 1, rename: 2, copyFile: 2, cp: 2 };

function changersOf(files: ProjectFiles, module: string, suffix: string): object {
  const named = Object.entries(CHANGERS).map(([name, paths]) => [
    name + suffix,
    files.changer(`${module}.${name}${suffix}`, paths),
  ]);
  return Object.fromEntries(named);
}

export function fsPromisesModule(files: ProjectFiles): object {
  return {
    ...changersOf(files, "fs/promises", ""),
    readFile: async (file: unknown, options?: ReadOptions) => files.read(file, options),
    readdir: async (folder: unknown, options?: ListOptions) => files.list(folder, options),
    stat: async (file: unknown) => files.stat(file),
    access: async (file: unknown) => void files.stat(file),
  };
}

export function fsModule(files: ProjectFiles, listener: InertListener): object {
  return {
    ...changersOf(files, "fs", "Sync"),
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
