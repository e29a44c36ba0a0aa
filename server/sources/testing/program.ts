import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { buildSync } from "esbuild";
import { REPOSITORY, scratchFolder } from "../../../e2e/support/projects.ts";

/** Makes a file that Node can run, from source that imports `foldback/*` or paths relative to the repository. */
export function program(source: string): string {
  const folder = scratchFolder();
  symlinkSync(join(REPOSITORY, "node_modules"), join(folder, "node_modules"), "junction");
  const outfile = join(folder, "program.mjs");
  buildSync({
    stdin: { contents: source, resolveDir: REPOSITORY },
    absWorkingDir: REPOSITORY,
    alias: { "foldback/store": "./server/library/store.ts", "foldback/xstate": "./shared/library/xstate.ts" },
    bundle: true,
    packages: "external",
    platform: "node",
    format: "esm",
    outfile,
  });
  return outfile;
}
