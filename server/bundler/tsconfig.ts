import { resolve } from "node:path";
import { createPathsMatcher, type PathsMatcher, parseTsconfig } from "get-tsconfig";
import { isFolder } from "./is-folder.ts";

export interface TsconfigReading {
  /** The file itself and those that it extends, or would if they existed. */
  files: string[];
  /** Gives the paths that a bare import may stand for. Null where there are no aliases. */
  aliasTargets: PathsMatcher | null;
}

/** get-tsconfig tells which paths it looked at only by the keys of its cache, such as `readFileSync:PATH:utf8`. */
function pathsIn(cache: Map<string, string>): string[] {
  return [...cache.keys()].map((key) => resolve(key.replace(/^\w+:|:utf8$/g, "")));
}

/** esbuild reads the file too, and is the one to report a mistake in it. */
export function readTsconfig(file: string): TsconfigReading {
  const cache = new Map<string, string>();
  let aliasTargets: PathsMatcher | null;
  try {
    aliasTargets = createPathsMatcher({ path: file, config: parseTsconfig(file, cache) });
  } catch {
    aliasTargets = null;
  }
  return { files: [file, ...pathsIn(cache)].filter((path) => !isFolder(path)), aliasTargets };
}
