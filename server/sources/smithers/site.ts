import { existsSync, realpathSync } from "node:fs";
import { dirname, join, relative, sep } from "node:path";
import type { Run } from "../../../shared/runs/run.ts";
import type { RunSite } from "../../../shared/runs/run-site.ts";
import type { DatabaseReader } from "./reader.ts";
import { objectOf, parseOrNull, textOf } from "./recorded-json.ts";

function isSameFile(a: string, b: string): boolean {
  return existsSync(a) && existsSync(b) && realpathSync(a) === realpathSync(b);
}

function repositoryAround(folder: string): string | null {
  if ([".jj", ".git"].some((name) => existsSync(join(folder, name)))) return folder;
  return dirname(folder) === folder ? null : repositoryAround(dirname(folder));
}

/** Smithers leaves each run's logs in the project that ran it, so where they are missing, only the database came here. */
function hasRunAnything(root: string): boolean {
  return existsSync(join(root, ".smithers/executions"));
}

/** Smithers resumes a run only with the workflow's path and the repository that it recorded. */
export async function readSite(reader: DatabaseReader, run: Run, root: string): Promise<RunSite> {
  const columns = reader.catalog.columns("_smithers_runs", ["workflow_path", "vcs_root", "config_json"]);
  const sql = `select ${columns} from _smithers_runs where run_id = $1`;
  const [[path, vcsRoot, configJson] = []] = await reader.query<(string | null)[]>(sql, run.id);
  const rootDir = textOf(objectOf(parseOrNull(configJson)).rootDir);
  const workflow = run.workflow ?? "";
  const here = join(root, workflow);
  const recordedPath = path ?? here;
  const way = relative(".", root).split(sep);
  const folder = way.join("/") || null;

  if (recordedPath === here || isSameFile(recordedPath, here)) {
    const isAtRoot = folder === null && recordedPath === here;
    const hasLostRoot = rootDir !== null && !existsSync(rootDir);
    return { folder, workflow: isAtRoot ? workflow : recordedPath, hasLostRoot, move: null };
  }
  const from = recordedPath.slice(0, -workflow.length - 1);
  if (!hasRunAnything(root)) {
    const move = { kind: "elsewhere", from } as const;
    const isInProject = way.every((step) => step === "..");
    return { folder: isInProject ? folder : null, workflow, hasLostRoot: true, move };
  }
  const kind = repositoryAround(root) === vcsRoot ? "moved" : "moved-repository";
  return { folder, workflow, hasLostRoot: true, move: { kind, from } };
}
