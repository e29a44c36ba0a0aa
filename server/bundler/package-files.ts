import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

function rootFrom(folder: string): string {
  return existsSync(join(folder, "package.json")) ? folder : rootFrom(dirname(folder));
}

/** Foldback's own folder, whether this code runs from its source or from `dist/`. */
export const PACKAGE_ROOT = rootFrom(dirname(fileURLToPath(import.meta.url)));

export function distFile(...names: string[]): string {
  return join(PACKAGE_ROOT, "dist", ...names);
}
