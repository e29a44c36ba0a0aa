import { executionAsyncResource } from "node:async_hooks";
import { existsSync, readFileSync } from "node:fs";
import { SourceMap, type SourceMapping } from "node:module";
import { isAbsolute } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import type { StackPlace } from "../../shared/runtimes/actors/senders/record-everything.ts";
import { remembered } from "../../shared/values/groups.ts";
import { isInside, relativeTo } from "../bundler/confine.ts";

interface VitestWorker {
  filepath?: string;
  current?: { type: string; name: string };
}

const MAP_COMMENT = /^\/\/# sourceMappingURL=(.+)$/m;
const INLINE_MAP = /^data:[^,]*;base64,/;

const maps = new Map<string, { map: SourceMap; base: URL } | null>();

function readMap(file: string): { map: SourceMap; base: URL } | null {
  try {
    const address = readFileSync(file, "utf8").match(MAP_COMMENT)?.[1];
    if (!address) return null;
    const isInline = INLINE_MAP.test(address);
    const base = new URL(isInline ? "" : address, pathToFileURL(file));
    const json = isInline ? Buffer.from(address.replace(INLINE_MAP, ""), "base64") : readFileSync(base);
    return { map: new SourceMap(JSON.parse(json.toString())), base };
  } catch {
    return null;
  }
}

/** The file that this place was compiled from, where a source map names one that is there. */
function originalOf(file: string, { line, column }: StackPlace): string {
  const found = remembered(maps, file, () => readMap(file));
  const source = (found?.map.findEntry(line - 1, column - 1) as Partial<SourceMapping> | undefined)?.originalSource;
  const url = source && URL.canParse(source, found?.base.href) && new URL(source, found?.base);
  return url && url.protocol === "file:" && existsSync(url) ? fileURLToPath(url) : file;
}

function isProjects(root: string, path: string): boolean {
  return isAbsolute(path) && isInside(root, path) && !relativeTo(root, path).split("/").includes("node_modules");
}

export function projectFileOf(root: string, place: StackPlace): string | undefined {
  const path = place.location.startsWith("file:") ? fileURLToPath(place.location) : place.location;
  // Foldback's own folder may lie in the project.
  if (path === __filename || !isProjects(root, path) || !existsSync(path)) return undefined;
  const original = originalOf(path, place);
  return isProjects(root, original) ? relativeTo(root, original) : undefined;
}

/** `node:test` runs a test as an async resource, which is the current one until the test's first `await`. */
function nodeTestName(): string | undefined {
  const resource: { name?: string } = executionAsyncResource();
  return resource.constructor?.name === "Test" ? resource.name : undefined;
}

/** The script or the test file, and the test's name where that can be seen. */
export function labelOfRun(root: string): string | null {
  const vitest: VitestWorker | undefined = Reflect.get(globalThis, "__vitest_worker__");
  const file = vitest?.filepath ?? process.argv[1];
  if (!file || !isAbsolute(file)) return null;
  const test = vitest?.current?.type === "test" ? vitest.current.name : nodeTestName();
  return test ? `${relativeTo(root, file)} › ${test}` : relativeTo(root, file);
}
