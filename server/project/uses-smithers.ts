import { readFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { isInside } from "../bundler/confine.ts";
import { foldersUpFrom } from "../bundler/folders-up.ts";
import { holdsAny } from "./find.ts";

/** A key of any of a manifest's lists. It is read as text, so that one which doesn't parse is no failure here. */
const SMITHERS_DEPENDENCY = /"@?(smithers-orchestrator|smthrs)(\/[^"]*)?"\s*:/;

function dependsOnSmithers(folder: string): boolean {
  if (!holdsAny(folder, ["package.json"])) return false;
  return SMITHERS_DEPENDENCY.test(readFileSync(join(folder, "package.json"), "utf8"));
}

/** Whether a folder between the file and the root has Smithers' own files, or a package.json that depends on it. */
export function usesSmithers(root: string, file: string): boolean {
  const folders = foldersUpFrom(dirname(resolve(root, file))).filter((folder) => isInside(root, folder));
  return [root, ...folders].some(
    (folder) => holdsAny(folder, [".smithers", "smithers.db"]) || dependsOnSmithers(folder),
  );
}
