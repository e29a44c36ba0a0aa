import { cpSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { errorOf } from "../../../shared/values/error.ts";
import { PACKAGE_ROOT } from "../../bundler/package-files.ts";
import { listen } from "../../http/listen.ts";
import { findProject, type ProjectOptions } from "../../project/find.ts";
import { Project } from "../../project/project.ts";
import { warn, write } from "../terminal.ts";

export interface InspectOptions extends ProjectOptions {
  port?: number;
  open: boolean;
}

/** Serves until it is interrupted. */
export async function inspect(path: string | undefined, options: InspectOptions, run?: string): Promise<never> {
  const project = new Project({ ...findProject(path, options), run });
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) {
    process.once(signal, () => project.runSources.close().finally(() => process.exit(0)));
  }
  const { runs, problems } = await project.listRuns();
  const { file } = project.config;
  if (runs.length === 0 && file === null) {
    if (problems.length > 0) throw errorOf(problems[0]);
    if (!project.hasStore() && project.files(runs).length === 0) throw project.nothingToOpen();
  }
  for (const { message } of problems) warn(`foldback: ${message}`);
  const address = await listen(project, options.port);
  await write(`${address}\n`);
  if (process.stderr.isTTY) warn(`Foldback is showing ${project.name}. Ctrl-C stops it.`);
  // The page will ask for these first, and they are bundled while the browser starts.
  const first = runs.filter(({ id }) => id === run);
  const newest = [...first, ...runs.toSorted((a, b) => b.updatedAt - a.updatedAt)].flatMap(
    ({ workflow }) => workflow ?? [],
  );
  const likelyFile = file ?? newest[0];
  if (likelyFile) void project.bundles.outlineJson({ file: likelyFile, without: [] }).catch(() => {});
  if (options.open) {
    const { default: open } = await import("open");
    const failed = (): void => warn("foldback: no browser could be started. Open the address above.");
    await open(address).then((child) => child.once("error", failed), failed);
  }
  return new Promise(() => {});
}

export function demo(options: InspectOptions): Promise<never> {
  const folder = mkdtempSync(join(tmpdir(), "foldback-demo-"));
  process.once("exit", () => rmSync(folder, { recursive: true, force: true }));
  const project = join(folder, "release-desk");
  cpSync(join(PACKAGE_ROOT, "examples", "release-desk"), project, { recursive: true });
  return inspect(undefined, { ...options, project, db: join(project, "smithers.db") }, "early-sign-off");
}
