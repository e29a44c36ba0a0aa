import { existsSync, realpathSync } from "node:fs";
import { isAbsolute, join, relative, resolve, sep } from "node:path";
import { WORKING_TREE } from "./file-tree.ts";
import { foldersUpFrom } from "./folders-up.ts";

export function slashed(path: string): string {
  return path.replaceAll(sep, "/");
}

export function relativeTo(root: string, path: string): string {
  return slashed(relative(root, path));
}

export function isInside(root: string, path: string): boolean {
  const steps = relative(root, path);
  return steps !== ".." && !steps.startsWith(`..${sep}`) && !isAbsolute(steps);
}

export function isSecretPath(path: string): boolean {
  return path.split(/[\\/]/).some((name) => /^\.(env|git$)/i.test(name));
}

/** Also for a path that doesn't exist, so that nothing is learned of what lies past a link. */
function followLinks(path: string): string {
  // On Windows, not even the drive need exist.
  const existing = foldersUpFrom(path).find((each) => existsSync(each));
  return existing === undefined ? path : join(realpathSync(existing), relative(existing, path));
}

/** Where the path really leads, unless that is outside the project, or into `.env*` or `.git`. */
export function confine(root: string, path: string, tree = WORKING_TREE): string | undefined {
  const isAllowed = (each: string): boolean => isInside(root, each) && !isSecretPath(relative(root, each));
  const written = resolve(root, path);
  if (!isAllowed(written)) return undefined;
  const real = tree.inCheckout(followLinks(tree.onDisk(written)));
  return isAllowed(real) ? real : undefined;
}
