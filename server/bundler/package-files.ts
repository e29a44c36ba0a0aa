import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { foldersUpFrom } from "./folders-up.ts";

// An import would also load streams and promises, before the command line has started its worker.
const { existsSync } = process.getBuiltinModule("node:fs");

const HERE = dirname(fileURLToPath(import.meta.url));

/** Foldback's own folder, whether this code runs from its source or from `dist/`. */
export const PACKAGE_ROOT = foldersUpFrom(HERE).find((folder) => existsSync(join(folder, "package.json"))) ?? HERE;

export function distFile(...names: string[]): string {
  return join(PACKAGE_ROOT, "dist", ...names);
}
