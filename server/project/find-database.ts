// Where a project keeps its Smithers runs. The project's code is only read as text, since running it would write.
import { existsSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import type { Problem } from "../../shared/values/error.ts";
import { command, say, textOf } from "../../shared/values/sentence.ts";
import { relativeTo } from "../bundler/confine.ts";
import { isSqliteError } from "../sources/sqlite-error.ts";
import { SqliteFile } from "../sources/sqlite-file.ts";
import { sourceTexts } from "./source-texts.ts";

export interface FoundDatabase {
  /** A file or a Postgres URL. The file need not exist yet. */
  db: string | null;
  /** Why the project's Smithers runs can't be reached. */
  problem: Problem | null;
}

export const POSTGRES_URL = /^postgres(ql)?:\/\//i;

const COMMENTS = /^\s*(\/\/.*$|\/\*[\s\S]*?\*\/)/gm;
/** A property or a constant, which may have a type. */
const BACKEND = /\bbackend["']?\s*(?::[^=;,{}\n]+=|[:=])\s*["'`](sqlite|postgres|pglite)\b/gi;
const DB_PATH = /\bdbPath["']?\s*[:=]\s*(["'`])([^"'`$\n]+)\1/g;

/** The first of the places where Smithers notes its backend. */
function backendOf(root: string, env: NodeJS.ProcessEnv): string {
  if (env.SMITHERS_BACKEND) return env.SMITHERS_BACKEND.toLowerCase();
  for (const name of ["smithers.config.ts", "backend.json", "migrated.json"]) {
    const file = join(root, ".smithers", name);
    if (!existsSync(file)) continue;
    const text = readFileSync(file, "utf8").replace(COMMENTS, "");
    // A migration's note names where the runs came from, and then where they went.
    const last = [...text.matchAll(BACKEND)].at(-1);
    if (last) return last[1].toLowerCase();
  }
  return "sqlite";
}

/** The files that the code in these files and folders gives as a literal `dbPath`. */
function namedFiles(root: string, places: string[]): string[] {
  const texts = places.flatMap((place) => [...sourceTexts(place)]);
  const matches = texts.flatMap(({ text }) => [...text.replace(COMMENTS, "").matchAll(DB_PATH)]);
  const paths = matches.map(([, , path]) => path).filter((path) => path !== ":memory:");
  return paths.map((path) => resolve(root, path));
}

/** A database that can't be read may have runs, and opening it then says what is wrong. */
function mayHaveRuns(path: string): boolean {
  const file = new SqliteFile(path, { readonly: true, timeout: 0 });
  try {
    const database = file.current();
    if (!database?.statement("select 1 from sqlite_master where name = '_smithers_runs'").get()) return false;
    return database.statement("select 1 from _smithers_runs limit 1").get() !== undefined;
  } catch (error) {
    if (isSqliteError(error)) return true;
    throw error;
  } finally {
    file.close();
  }
}

/** The first of the project's SQLite files that has runs; failing that, the one that its first run will make. */
function sqliteFileOf(root: string, file: string | undefined): string {
  const usual = join(root, "smithers.db");
  const folder = join(root, ".smithers");
  const namedByFile = file ? namedFiles(root, [file]) : [];
  // The rest of `.smithers` can be large, so it is only searched where the usual file is missing.
  const named = namedFiles(root, [existsSync(usual) ? join(folder, "workflows") : folder]);
  const candidates = new Set([...namedByFile, usual, ...named, join(folder, "smithers.db")]);
  const present = [...candidates].filter((path) => existsSync(path));
  if (present.length === 1 && present[0] === usual) return usual;
  return present.find(mayHaveRuns) ?? namedByFile[0] ?? named[0] ?? usual;
}

function onPglite(): Problem {
  const fact = "This project keeps its runs in PGlite, which only the process that runs them can open.";
  const migrate = command("smithers migrate --from pglite --to postgres --url URL");
  const text = say`${fact} Migrate them with ${migrate}, then pass --db URL.`;
  return { code: "BACKEND_PGLITE", message: textOf(text), text };
}

function withoutUrl(root: string): Problem {
  const oldFile = relativeTo(resolve("."), join(root, "smithers.db"));
  const message =
    "This project keeps its runs in Postgres, and there is no URL for it. Set SMITHERS_POSTGRES_URL, or pass " +
    `--db postgres://… (or --db ${oldFile} for the runs from before it moved).`;
  return { code: "POSTGRES_URL_MISSING", message };
}

/** `file` is the workflow or machine file that the user named, if any. */
export function findDatabase(root: string, env: NodeJS.ProcessEnv, file: string | undefined): FoundDatabase {
  const backend = backendOf(root, env);
  if (backend === "pglite") return { db: null, problem: onPglite() };
  if (backend !== "postgres") return { db: sqliteFileOf(root, file), problem: null };
  const url = env.SMITHERS_POSTGRES_URL || env.DATABASE_URL;
  return url && POSTGRES_URL.test(url) ? { db: url, problem: null } : { db: null, problem: withoutUrl(root) };
}
