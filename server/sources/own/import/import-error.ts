import { FoldbackError } from "../../../../shared/values/error.ts";

/** `where` is the file's name, and perhaps a line or an item in it. */
export function importError(where: string, problem: string): FoldbackError {
  return new FoldbackError("IMPORT_INVALID", `${where}: ${problem}.`);
}
