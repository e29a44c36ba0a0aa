import { existsSync, readFileSync, realpathSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, join, resolve } from "node:path";
import { FoldbackError, type Problem } from "../../shared/values/error.ts";
import { command, say, textOf } from "../../shared/values/sentence.ts";
import { isInside, relativeTo } from "../bundler/confine.ts";
import { environmentOf } from "./environment.ts";

export interface ProjectOptions {
  project?: string;
  db?: string;
  env?: Record<string, string>;
}

export interface ProjectConfig {
  root: string;
  /** A file or a Postgres URL. The file need not exist yet. */
  db: string | null;
  /** Why the project's Smithers runs can't be reached. */
  problem: Problem | null;
  /** The file that the user named, relative to the root. */
  file: string | null;
  /** The run to open first. */
  run?: string;
  env: Record<string, string>;
}

export const SOURCE_FILE = /\.([cm]?[jt]sx?|json)$/i;
const POSTGRES_URL = /^postgres(ql)?:\/\//i;

function existing(path: string): string {
  if (existsSync(path)) return realpathSync(path);
  throw new FoldbackError("PATH_NOT_FOUND", `${path} doesn't exist. Check the path.`);
}

export function nearest(from: string, markers: string[]): string | undefined {
  for (let folder = from; ; folder = dirname(folder)) {
    // The home folder's .smithers holds settings, and a smithers.db inside .smithers holds no runs.
    const ignored = folder === homedir() ? ".smithers" : basename(folder) === ".smithers" ? "smithers.db" : "";
    if (markers.some((name) => name !== ignored && existsSync(join(folder, name)))) return folder;
    if (dirname(folder) === folder) return undefined;
  }
}

const projectAround = (folder: string): string | undefined =>
  nearest(folder, [".smithers", "smithers.db", ".foldback"]);

/** `path` is a project's folder, a database, or a workflow or machine file. */
export function findProject(path: string | undefined, options: ProjectOptions): ProjectConfig {
  const cwd = realpathSync(".");
  const target = path === undefined || POSTGRES_URL.test(path) ? undefined : existing(path);
  const folder = target && statSync(target).isDirectory() ? target : undefined;
  const file = !folder && target && SOURCE_FILE.test(target) ? target : undefined;
  const named = options.db ?? (folder || file ? undefined : path);
  const db = named === undefined || POSTGRES_URL.test(named) ? named : existing(named);
  const dbFolder = db === undefined || POSTGRES_URL.test(db) ? undefined : dirname(db);

  function rootOf(): string {
    if (options.project !== undefined) return existing(options.project);
    if (folder) return projectAround(folder) ?? folder;
    if (file) {
      const around = projectAround(dirname(file)) ?? nearest(dirname(file), ["package.json", ".git"]);
      return around ?? (isInside(cwd, file) ? cwd : dirname(file));
    }
    const [first, second] = options.db === undefined ? [dbFolder, cwd] : [cwd, dbFolder];
    return (first && projectAround(first)) ?? (second && projectAround(second)) ?? dbFolder ?? cwd;
  }

  const root = rootOf();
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
  const store = db === undefined ? storeOf(root, environmentOf(root, env).values) : { db, problem: null };
  return { root, ...store, file: file ? relativeTo(root, file) : null, env };
}

/** The first of the places where Smithers notes its backend. */
function backendOf(root: string, env: NodeJS.ProcessEnv): string {
  const noted = ["smithers.config.ts", "backend.json", "migrated.json"].map((name) => {
    const file = join(root, ".smithers", name);
    const text = existsSync(file) ? readFileSync(file, "utf8").replace(/^\s*\/\/.*$/gm, "") : "";
    // A migration's note names where the runs came from, and then where they went.
    return [...text.matchAll(/\bbackend["']?\s*:\s*["'`](sqlite|postgres|pglite)\b/g)].at(-1)?.[1];
  });
  return env.SMITHERS_BACKEND?.toLowerCase() || (noted.find(Boolean) ?? "sqlite");
}

function storeOf(root: string, env: NodeJS.ProcessEnv): Pick<ProjectConfig, "db" | "problem"> {
  const backend = backendOf(root, env);
  if (backend === "pglite") {
    const fact = "This project keeps its runs in PGlite, which only the process that runs them can open.";
    const migrate = command("smithers migrate --from pglite --to postgres --url URL");
    const text = say`${fact} Migrate them with ${migrate}, then pass --db URL.`;
    return { db: null, problem: { code: "BACKEND_PGLITE", message: textOf(text), text } };
  }
  if (backend !== "postgres") return { db: join(root, "smithers.db"), problem: null };
  const url = env.SMITHERS_POSTGRES_URL || env.DATABASE_URL;
  if (url && POSTGRES_URL.test(url)) return { db: url, problem: null };
  const message =
    "This project keeps its runs in Postgres, and there is no URL for it. Set SMITHERS_POSTGRES_URL, or pass " +
    `--db postgres://… (or --db ${relativeTo(resolve("."), join(root, "smithers.db"))} for the runs from before it moved).`;
  return { db: null, problem: { code: "POSTGRES_URL_MISSING", message } };
}
