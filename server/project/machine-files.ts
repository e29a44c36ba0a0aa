import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { isJsonFile } from "../../shared/values/is-json-file.ts";
import { relativeTo } from "../bundler/confine.ts";
import { SOURCE_FILE } from "./find.ts";

const SKIPPED = /^(\..*|node_modules|dist|build|out|coverage|target|vendor)$|\.(test|spec|d)\.\w+$/;
const MOST_ENTRIES = 20_000;
const LARGEST_FILE = 2 * 1024 * 1024;

const WORKFLOW = /\bexport\s+default\b|\bas\s+default\b/;
const MACHINE = /\b(createMachine|useSmithersMachine|defineFold|fromSolmyr)\s*[(<]/;
const JSON_MACHINE = /"states"\s*:\s*\{/;

/** The source files under `start` that pass the test, relative to `root`. The search is breadth first, and bounded. */
function filesWith(root: string, start: string, test: (name: string, text: string) => boolean): string[] {
  const found: string[] = [];
  const folders = [start];
  let entries = 0;
  for (const folder of folders) {
    if (entries > MOST_ENTRIES) break;
    for (const entry of readable(() => readdirSync(folder, { withFileTypes: true })) ?? []) {
      const path = join(folder, entry.name);
      entries++;
      if (SKIPPED.test(entry.name)) continue;
      if (entry.isDirectory()) folders.push(path);
      if (!entry.isFile() || !SOURCE_FILE.test(entry.name)) continue;
      const text = readable(() => (statSync(path).size > LARGEST_FILE ? "" : readFileSync(path, "utf8")));
      if (test(entry.name, text ?? "")) found.push(relativeTo(root, path));
    }
  }
  return found.sort();
}

/** A file that we may not read, or that has just gone, is no reason to give up the search. */
function readable<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

function seemsWorkflow(name: string, text: string): boolean {
  return !isJsonFile(name) && WORKFLOW.test(text);
}

function seemsMachine(name: string, text: string): boolean {
  const pattern = isJsonFile(name) ? JSON_MACHINE : MACHINE;
  return pattern.test(text);
}

/** A Smithers project's workflows; in any other folder, every file that seems to hold a machine. */
export function machineFiles(root: string): string[] {
  const workflows = filesWith(root, join(root, ".smithers", "workflows"), seemsWorkflow);
  return workflows.length > 0 ? workflows : filesWith(root, root, seemsMachine);
}
