import { readFileSync, statSync } from "node:fs";
import { FoldbackError, messageOf } from "../../shared/values/error.ts";
import { LIMITS } from "../../shared/values/limits.ts";

/** The bytes of a file that holds a run. */
export function readImport(path: string): Buffer {
  try {
    if (statSync(path).size <= LIMITS.importBytes) return readFileSync(path);
  } catch (error) {
    throw new FoldbackError("PATH_NOT_FOUND", `Can't read ${path}: ${messageOf(error)}. Check the path.`);
  }
  throw new FoldbackError(
    "LIMIT_EXCEEDED",
    `${path} is past the ${LIMITS.importBytes / 2 ** 20} MB that can be imported. Split the run.`,
  );
}
