import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";

export const SOURCE_FILE = /\.([cm]?[jt]sx?|json|vue|svelte)$/i;

const SKIPPED = /^(\..*|node_modules|dist|build|out|coverage|target|vendor)$|\.(test|spec|d)\.\w+$/;
const MOST_ENTRIES = 20_000;
const LARGEST_FILE = 2 * 1024 * 1024;

export interface SourceText {
  path: string;
  /** Empty for a file that is very large or can't be read. */
  text: string;
}

/** A file that we may not read, or that has just gone, is no reason to give up the search. */
function unlessUnreadable<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

function sourceTextOf(path: string): SourceText {
  const text = unlessUnreadable(() => (statSync(path).size > LARGEST_FILE ? "" : readFileSync(path, "utf8")));
  return { path, text: text ?? "" };
}

/** One source file, or those under a folder. The search is breadth first, and gives up in a very large tree. */
export function* sourceTexts(start: string): Iterable<SourceText> {
  if (unlessUnreadable(() => statSync(start).isFile())) yield sourceTextOf(start);
  const folders = [start];
  let entries = 0;
  for (const folder of folders) {
    if (entries > MOST_ENTRIES) break;
    for (const entry of unlessUnreadable(() => readdirSync(folder, { withFileTypes: true })) ?? []) {
      const path = join(folder, entry.name);
      entries++;
      if (SKIPPED.test(entry.name)) continue;
      if (entry.isDirectory()) folders.push(path);
      if (entry.isFile() && SOURCE_FILE.test(entry.name)) yield sourceTextOf(path);
    }
  }
}
