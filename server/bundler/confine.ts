import { existsSync, realpathSync } from "node:fs";
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from "node:path";

export function slashed(path: string): string {
  return path.replaceAll(sep, "/");
}

export function relativeTo(root: string, path: string): string {
  return slashed(relative(root, path));
}

export function isInside(root: string, path: string): boolean {
  const way = relative(root, path);
  return way !== ".." && !way.startsWith(`..${sep}`) && !isAbsolute(way);
}

export function isSecretPath(path: string): boolean {
  return path.split(/[\\/]/).some((name) => /^\.(env|git$)/i.test(name));
}

/** Also for a path that doesn't exist, so that nothing is learned of what lies past a link. */
function real(path: string): string {
  return existsSync(path) ? realpathSync(path) : join(real(dirname(path)), basename(path));
}

/** Where the path really leads, unless that is outside the project, or into `.env*` or `.git`. */
export function confine(root: string, path: string): string | undefined {
  const ways = [resolve(root, path), real(resolve(root, path))];
  return ways.every((way) => isInside(root, way) && !isSecretPath(relative(root, way))) ? ways[1] : undefined;
}
