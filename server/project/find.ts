import { existsSync, realpathSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, join } from "node:path";
import { FoldbackError } from "../../shared/values/error.ts";
import { isInside, relativeTo } from "../bundler/confine.ts";
import { foldersUpFrom } from "../bundler/folders-up.ts";
import { environmentOf } from "./environment.ts";
import { type FoundDatabase, findDatabase, POSTGRES_URL } from "./find-database.ts";
import { SOURCE_FILE } from "./source-texts.ts";

export interface ProjectOptions {
  project?: string;
  db?: string;
  env?: Record<string, string>;
}

export interface ProjectConfig extends FoundDatabase {
  root: string;
  /** The file that the user named, relative to the root. */
  file: string | null;
  /** The run to open first. */
  run?: string;
  env: Record<string, string>;
}

function existing(path: string): string {
  if (existsSync(path)) return realpathSync(path);
  throw new FoldbackError("PATH_NOT_FOUND", `${path} doesn't exist. Check the path.`);
}

function isMarked(folder: string, marker: string): boolean {
  // The home folder's .smithers holds settings, and a smithers.db inside .smithers belongs to the folder above.
  if (marker === ".smithers" && folder === homedir()) return false;
  if (marker === "smithers.db" && basename(folder) === ".smithers") return false;
  return existsSync(join(folder, marker));
}

export function holdsAny(folder: string, markers: string[]): boolean {
  return markers.some((marker) => isMarked(folder, marker));
}

/** The first folder, from `from` upwards, that holds one of the markers. */
export function nearest(from: string, markers: string[]): string | undefined {
  return foldersUpFrom(from).find((folder) => holdsAny(folder, markers));
}

const projectAround = (folder: string): string | undefined =>
  nearest(folder, [".smithers", "smithers.db", ".foldback"]);

/** The project that a program in this folder is recorded into. */
export function recordingRootOf(folder: string): string {
  return projectAround(folder) ?? nearest(folder, ["package.json"]) ?? folder;
}

/** What the user pointed at, as real paths. `db` may be a Postgres URL. */
interface NamedPaths {
  folder: string | undefined;
  file: string | undefined;
  db: string | undefined;
}

function rootOf({ folder, file, db }: NamedPaths, options: ProjectOptions): string {
  if (options.project !== undefined) return existing(options.project);
  if (folder) return projectAround(folder) ?? folder;
  const cwd = realpathSync(".");
  if (file) {
    const around = projectAround(dirname(file)) ?? nearest(dirname(file), ["package.json", ".git"]);
    return around ?? (isInside(cwd, file) ? cwd : dirname(file));
  }
  if (db === undefined || POSTGRES_URL.test(db)) return projectAround(cwd) ?? cwd;
  // A database that is opened by its path brings its own project. One given with --db is read for the project here.
  const [first, second] = options.db === undefined ? [dirname(db), cwd] : [cwd, dirname(db)];
  return projectAround(first) ?? projectAround(second) ?? dirname(db);
}

/** `path` is a project's folder, a database, or a workflow or machine file. */
export function findProject(path: string | undefined, options: ProjectOptions): ProjectConfig {
  const target = path === undefined || POSTGRES_URL.test(path) ? undefined : existing(path);
  const folder = target && statSync(target).isDirectory() ? target : undefined;
  const file = !folder && target && SOURCE_FILE.test(target) ? target : undefined;
  const named = options.db ?? (folder || file ? undefined : path);
  const db = named === undefined || POSTGRES_URL.test(named) ? named : existing(named);

  const root = rootOf({ folder, file, db }, options);
  if (!statSync(root).isDirectory()) {
    throw new FoldbackError("PATH_NOT_FOUND", `${root} is not a folder. --project takes the project's folder.`);
  }
  if (file && !isInside(root, file)) {
    throw new FoldbackError(
      "OUTSIDE_PROJECT",
      `${path} is outside the project ${root}. Leave out --project to open it.`,
    );
  }
  const env = options.env ?? {};
  const store = db === undefined ? findDatabase(root, environmentOf(root, env).values, file) : { db, problem: null };
  return { root, ...store, file: file ? relativeTo(root, file) : null, env };
}
