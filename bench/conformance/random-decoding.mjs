// Runs random workflows with real Smithers, and compares what its hook handed the machine with Foldback's replay.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { randomUUID } from "node:crypto";
import { cpSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import pg from "pg";
import { randomWorkflows } from "./random-workflows.mjs";

const PROJECTS = Number(process.env.FOLDBACK_CONFORMANCE_PROJECTS ?? 4);
const WORKFLOWS_PER_PROJECT = 3;
const OLDEST_POSTGRES = 16;
const KINDS = ["runs", "resumed runs", "resumed forks", "untouched forks"];

const execute = promisify(execFile);

async function query(url, sql) {
  const client = new pg.Client({ connectionString: url });
  await client.connect();
  try {
    return (await client.query(sql)).rows;
  } finally {
    await client.end();
  }
}

/** On SQLite a boolean that a task left out is null until a resume loads it as false. Foldback always gives false. */
function withAbsentFlagsFalse(context, { resultFlags }) {
  for (const row of ["first", "second", "third"].flatMap((task) => context.rows[task] ?? [])) {
    for (const flag of resultFlags) row[flag] ??= false;
  }
  return context;
}

/** One project of random workflows. Without `url` it is on SQLite. */
async function compareProject({ stage, repository, seed, url }) {
  const folder = join(stage, `decoding-${url ? "postgres" : "sqlite"}-${seed}`);
  const plans = randomWorkflows(seed, WORKFLOWS_PER_PROJECT);
  mkdirSync(join(folder, ".smithers/workflows"), { recursive: true });
  for (const { name, source } of plans) writeFileSync(join(folder, `.smithers/workflows/${name}.tsx`), source);
  writeFileSync(join(folder, "plan.json"), JSON.stringify(plans));
  cpSync(join(repository, "bench/conformance/drive-workflows.mjs"), join(folder, "drive.mjs"));

  const backend = url ? { SMITHERS_BACKEND: "postgres", SMITHERS_POSTGRES_URL: url } : {};
  const options = { cwd: folder, env: { PATH: process.env.PATH, HOME: stage, ...backend }, maxBuffer: 2 ** 28 };
  await execute(join(stage, "node_modules/.bin/bun"), ["drive.mjs"], options);

  const cli = join(stage, "node_modules/foldback/dist/cli.js");
  const foldback = (...args) => execute(process.execPath, [cli, ...args], options);
  const contextOf = async (id) => JSON.parse((await foldback("state", id, "--json")).stdout).machines.keeper?.context;

  const seen = JSON.parse(readFileSync(join(folder, "seen.json"), "utf8"));
  for (const { workflow, runId, context } of seen) {
    const plan = plans.find(({ name }) => name === workflow);
    const expected = url ? context : withAbsentFlagsFalse(context, plan);
    assert.deepEqual({ folder, runId, context: await contextOf(runId) }, { folder, runId, context: expected });
  }

  const { runId, context } = seen.at(-1);
  await foldback("export", runId, "--format", "jsonl", "--out", "run.jsonl");
  await foldback("import", "run.jsonl");
  assert.deepEqual({ folder, imported: await contextOf(`import-1-${runId}`) }, { folder, imported: context });
  return seen.map(({ kind }) => kind);
}

async function compareProjects(backend, compare) {
  const kinds = [];
  for (let seed = 0; seed < PROJECTS; seed++) kinds.push(...(await compare(seed)));
  const counts = KINDS.map((kind) => [kinds.filter((each) => each === kind).length, kind]);
  const summary = counts.map((count) => count.join(" ")).join(", ");
  assert.ok(
    counts.every(([count]) => count > 0),
    `some kind of run never came up: ${summary}`,
  );
  return `rows and input agree on ${backend} (${summary})`;
}

export function compareOnSqlite(stage, repository) {
  return compareProjects("SQLite", (seed) => compareProject({ stage, repository, seed }));
}

/** `adminUrl` is that of a user who may create databases. The database of a project that differs is kept. */
export async function compareOnPostgres(stage, repository, adminUrl) {
  const [{ server_version: version }] = await query(adminUrl, "show server_version");
  const isRecent = Number.parseInt(version, 10) >= OLDEST_POSTGRES;
  assert.ok(isRecent, `Smithers needs PostgreSQL ${OLDEST_POSTGRES} or later, and this server is ${version}`);
  return compareProjects(`PostgreSQL ${version}`, async (seed) => {
    const database = `foldback_conformance_${randomUUID().replaceAll("-", "")}`;
    await query(adminUrl, `create database ${database} template template0 encoding 'UTF8'`);
    const url = Object.assign(new URL(adminUrl), { pathname: database }).href;
    const kinds = await compareProject({ stage, repository, seed, url });
    await query(adminUrl, `drop database ${database} with (force)`);
    return kinds;
  });
}
