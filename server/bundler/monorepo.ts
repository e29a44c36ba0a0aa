import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join, relative, sep } from "node:path";
import { confine, isInside } from "./confine.ts";
import { foldersUpFrom } from "./folders-up.ts";
import { readText } from "./read-text.ts";

/** The folder that holds a project and its sibling packages. */
export interface Monorepo {
  root: string;
  /** A repository or a workspace says so itself. A mere `package.json` above the project is only a hint. */
  isDeclared: boolean;
}

function has(folder: string, name: string): boolean {
  return existsSync(join(folder, name));
}

function isWorkspace(folder: string): boolean {
  if (has(folder, "pnpm-workspace.yaml")) return true;
  try {
    return "workspaces" in JSON.parse(readText(join(folder, "package.json")));
  } catch {
    return false;
  }
}

/** It never reaches past the project's git repository, and is never the home folder or one around that. */
export function monorepoAround(projectRoot: string): Monorepo | undefined {
  const folders = foldersUpFrom(projectRoot)
    .slice(0, -1)
    .filter((folder) => !isInside(folder, homedir()));
  const declared = folders.find((folder) => has(folder, ".git")) ?? folders.findLast(isWorkspace);
  if (declared) return declared === projectRoot ? undefined : { root: declared, isDeclared: true };
  const hinted = folders.slice(1).find((folder) => has(folder, "package.json"));
  return hinted ? { root: hinted, isDeclared: false } : undefined;
}

function isHidden(name: string): boolean {
  return name.startsWith(".") && name !== ".smithers";
}

/** Whether a file, by its real path, is the user's own code in the monorepo: not hidden, and not installed. */
export function isSharedCode({ root, isDeclared }: Monorepo, path: string): boolean {
  if (confine(root, path) !== path) return false;
  const names = relative(root, path).split(sep);
  if (names.some((name) => isHidden(name) || name === "node_modules")) return false;
  const isInSubfolder = names.length > 1;
  return isDeclared || isInSubfolder;
}
