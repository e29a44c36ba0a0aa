// Rows and input as Smithers hands them over. expected.json has what its hook gave on each backend: at a run's last
// render, or for a fork that was never resumed, at the first render of the same fork made again and resumed.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { findProject } from "../server/project/find.ts";
import { startWorker } from "../server/project/start-worker.ts";
import { openRunSources } from "../server/sources/open-sources.ts";
import { saveWhatIf } from "../server/sources/save-what-if.ts";
import { foldback } from "./support/inspector.ts";
import { loadDump, postgresUrl, runSql } from "./support/postgres.ts";
import { copyProject, expectedOf, writeFiles } from "./support/projects.ts";

const EXPECTED = expectedOf("stored-values");

/** One worker for many questions, since a command for each would be slow. */
function open(root, db) {
  const config = findProject(root, { db });
  const worker = startWorker(config);
  const sources = openRunSources(config);
  const { queries } = worker;
  const idOf = async (name) => (await queries.findRun({ name })).run.id;
  return {
    idOf,
    queries,
    async stateOf(name) {
      const { value, context } = (await queries.state({ run: await idOf(name) })).json.machines.keeper;
      return { value, context };
    },
    /** Saves the edit as the page does, and gives the what-if's id. */
    async whatIf(name, edit) {
      const parent = await idOf(name);
      return saveWhatIf(sources, { parent, edit: await queries.checkEdit({ run: parent, edit }), keepLater: true });
    },
    close: () => Promise.all([worker.stop(), sources.close()]),
  };
}

describe.each(postgresUrl ? ["sqlite", "postgres"] : ["sqlite"])("on %s", (backend) => {
  const root = copyProject("stored-values");
  const expected = EXPECTED[backend];
  let dump;
  let project;
  const command = (...args) => foldback(root, dump ? [...args, "--db", dump.url] : args);

  beforeAll(async () => {
    if (backend === "postgres") dump = await loadDump("stored-values");
    project = open(root, dump?.url);
  });
  afterAll(async () => {
    await project.close();
    await dump?.drop();
  });

  test.each(Object.keys(expected))("%s ends as the hook saw it", async (name) => {
    expect(await project.stateOf(name)).toEqual(expected[name]);
  });

  test("check finds no difference", async () => {
    const { code, json } = await command("check", "--json");
    expect(json.runs.find(({ run }) => run === "suite").verdict).toBe("matches");
    expect(code).toBe(0);
  });

  test.each(["suite", "webhook", "lone-payload"])("the input of %s can be saved as it is shown", async (name) => {
    const whatIf = await project.whatIf(name, { op: "input", input: expected[name].context.input });
    expect(await project.stateOf(whatIf)).toEqual(expected[name]);
  });

  test("a row is edited as it is shown, or as a task would return it, and the other rows stay as they were", async () => {
    const returned = { exit_code: 0, ok: true, payload: '{"a":1}', failed_tests: ["none"] };
    for (const payload of [expected.suite.context.rows.test, returned]) {
      const whatIf = await project.whatIf("suite-resumed", { op: "replace", seq: 1, payload });
      const { rows } = (await project.stateOf(whatIf)).context;
      expect(rows).toEqual({ ...expected["suite-resumed"].context.rows, test: expected.suite.context.rows.test });
    }
    const bad = { op: "replace", seq: 1, payload: { ...returned, ok: 2 } };
    await expect(project.whatIf("suite", bad)).rejects.toMatchObject({ code: "PAYLOAD_INVALID" });
  });

  test.each(["suite-resumed", ...(backend === "sqlite" ? ["caller"] : [])])(
    "an import of %s replays alike",
    async (id) => {
      await command("export", id, "--format", "jsonl", "--out", `${id}.jsonl`);
      await command("import", `${id}.jsonl`);
      expect(await project.stateOf(`import-1-${id}`)).toEqual(expected[id]);
      if (id === "caller") return;
      const whatIf = await project.whatIf(`import-1-${id}`, {
        op: "replace",
        seq: 1,
        payload: expected[id].context.rows.test,
      });
      expect(await project.stateOf(whatIf)).toEqual(expected[id]);
    },
  );
});

describe("on SQLite, besides", () => {
  const root = copyProject("stored-values");

  test("a run that was given a parent is no subflow", async () => {
    const project = open(root);
    onTestFinished(project.close);
    const { run } = await project.queries.findRun({ name: "given-a-parent" });
    expect(run).toMatchObject({ origin: "run", parent: { runId: "no-schema" } });
  });

  test("a hook outside a component fails the render, and why and lint say so", async () => {
    const cause = /useSmithersMachine\(\) is called in the callback of smithers\(\)/;
    const why = await foldback(root, ["why", "misplaced-hook", "--json"]);
    expect(why.json.findings).toMatchObject([{ kind: "workflow-failed", message: expect.stringMatching(cause) }]);
    const lint = await foldback(root, ["lint", "--json"]);
    const errors = lint.json.findings.filter(({ severity }) => severity === "error");
    expect(errors).toMatchObject([{ code: "XSTATE_OUTSIDE_WORKFLOW", message: expect.stringMatching(cause) }]);
    expect(lint.code).toBe(1);
  });

  test("a what-if keeps ctx.auth and the worktree's path, and its HTML export shows neither secret nor path", async () => {
    const project = open(root);
    onTestFinished(project.close);
    const whatIf = await project.whatIf("caller", { op: "input", input: {} });
    expect(await project.stateOf(whatIf)).toEqual(EXPECTED.sqlite.caller);
    await foldback(root, ["export", whatIf, "--format", "html", "--out", "run.html"]);
    const html = readFileSync(join(root, "run.html"), "utf8");
    expect(html).toContain("…/trees/a");
    expect(html).not.toContain(EXPECTED.sqlite.caller.context.input.caller);
    const { stderr } = await foldback(root, ["export", whatIf, "--format", "jsonl", "--out", "run.jsonl"]);
    expect(stderr).toContain("auth.token");
  });
});

describe.skipIf(!postgresUrl)("in a Postgres database that was migrated from SQLite", () => {
  const receiptOf = (migratedAt) =>
    JSON.stringify({ migratedAt, source: { backend: "sqlite" }, target: { backend: "postgres" } });

  async function openMigrated(name, files) {
    const { url, drop } = await loadDump(name);
    const project = open(writeFiles(copyProject(name), files), url);
    onTestFinished(() => project.close().then(drop));
    // This is all that the database keeps of a start on SQLite.
    await runSql(url, `update _smithers_schema_migrations set details_json = '{"triggers":5}' where id like '0025%'`);
    return project;
  }

  test("a run from after the migration is read as on Postgres", async () => {
    const project = await openMigrated("stored-values", { ".smithers/migrated.json": receiptOf("2020-01-01") });
    for (const [name, state] of Object.entries(EXPECTED.postgres)) expect(await project.stateOf(name)).toEqual(state);
  });

  test("without the receipt, a run whose snapshot has Postgres' names is read as on Postgres", async () => {
    const project = await openMigrated("stored-values", {});
    for (const name of ["suite", "suite-resumed", "suite-untouched", "no-schema-later"]) {
      expect(await project.stateOf(name), name).toEqual(EXPECTED.postgres[name]);
    }
  });

  test("a run from before the migration is read as on SQLite", async () => {
    const project = await openMigrated("edge-cases", { ".smithers/migrated.json": receiptOf("2100-01-01") });
    const { rows } = await project.queries.content({ run: "payload-shapes" });
    expect(rows).toMatchObject(expectedOf("edge-cases")["payload-shapes"].rows);
  });
});
