import { cpSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Run } from "../../../shared/runs/run.ts";
import type { RunList } from "../../../shared/runs/run-reader.ts";
import { errorOf } from "../../../shared/values/error.ts";
import { PACKAGE_ROOT } from "../../bundler/package-files.ts";
import { listen } from "../../http/listen.ts";
import { findProject, type ProjectConfig, type ProjectOptions } from "../../project/find.ts";
import { Project } from "../../project/project.ts";
import { warnOfProblems } from "../session.ts";
import { warn, write } from "../terminal.ts";

export interface InspectOptions extends ProjectOptions {
  port?: number;
  open: boolean;
}

/** Fails where the runs can't be read. A project that has none yet is opened, as it may be about to be recorded. */
function checkSomethingToOpen(project: Project, { runs, problems }: RunList): void {
  if (runs.length > 0 || project.config.file !== null) return;
  if (problems.length > 0) throw errorOf(problems[0]);
}

/** The file that the page will ask for first. */
function likelyFile({ file, run: firstRun }: ProjectConfig, runs: Run[]): string | null {
  const withFile = runs.filter(({ workflow }) => workflow !== null);
  const [latest] = withFile.toSorted((a, b) => b.updatedAt - a.updatedAt);
  const shown = withFile.find(({ id }) => id === firstRun) ?? latest;
  return file ?? shown?.workflow ?? null;
}

async function openBrowser(address: string): Promise<void> {
  const { default: open } = await import("open");
  const failed = (): void => warn("foldback: no browser could be started. Open the address above.");
  await open(address).then((child) => child.once("error", failed), failed);
}

/** Serves until it is interrupted. `run` is the one to show first. */
export async function inspect(path: string | undefined, options: InspectOptions, run?: string): Promise<never> {
  const project = new Project({ ...findProject(path, options), run });
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) {
    process.once(signal, () => project.runSources.close().finally(() => process.exit(0)));
  }
  const list = await project.listRuns();
  checkSomethingToOpen(project, list);
  warnOfProblems(list.problems);
  const { page: address, record } = await listen(project, options.port);
  await write(`${address}\n`);
  warn(`To record an actor from any app, give it inspect: recordTo("${record}") from foldback/record.`);
  if (process.stderr.isTTY) warn(`Foldback is showing ${project.name}. Ctrl-C stops it.`);
  // It is bundled while the browser starts. If that fails, the page will say why.
  const file = likelyFile(project.config, list.runs);
  if (file)
    project.bundles
      .get({ file, without: [] })
      .then((bundled) => bundled.outlineJson())
      .catch(() => {});
  if (options.open) await openBrowser(address);
  return new Promise(() => {});
}

export function demo(options: InspectOptions): Promise<never> {
  const folder = mkdtempSync(join(tmpdir(), "foldback-demo-"));
  process.once("exit", () => rmSync(folder, { recursive: true, force: true }));
  const project = join(folder, "release-desk");
  cpSync(join(PACKAGE_ROOT, "examples", "release-desk"), project, { recursive: true });
  return inspect(undefined, { ...options, project, db: join(project, "smithers.db") }, "early-sign-off");
}
