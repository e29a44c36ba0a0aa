import { dirname } from "node:path";

/** The path itself and each folder around it, the file system's root last. */
export function foldersUpFrom(path: string): string[] {
  const parent = dirname(path);
  return parent === path ? [path] : [path, ...foldersUpFrom(parent)];
}
