import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { foldback } from "./support/inspector.ts";
import { loadDump, postgresUrl } from "./support/postgres.ts";
import { copyProject, expectedOf, RECORDED } from "./support/projects.ts";

const stateOf = ({ seq, value, context, status }) => ({ seq, value, context, status });

async function expectTrace(project, id, expected, more = []) {
  const { code, json } = await foldback(project, ["trace", id, "--json", ...more]);
  expect(code).toBe(0);
  expect(
    json.rows.map(({ at: _, ...row }) => row),
    id,
  ).toEqual(expected.rows);
  expect(Object.keys(json.machines).sort(), id).toEqual(Object.keys(expected.machines).sort());
  for (const [machine, states] of Object.entries(expected.machines)) {
    expect(json.machines[machine].map(stateOf), `${id} ${machine}`).toEqual(states.map(stateOf));
  }
  expect(json.error && { code: json.error.code, seq: json.error.seq }, id).toEqual(expected.error);
}

describe.each(RECORDED)("%s, as real Smithers recorded it", (name) => {
  const project = copyProject(name);
  const bytes = readFileSync(join(project, "smithers.db"));
  const expected = expectedOf(name);

  test.each(Object.keys(expected))("trace %s", (id) => expectTrace(project, id, expected[id]));

  test("runs lists each with its lineage and last state", async () => {
    const { runs } = (await foldback(project, ["runs", "--json"])).json;
    expect(runs.map(({ id }) => id).sort()).toEqual(Object.keys(expected).sort());
    for (const run of runs) {
      const { workflow, status, rows, machines, parent, label = null } = expected[run.id];
      expect(run).toMatchObject({ workflow, status, rows: rows.length, ...(name !== "styles" && { parent, label }) });
      for (const [id, states] of Object.entries(machines))
        expect(run.machines[id].value).toEqual(states.at(-1)?.value ?? null);
    }
  });

  test("check finds no difference", async () => {
    const { code, json } = await foldback(project, ["check", "--json"]);
    const { runs } = (await foldback(project, ["runs", "--json"])).json;
    for (const { run, verdict, prompts } of json.runs) {
      // A fork that was never resumed has its parent's frames.
      const hasFrames = expected[run].frames?.length !== 0 || runs.find(({ id }) => id === run).parent !== null;
      expect([verdict, prompts], run).toEqual([hasFrames ? "matches" : "unchecked", []]);
    }
    expect(code).toBe(0);
  });

  test("smithers.db is byte for byte what it was", async () => {
    const [id] = Object.keys(expected);
    for (const args of [
      ["why", id],
      ["lint"],
      ["export", id, "--format", "jsonl", "--out", "run.jsonl"],
      ["import", "run.jsonl"],
    ]) {
      expect((await foldback(project, args)).code).toBeLessThan(2);
    }
    expect(readFileSync(join(project, "smithers.db")).equals(bytes)).toBe(true);
  });
});

test("state gives a row's or a frame's state, and marks a machine that isn't mounted", async () => {
  const project = copyProject("edge-cases");
  const { machines, frames, mountedAt } = expectedOf("edge-cases")["nested-late-mount"];
  for (const { frameNo, horizon } of frames.slice(0, 5)) {
    const { seq: _, ...late } = machines["cleanup-workshop"][horizon + 1];
    const mounted = mountedAt["cleanup-workshop"].includes(horizon) ? {} : { mounted: false };
    for (const place of [
      ["--frame", `${frameNo}`],
      ["--at", `${horizon}`],
    ]) {
      const { json } = await foldback(project, [
        "state",
        "nested-late",
        "--json",
        "--machine",
        "cleanup-workshop",
        ...place,
      ]);
      expect(json).toEqual({
        run: "nested-late-mount",
        seq: horizon,
        machines: { "cleanup-workshop": { ...late, ...mounted } },
      });
    }
  }
});

test("a frame from before a retry has the state that its own rows gave", async () => {
  // The first run of check-tests failed, and Smithers recorded this frame with nothing mounted.
  const { json } = await foldback(copyProject("release-desk"), [
    "state",
    "flaky-check-retried",
    "--frame",
    "5",
    "--json",
  ]);
  expect(json.machines.release).toMatchObject({ value: "blocked", status: "done" });
});

describe.skipIf(!postgresUrl)("after smithers migrate to Postgres", () => {
  test.each(["release-desk", "edge-cases"])("%s equals its recording", async (name) => {
    const { url, drop } = await loadDump(name);
    onTestFinished(drop);
    const project = copyProject(name);
    for (const [id, expected] of Object.entries(expectedOf(name)))
      await expectTrace(project, id, expected, ["--db", url]);
    const env = { SMITHERS_BACKEND: "postgres", SMITHERS_POSTGRES_URL: url };
    const { code, json } = await foldback(project, ["check", "--json"], env);
    expect([code, json.runs.length]).toEqual([0, Object.keys(expectedOf(name)).length]);
  });
});
