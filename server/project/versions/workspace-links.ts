import { existsSync, lstatSync, readlinkSync, realpathSync } from "node:fs";
import { dirname, join, relative, resolve, sep } from "node:path";
import { isInside } from "../../bundler/confine.ts";
import type { FileTree } from "../../bundler/file-tree.ts";
import { foldersUpFrom } from "../../bundler/folders-up.ts";
import { readText } from "../../bundler/read-text.ts";

const PACKAGE_NAME = /^(@[\w-][\w.-]*\/)?[\w-][\w.-]*$/;

function nameIn(manifest: string): string | undefined {
  try {
    const { name } = JSON.parse(readText(manifest));
    return typeof name === "string" && PACKAGE_NAME.test(name) ? name : undefined;
  } catch {
    return undefined;
  }
}

/** Whether it is a link to a folder of the repository, as opposed to an installed package. That folder may be gone. */
function isWorkspaceLink(path: string, top: string): boolean {
  if (!lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink()) return false;
  const target = resolve(realpathSync(dirname(path)), readlinkSync(path));
  return isInside(top, target) && !relative(top, target).split(sep).includes("node_modules");
}

/**
 * A workspace's packages import each other through links in node_modules, which lead to the checkout. Gives the links
 * that must lead to the commit's folders instead, each with its folder. `installers` may each have a node_modules.
 */
export function workspaceLinks(
  tree: FileTree,
  top: string,
  differing: Set<string>,
  installers: string[],
): Map<string, string> {
  const isInRepository = (folder: string): boolean => isInside(top, folder);
  const changedFolders = new Set([...differing].flatMap((path) => foldersUpFrom(dirname(path))).filter(isInRepository));
  const moduleFolders = installers.filter(isInRepository).map((folder) => join(folder, "node_modules"));
  const installed = [...new Set(moduleFolders)].filter((folder) => existsSync(folder));
  const links = new Map<string, string>();
  for (const folder of changedFolders) {
    const manifest = join(folder, "package.json");
    const name = nameIn(differing.has(manifest) ? tree.onDisk(manifest) : manifest);
    if (name === undefined) continue;
    const paths = installed.map((modules) => join(modules, name));
    for (const path of paths) if (isWorkspaceLink(path, top)) links.set(path, folder);
    // A package that was removed or renamed since has lost its link.
    const isLost = nameIn(manifest) !== name && !paths.some((path) => existsSync(path));
    if (isLost) links.set(join(top, "node_modules", name), folder);
  }
  return links;
}
