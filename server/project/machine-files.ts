import { join } from "node:path";
import { isJsonFile } from "../../shared/values/is-json-file.ts";
import { relativeTo } from "../bundler/confine.ts";
import { sourceTexts } from "./source-texts.ts";

const WORKFLOW = /\bexport\s+default\b|\bas\s+default\b/;
const MACHINE = /\b(createMachine|useSmithersMachine|defineFold|fromSolmyr)\s*[(<]/;
const JSON_MACHINE = /"states"\s*:\s*\{/;

/** The source files under `start` that pass the test, relative to `root`. */
function filesWith(root: string, start: string, test: (name: string, text: string) => boolean): string[] {
  const found: string[] = [];
  for (const { path, text } of sourceTexts(start)) {
    if (test(path, text)) found.push(relativeTo(root, path));
  }
  return found.sort();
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
