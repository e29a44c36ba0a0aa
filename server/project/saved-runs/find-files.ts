import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { FoldbackError, messageOf } from "../../../shared/values/error.ts";
import { readBytes } from "../../sources/read-bytes.ts";

export const JSONL_FILE = /\.jsonl$/i;

const SKIPPED_FOLDERS = ["node_modules", ".git", ".foldback"];
const HEAD_BYTES = 8192;
/** The start of a header or of a row, on any line, so that a damaged export is still known as one. */
const EXPORTED_LINE =
  /^\W*\{\s*("foldback"\s*:|"seq"\s*:\s*-?\d+\s*,\s*"kind"\s*:\s*"(signal|output)")|[{,]\s*"foldback"\s*:\s*\d/m;

export interface FoundFiles {
  files: string[];
  /** The `.jsonl` files of other programs, such as logs and data sets. */
  skipped: string[];
}

/** A file that is empty or can't be read counts as one, since a test that was lost must not go unnoticed. */
export function seemsExported(path: string): boolean {
  try {
    // Without its zeros, UTF-16 reads as text too.
    const head = readBytes(path, 0, HEAD_BYTES).toString("latin1").replaceAll("\0", "");
    return head.trim() === "" || EXPORTED_LINE.test(head);
  } catch {
    return true;
  }
}

function search(folder: string, found: FoundFiles): void {
  const entries = readdirSync(folder, { withFileTypes: true }).sort((a, b) => (a.name < b.name ? -1 : 1));
  for (const entry of entries) {
    const path = join(folder, entry.name);
    if (entry.isDirectory()) {
      if (!SKIPPED_FOLDERS.includes(entry.name)) search(path, found);
    } else if (JSONL_FILE.test(entry.name)) {
      (seemsExported(path) ? found.files : found.skipped).push(path);
    }
  }
}

/** The file itself, or the exported runs at any depth of a folder. Links to folders inside it are not followed. */
export function findSavedRuns(path: string): FoundFiles {
  const found: FoundFiles = { files: [], skipped: [] };
  try {
    if (statSync(path).isDirectory()) search(path, found);
    else found.files.push(path);
  } catch (error) {
    throw new FoldbackError("PATH_NOT_FOUND", `Can't read ${path}: ${messageOf(error)}. Check the path.`);
  }
  return found;
}
