import { spawnSync } from "node:child_process";
import { copyFileSync, readFileSync, rmSync, symlinkSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { createMachine } from "xstate";
import { ownStoreOf } from "../server/sources/open-sources.ts";
import { CLI, ENV, foldback } from "./support/inspector.ts";
import { copyProject, editFile, expectedOf, machineFile, scratchProject, writeFiles } from "./support/projects.ts";
import { recordedProject } from "./support/shop.ts";
import { projectOf } from "./support/signalled-project.ts";
import { smithersWriter } from "./support/smithers-writer.ts";

const RELEASE = ".smithers/workflows/release.tsx";
const expected = expectedOf("release-desk");

async function expectRefusal(cwd, args, message, env) {
  const { code, stderr } = await foldback(cwd, args, env);
  expect(stderr).toMatch(message);
  expect(stderr).not.toMatch(/\n\s+at /);
  expect(code).toBe(2);
}

describe("bad input", () => {
  const demo = copyProject("release-desk");

  test.each([
    [["state", "lanch"], /no run "lanch"\. Did you mean:\n {2}launch/],
    [["state", "rew"], /fits several runs.*\n {2}rewound-not-resumed\n {2}rewound/],
    [["state", "launch", "--frame", "99"], /no frame 99\. Its frames are 1 to 14/],
    [["state", "launch", "--at", "two"], /whole number/],
    [["state", "launch", "--machine", "other"], /no machine "other".*release/],
    [["runs", "--db", "missing.db"], /missing\.db doesn't exist/],
    [["runs", "--db", "package.json"], /not a SQLite database/],
    [["runs", "--db", "pg://ann:hunter2@db.example/x"], /^(?!.*hunter2).*pg:\/\/ann:…@db/],
    [["runs", "--env", "NAME"], /NAME=value/],
    [["what-if", "launch", "--drop", "7", "--label", "without-7"], /Add --save/],
    [["state", "launch", "--at", "11"], /no row 11\. Its last is 10/],
    [["package.json", "smithers.db"], /opens one path, and was given 2/],
    [["state", "launch", "more"], /too many arguments/],
    [["stat", "launch"], /"stat" is neither a command nor a path/],
    [["stat"], /neither a command nor a path/],
    [["export", "launch", "--format", "jsonl", "--out", "smithers.db"], /it is a database/],
    [["export", RELEASE, "--format", "html"], /exports a run/],
    [["import", "missing.jsonl"], /Can't read missing\.jsonl/],
  ])("%j", (args, message) => expectRefusal(demo, args, message));

  test("a folder with no database and no machine", async () => {
    for (const args of [["runs"], ["lint"]])
      await expectRefusal(scratchProject({}), args, /no database.*no machine.*foldback demo/);
  });

  test("a store too old to have provenance", async () => {
    const project = copyProject("release-desk");
    smithersWriter(project).db.exec("drop table _smithers_output_provenance").close();
    await expectRefusal(project, ["runs"], /provenance/);
  });

  test("a project on PGlite, or on Postgres without a URL", async () => {
    const project = writeFiles(copyProject("release-desk"), { ".smithers/backend.json": '{ "backend": "pglite" }' });
    await expectRefusal(project, ["runs"], /PGlite.*smithers migrate/);
    await expectRefusal(project, ["runs"], /SMITHERS_POSTGRES_URL/, {
      SMITHERS_BACKEND: "postgres",
      SMITHERS_POSTGRES_URL: "",
      DATABASE_URL: "",
    });
    expect((await foldback(project, ["lint"])).code).toBe(1);
  });

  test.each([
    ["missing", (project) => rmSync(join(project, RELEASE)), /release\.tsx is missing/],
    ["broken", (project) => editFile(project, RELEASE, "const HOUR =", "const const HOUR ="), /release\.tsx:14: /],
  ])("a workflow that is %s still shows its rows, and spares the others", async (_, spoil, message) => {
    const project = copyProject("release-desk");
    spoil(project);
    await expectRefusal(project, ["state", "launch"], message);
    const { json } = await foldback(project, ["trace", "launch", "--json"]);
    expect(json.rows.map(({ at: _at, ...row }) => row)).toEqual(expected.launch.rows);
    const { code, json: listed } = await foldback(project, ["runs", "--json"]);
    expect(listed.runs.find(({ id }) => id === "translate-stalled").machines.translate.value).toBe("translating");
    expect(code).toBe(0);
  });

  test("a row with broken JSON, or without provenance, stops the fold with its name", async () => {
    const project = copyProject("release-desk");
    smithersWriter(
      project,
    ).db.exec(`update _smithers_signals set payload_json = '{oops' where run_id = 'launch' and seq = 5;
      delete from _smithers_output_provenance where run_id = 'happy-path' and node_id = 'gate-1'`);
    const { json } = await foldback(project, ["trace", "launch", "--json"]);
    expect(json.error).toMatchObject({ code: "SIGNAL_PAYLOAD_INVALID", seq: 5 });
    expect(json.rows[5].payload).toBe("{oops");
    expect(json.machines.release).toMatchObject(expected.launch.machines.release.slice(0, 6));
    expect((await foldback(project, ["state", "happy-path", "--json"])).json).toMatchObject({
      machines: {},
      error: { code: "OUTPUT_PROVENANCE_MISSING", message: expect.stringContaining("gate-1") },
    });
  });

  test("a machine past the limit is refused", async () => {
    const states = Object.fromEntries(Array.from({ length: 6000 }, (_, n) => [`s${n}`, {}]));
    await expectRefusal(
      scratchProject({ "big.json": JSON.stringify({ initial: "s0", states }) }),
      ["lint", "big.json"],
      /limit/,
    );
  });
});

test("a project is found from inside it or by --project, also under spaces and accents", async () => {
  const project = copyProject("release-desk", "désk à nous");
  const { seq, ...state } = expected.launch.machines.release.at(-1);
  for (const [cwd, more] of [
    [join(project, ".smithers/workflows"), []],
    [scratchProject({}), ["--project", project]],
    [scratchProject({}), ["--db", join(project, "smithers.db")]],
  ]) {
    expect((await foldback(cwd, ["state", "launch", "--json", ...more])).json).toEqual({
      run: "launch",
      seq,
      machines: { release: state },
    });
  }
});

test("control characters in a run never reach the terminal", async () => {
  const project = copyProject("release-desk");
  const hostile = "\u001b[2J\u0007\u009b31m\r";
  const writer = smithersWriter(project);
  writer.signal("awaiting-review", 7, hostile, { [hostile]: hostile });
  writer.signal("awaiting-review", 8, "SIGN_OFF", { reviewer: hostile });
  writer.db.prepare("update _smithers_branches set branch_label = ?").run(hostile);
  for (const args of [
    ["runs"],
    ["trace", "awaiting-review"],
    ["state", "awaiting-review"],
    ["diff", "launch", "awaiting-review"],
  ]) {
    for (const more of [[], ["--json"]]) {
      const { stdout, code } = await foldback(project, [...args, ...more]);
      expect([code, stdout.replaceAll("\n", "").match(/\p{Cc}/u)]).toEqual([0, null]);
    }
  }
});

test("payloads of 32 MB are read whole, and one past the limit is refused", async () => {
  const project = copyProject("release-desk");
  const writer = smithersWriter(project);
  const reviewer = "x".repeat(32 * 2 ** 20);
  writer.signal("awaiting-review", 7, "NOISE", reviewer);
  writer.signal("awaiting-review", 8, "SIGN_OFF", { reviewer });
  const { machines } = (await foldback(project, ["state", "awaiting-review", "--json"])).json;
  expect(machines.release.context.signedOffBy === reviewer).toBe(true);
  writer.signal("launch", 11, "NOISE", reviewer.repeat(3));
  await expectRefusal(project, ["state", "launch"], /limit of 64 MB a row/);
  expect((await foldback(project, ["runs", "--json"])).json.runs).toHaveLength(27);
});

test("a closed pipe ends the command quietly", () => {
  const project = copyProject("release-desk");
  const writer = smithersWriter(project);
  writer.db.transaction(() =>
    Array.from({ length: 20_000 }, (_, n) => writer.signal("launch", 11 + n, "NOISE", { n })),
  )();
  const piped = spawnSync(
    "bash",
    ["-c", 'set -o pipefail; "$0" "$1" trace launch | head -n 1', process.execPath, CLI],
    { cwd: project, env: ENV, encoding: "utf8" },
  );
  expect([piped.status, piped.stderr, piped.stdout.slice(0, 3)]).toEqual([0, "", "SEQ"]);
});

describe("lint", () => {
  test("gives exactly the expected errors for each case, each on a line of the file", async () => {
    const source = machineFile("lint-cases.ts");
    const { code, json } = await foldback(scratchProject({ "cases.ts": source }), [
      "lint",
      "cases.ts",
      "--durable",
      "--json",
    ]);
    const cases = JSON.parse(machineFile("lint-cases.expected.json"));
    const errorsOf = (id) => json.findings.filter(({ machine, severity }) => machine === id && severity === "error");
    expect(
      Object.fromEntries(
        Object.keys(cases).map((id) => [id, errorsOf(id).map(({ code, state }) => ({ code, state }))]),
      ),
    ).toEqual(cases);
    const [{ file, line }] = errorsOf("delays");
    expect([file, source.split("\n")[line - 1].includes("after: { 500")]).toEqual(["cases.ts", true]);
    expect(code).toBe(1);
  });

  test("prints like a compiler, and passes a clean workflow", async () => {
    const demo = copyProject("release-desk");
    const { stdout } = await foldback(demo, ["lint"]);
    expect(stdout.match(/^\.smithers\/workflows\/hotfix\.tsx:\d+: error XSTATE_/gm)).toHaveLength(8);
    expect(await foldback(demo, ["lint", RELEASE, "--json"])).toMatchObject({ code: 0, json: { findings: [] } });
  });

  test.each([
    ["TASK_ID_MISMATCH", "id={`draft-r${revision}`}", "id={`text-r${revision}`}"],
    [
      "TASK_ID_REPEATS",
      "({ revision }: ReleaseContext) => `draft-r${revision}`",
      '({ version }) => "draft-" + version',
    ],
    ["WAIT_NOT_TAGGED", /tagged\s+async\s+\/>/, "async />"],
    ["SOURCE_TABLE_UNKNOWN", "taskOutput(outputs.draft,", 'taskOutput("drafts",'],
    ["SCOPE_NEVER_MATCHES", "timedOut(outputs.reviewWait, {}", 'timedOut(outputs.reviewWait, { scope: "revise" }'],
  ])("warns of %s, with and without runs", async (code, from, to) => {
    const project = copyProject("release-desk");
    writeFiles(project, { [RELEASE]: readFileSync(join(project, RELEASE), "utf8").replace(from, () => to) });
    const codes = async () =>
      (await foldback(project, ["lint", RELEASE, "--json"])).json.findings.map((finding) => finding.code);
    expect(await codes()).toContain(code);
    rmSync(join(project, "smithers.db"));
    expect(await codes()).toContain(code);
  });
});

describe("export and import", () => {
  test.each(["payload-shapes", "signals", "loops", "guard-throws"])(
    "%s comes back the same in another project",
    async (id) => {
      const [from, to] = [copyProject("edge-cases"), copyProject("edge-cases")];
      rmSync(join(to, "smithers.db"));
      await foldback(from, ["export", id, "--format", "jsonl", "--out", join(to, "run.jsonl")]);
      expect((await foldback(to, ["import", "run.jsonl"])).stdout).toContain(id);
      expect((await foldback(to, ["trace", id, "--json"])).json).toMatchObject(
        (({ rows, machines }) => ({ rows, machines }))(expectedOf("edge-cases")[id]),
      );
    },
  );

  test("a subflow's run comes back as the subflow's", async () => {
    const [id, { machines }] = Object.entries(expectedOf("styles")).find(([each]) => each.includes(":child:"));
    const project = copyProject("styles");
    await foldback(project, ["export", id, "--format", "jsonl", "--out", "run.jsonl"]);
    const { run } = (await foldback(project, ["import", "run.jsonl", "--json"])).json;
    expect((await foldback(project, ["trace", run, "--json"])).json.machines).toMatchObject(machines);
  });

  test("a bad line is named, and nothing is imported", async () => {
    const project = scratchProject({
      "shapes.ts": machineFile("shapes.ts"),
      "events.jsonl": '{"type":"GO"}\n{"type":\n',
    });
    await expectRefusal(project, ["import", "events.jsonl", "--workflow", "shapes.ts"], /line 2/i);
    await expectRefusal(project, ["runs"], /no database/);
  });

  test("a file past the limit is refused unread", async () => {
    const project = scratchProject({ "huge.jsonl": "" });
    truncateSync(join(project, "huge.jsonl"), 600 * 2 ** 20);
    await expectRefusal(project, ["import", "huge.jsonl"], /past the 500 MB that can be imported/);
  });

  test.each([
    ["DESK.JSON", machineFile("support-desk.solmyr.json"), "greeting"],
    [
      "DOOR.TS",
      'import { createMachine } from "xstate"; export default createMachine({ initial: "ajar", states: { ajar: {} } });',
      "ajar",
    ],
  ])("%s opens, whatever the case of its extension", async (name, text, state) => {
    const { stdout } = await foldback(scratchProject({ [name]: text }), ["export", name, "--format", "mermaid"]);
    expect(stdout).toContain(`state "${state}"`);
  });

  test("--out writes through a link, and leaves alone a pipe and a database's log", async () => {
    const project = writeFiles(copyProject("release-desk"), { "chart.mmd": "old" });
    const toMermaid = (out) => ["export", RELEASE, "--format", "mermaid", "--out", out];
    for (const target of ["chart.mmd", "missing.mmd"]) {
      symlinkSync(target, join(project, `to-${target}`));
      await foldback(project, toMermaid(`to-${target}`));
      expect(readFileSync(join(project, target), "utf8")).toMatch(/^stateDiagram-v2/);
    }

    spawnSync("mkfifo", ["pipe"], { cwd: project });
    await expectRefusal(project, toMermaid("pipe"), /it is not a regular file/);

    copyFileSync(join(project, "smithers.db"), join(project, "runs.sqlite"));
    writeFiles(project, { "runs.sqlite-wal": "commits" });
    symlinkSync("runs.sqlite-wal", join(project, "log"));
    for (const out of ["runs.sqlite-wal", "log"]) await expectRefusal(project, toMermaid(out), /it is a database/);
  });

  test("a machine exports as XState JSON that opens again, and as Mermaid", async () => {
    const project = copyProject("release-desk");
    await foldback(project, ["export", "launch", "--format", "xstate", "--out", "release.json"]);
    expect(
      Object.keys(createMachine(JSON.parse(readFileSync(join(project, "release.json"), "utf8"))).states),
    ).toContain("awaitingApproval");
    const [original, again] = await Promise.all(
      [RELEASE, "release.json"].map((file) => foldback(project, ["export", file, "--format", "mermaid"])),
    );
    expect(original.stdout).toMatch(/^stateDiagram-v2/);
    expect(again.stdout).toBe(original.stdout);
  });
});

test("trace takes a range of rows, as text and with changes only", async () => {
  const demo = copyProject("release-desk");
  const trace = (...args) => foldback(demo, ["trace", "launch", ...args]);
  const seqsOf = ({ stdout }) => stdout.match(/^-?\d+/gm).map(Number);
  expect(seqsOf(await trace("--from", "2", "--to", "4"))).toEqual([2, 3, 4]);
  expect(seqsOf(await trace("--to", "0"))).toEqual([-1, 0]);
  const { rows, machines } = (await trace("--from", "9", "--changes")).json;
  expect(rows.map(({ seq }) => seq)).toEqual([9, 10]);
  expect(machines.release.map((state) => ["context" in state, "changes" in state])).toEqual([
    [true, false],
    [false, true],
  ]);
  await expectRefusal(demo, ["trace", "launch", "--from", "11"], /no row 11\. Its last is 10/);
});

describe("a run without a state", () => {
  test("gets its own runtime's advice where it has no machine", async () => {
    const project = projectOf({ "none.ts": "export const x = 1;" });
    for (const command of ["state", "trace"]) {
      const { stdout, stderr } = await foldback(project, [command, "none"]);
      expect(stdout + stderr).toContain("none.ts has no machine for this run. Export a machine or defineFold()");
    }
  });

  test("has its trace say that its input is broken", async () => {
    const project = projectOf({ "none.ts": "export const x = 1;" });
    const store = ownStoreOf(project);
    store.createRun({ id: "broken", workflow: "none.ts", origin: "run", input: { json: "{" } });
    await store.close();
    expect((await foldback(project, ["trace", "broken"])).stdout).toContain("INPUT_INVALID");
  });

  test("is not said to lack an actor that starts later", async () => {
    const machines = `import { createMachine } from "xstate";
      export const m = createMachine({ id: "m", initial: "a", states: { a: { on: { GO: "b" } }, b: { invoke: { id: "kid", src: createMachine({}) } } } });`;
    const program = `import { createActor } from "xstate"; import { openStore, recordActor } from "foldback/store"; import { m } from "./m.mjs";
      createActor(m, { inspect: recordActor(openStore().createRun({ id: "r", workflow: "m.mjs" })) }).start().send({ type: "GO" });`;
    const project = recordedProject({ "m.mjs": machines, "main.mjs": program }, "main.mjs");
    const { stdout } = await foldback(project, ["state", "r", "--machine", "m/kid", "--at", "-1"]);
    expect(stdout).toContain("m/kid has not started by then.");
  });
});
