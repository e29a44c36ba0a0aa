import { copyFileSync, mkdirSync } from "node:fs";
import { dirname, join } from "node:path";
import Database from "better-sqlite3";
import { expect, test } from "vitest";
import { REPOSITORY, scratchProject } from "../../e2e/support/projects.ts";
import { findDatabase } from "./find-database.ts";

const ENV = { DATABASE_URL: "postgres://127.0.0.1/runs" };

test.each([
  ['export const backend = "postgres";', true],
  ['export const backend: "sqlite" | "postgres" = "postgres";', true],
  ["export default { backend: 'Postgres' as const, retries: 2 };", true],
  ['// export const backend = "postgres";\nexport default {};', false],
  ['/*\n  backend: "postgres",\n*/\nexport default {};', false],
  ['export const backend: "postgres" | "sqlite" = "sqlite";', false],
])("the backend of %j", (config, isPostgres) => {
  const root = scratchProject({ ".smithers/smithers.config.ts": config });
  expect(findDatabase(root, ENV).db).toBe(isPostgres ? ENV.DATABASE_URL : join(root, "smithers.db"));
});

const NAMES_A_FILE = 'createSmithers({}, { dbPath: "./data/runs.db" });';
const IN_WORKFLOW = { ".smithers/workflows/a.tsx": NAMES_A_FILE };

test.each([
  ["a workflow's dbPath", IN_WORKFLOW, ["data/runs.db"], [], "data/runs.db"],
  ["a dbPath before its first run", IN_WORKFLOW, [], [], "data/runs.db"],
  ["a dbPath in a shared module", { ".smithers/lib/db.ts": NAMES_A_FILE }, ["data/runs.db"], [], "data/runs.db"],
  ["a dbPath beside a smithers.db without runs", IN_WORKFLOW, ["data/runs.db"], ["smithers.db"], "data/runs.db"],
  ["smithers.db where both have runs", IN_WORKFLOW, ["data/runs.db", "smithers.db"], [], "smithers.db"],
  ["the one inside .smithers", {}, [".smithers/smithers.db"], [], ".smithers/smithers.db"],
  ["not the one inside .smithers if it has no runs", {}, [], [".smithers/smithers.db"], "smithers.db"],
])("the SQLite file: %s", (_, files, withRuns, withoutRuns, expected) => {
  const root = scratchProject(files);
  for (const name of [...withRuns, ...withoutRuns]) {
    const path = join(root, name);
    mkdirSync(dirname(path), { recursive: true });
    if (withRuns.includes(name)) copyFileSync(join(REPOSITORY, "e2e/projects/moving-sources/smithers.db"), path);
    else new Database(path).exec("create table _smithers_runs (run_id)").close();
  }
  expect(findDatabase(root, {}).db).toBe(join(root, expected));
});

test("the file that the user opened may name its database, wherever it lies", () => {
  const root = scratchProject({ "flows/a.tsx": NAMES_A_FILE });
  expect(findDatabase(root, {}, join(root, "flows/a.tsx")).db).toBe(join(root, "data/runs.db"));
});
