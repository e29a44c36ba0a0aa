import { chmodSync, cpSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

export const REPOSITORY = fileURLToPath(new URL("../..", import.meta.url));
export const RECORDED = ["release-desk", "edge-cases", "moving-sources", "styles", "night-shift"];

const sourceOf = (name: string): string =>
  join(REPOSITORY, name === "release-desk" ? "examples" : "e2e/projects", name);

/** `npm test` points TMPDIR at a folder that it removes afterwards. */
export function scratchFolder(): string {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "foldback-test-")));
  // Some tests read it as another user.
  chmodSync(folder, 0o755);
  return folder;
}

/** A copy of a recorded project, as even reading a database makes files beside it. */
export function copyProject(name: string, as = name): string {
  const folder = join(scratchFolder(), as);
  cpSync(sourceOf(name), folder, { recursive: true, filter: (path) => !path.endsWith(".foldback") });
  return folder;
}

export function writeFiles(folder: string, files: Record<string, string>): string {
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
  return folder;
}

export function scratchProject(files: Record<string, string>): string {
  return writeFiles(join(scratchFolder(), "project"), { "package.json": "{}", ...files });
}

export function editFile(folder: string, name: string, from: string, to: string): void {
  const text = readFileSync(join(folder, name), "utf8");
  if (!text.includes(from)) throw new Error(`${name} doesn't hold ${from}`);
  writeFileSync(join(folder, name), text.replace(from, to));
}

/** What real Smithers computed for each run, by run id. */
export function expectedOf(name: string): Record<string, Record<string, unknown>> {
  return JSON.parse(readFileSync(join(sourceOf(name), "expected.json"), "utf8"));
}

export function machineFile(name: string): string {
  return readFileSync(join(REPOSITORY, "e2e/machines", name), "utf8");
}
