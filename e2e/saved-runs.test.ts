// Runs that are saved as tests. Their states are held to what real Smithers computed.
import { chmodSync, cpSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { openRunSources } from "../server/sources/open-sources.ts";
import { saveWhatIf } from "../server/sources/save-what-if.ts";
import { toJson } from "../shared/values/json.ts";
import { foldback } from "./support/inspector.ts";
import { loadDump, postgresUrl } from "./support/postgres.ts";
import { copyProject, editFile, expectedOf, scratchFolder, writeFiles } from "./support/projects.ts";
import { cloneOf, saveRuns, statesIn } from "./support/saved-runs.ts";

const RELEASE = ".smithers/workflows/release.tsx";
const read = (folder, name) => readFileSync(join(folder, name), "utf8");
const verdicts = ({ json }) => json.runs.map(({ verdict }) => verdict);

test.each([
  ["edge-cases", ({ error, machines }) => error || Object.keys(machines).length > 1],
  ["moving-sources", () => true],
  ["styles", ({ parent }) => parent],
])("the files of %s hold Smithers' states, and pass in a clone", async (name, isWanted) => {
  const project = copyProject(name);
  const runs = Object.entries(expectedOf(name)).filter(([, run]) => isWanted(run));
  const files = await saveRuns(
    project,
    runs.map(([id]) => id),
  );
  for (const [index, [id, { machines }]] of runs.entries()) {
    for (const [machine, states] of Object.entries(machines)) {
      const saved = statesIn(read(project, files[index]), machine);
      const wanted = states.map(({ seq, value, status, context }) => ({ seq, value, status, context }));
      const found = wanted.map(({ seq }) => ({ seq, ...toJson(saved.get(seq)), output: undefined }));
      expect(found, `${id} ${machine}`).toEqual(wanted);
    }
  }
  const checked = await foldback(cloneOf(project), ["check", "tests", "--json"]);
  expect(verdicts(checked)).toEqual(runs.map(() => "matches"));
});

test("a run that ends with a loop's round passes, and its import is exported as the same bytes", async () => {
  const project = copyProject("rounds");
  const [file] = await saveRuns(project, ["nested"]);
  const clone = cloneOf(project);
  expect((await foldback(clone, ["check", file])).code).toBe(0);
  await foldback(clone, ["import", file]);
  expect((await foldback(clone, ["export", "nested", "--format", "jsonl"])).stdout).toBe(read(project, file));
});

test.skipIf(!postgresUrl)("a run from Postgres passes without it", async () => {
  const project = copyProject("stored-values");
  const dump = await loadDump("stored-values");
  await saveRuns(project, ["suite-resumed"], { db: dump.url }).finally(dump.drop);
  const env = { SMITHERS_BACKEND: "postgres" };
  expect(verdicts(await foldback(cloneOf(project), ["check", "tests", "--json"], env))).toEqual(["matches"]);
});

describe("a saved release", () => {
  const project = copyProject("release-desk");
  const FILE = "tests/launch.jsonl";
  let text;
  const edited = () => {
    const clone = cloneOf(project);
    editFile(clone, RELEASE, "approvedBy: null", 'approvedBy: null, zone: "eu"');
    return clone;
  };

  beforeAll(async () => {
    await saveRuns(project, ["launch"]);
    text = read(project, FILE);
  });

  test("passes from a subfolder, however it was saved, and leaves nothing behind", async () => {
    const clone = writeFiles(cloneOf(project), {
      "tests/deep/windows.JSONL": `\ufeff${text.replaceAll("\n", "\r\n")}\r\n`,
      "tests/log.jsonl": '{"level":"info"}\n',
      "tests/node_modules/other/broken.jsonl": '{"foldback":',
    });
    const before = readdirSync(clone, { recursive: true });
    const checked = await foldback(join(clone, "tests", "deep"), ["check", "..", "--json"]);
    expect(checked.json.runs).toMatchObject([
      { file: "../deep/windows.JSONL", verdict: "matches", basis: { states: 12 } },
      { file: "../launch.jsonl", verdict: "matches", run: "launch" },
    ]);
    expect(checked.stderr).toContain("../log.jsonl");
    expect(checked.code).toBe(0);
    expect(readdirSync(clone, { recursive: true })).toEqual(before);
  });

  test("names the first row that differs, with both sides", async () => {
    const clone = writeFiles(cloneOf(project), {
      [FILE]: text.replace('[["approvedBy"],"maya"]', '[["approvedBy"],"ann"]'),
    });
    const { code, json } = await foldback(clone, ["check", FILE, "--json"]);
    const differences = [{ path: "context.approvedBy", expected: '"ann"', today: '"maya"' }];
    expect(json.runs).toMatchObject([{ verdict: "differs", seq: 1, line: 3, machine: "release", differences }]);
    expect(code).toBe(1);
  });

  test("--update changes only the states that differ", async () => {
    const odd = `\ufeff${text.replace('{"foldback":2,', '{ "foldback": 2, "ticket": 12345678901234567890,').replaceAll("\n", "\r\n")}\r\n`;
    const clone = writeFiles(edited(), { [FILE]: odd });
    chmodSync(join(clone, FILE), 0o600);
    const { code, stdout } = await foldback(clone, ["check", "tests", "--update"]);
    expect(stdout).toMatch(/updated +tests\/launch.jsonl +Rewrote 1 line.*context.zone: expected absent, today "eu"/);
    expect(code).toBe(0);
    expect(read(clone, FILE)).toBe(odd.replace('"approvedBy":null', '"approvedBy":null,"zone":"eu"'));
    const { mode, ino } = statSync(join(clone, FILE));
    expect(mode & 0o777).toBe(0o600);
    expect((await foldback(clone, ["check", "tests", "--update"])).stdout).toContain("0 updated, 1 match");
    expect(statSync(join(clone, FILE)).ino).toBe(ino);
  });

  test("a file without states fails, until --update gives it some", async () => {
    const clone = writeFiles(cloneOf(project), { [FILE]: text.replace(/,"states":.*/g, "}") });
    expect(await foldback(clone, ["check", FILE])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("no states"),
    });
    await foldback(clone, ["check", FILE, "--update"]);
    expect(read(clone, FILE)).toBe(text);
  });

  test("a damaged file fails with its line, and --update leaves it alone", async () => {
    const lines = text.split("\n");
    const files = {
      "tests/a.jsonl": ["<<<<<<< HEAD", ...lines].join("\n"),
      "tests/b.jsonl": lines.with(3, lines[3].slice(0, 30)).join("\n"),
      "tests/c.jsonl": lines.slice(0, 5).join("\n"),
      "tests/d.jsonl": lines.slice(1).join("\n"),
      "tests/e.jsonl": "",
      "tests/f.jsonl": text.replace('"patch":[[["risk"],"high"]]', '"patch":7'),
      "tests/g.jsonl": Buffer.from(`\ufeff${text}`, "utf16le"),
    };
    const clone = writeFiles(edited(), files);
    rmSync(join(clone, FILE));
    const { code, stderr } = await foldback(clone, ["check", "tests", "--update"]);
    const causes = [
      /a.jsonl, line 1: a merge conflict/,
      /b.jsonl, line 4/,
      /announces 11 rows/,
      /d.jsonl, line 1/,
      /is empty/,
      /f.jsonl, line 2/,
      /not UTF-8/,
    ];
    expect(stderr.trim().split("\n")).toEqual(causes.map((cause) => expect.stringMatching(cause)));
    expect(code).toBe(2);
    for (const [name, content] of Object.entries(files)) expect(read(clone, name)).toBe(String(content));
  });

  test.each([
    ["is missing", (clone) => rmSync(join(clone, RELEASE))],
    ["won't load", (clone) => writeFileSync(join(clone, RELEASE), "export default (")],
    ["has no machine", (clone) => writeFileSync(join(clone, RELEASE), "export default 1")],
  ])("a workflow that %s fails, also with --update", async (_, edit) => {
    const clone = cloneOf(project);
    edit(clone);
    const checked = await foldback(clone, ["check", "tests", "--update", "--json"]);
    expect(checked.json.runs).toMatchObject([{ verdict: "differs", message: expect.stringContaining("release.tsx") }]);
    expect(checked.code).toBe(1);
    expect(read(clone, FILE)).toBe(text);
  });

  test("runs and files can be mixed, and an empty folder doesn't hide the run of its name", async () => {
    mkdirSync(join(project, "awaiting-review"));
    const checked = await foldback(project, ["check", "awaiting-review", FILE, "--json"]);
    expect(checked.json.runs).toMatchObject([{ run: "awaiting-review", verdict: "matches" }, { file: FILE }]);
  });

  test.each([
    [["launch", FILE, "--update"], /never a run/],
    [["--update"], /Name them/],
    [[FILE, "--update", "--against", "HEAD"], /--against/],
    [[".smithers"], /holds no exported run/],
    [["missing.jsonl"], /Can't read missing.jsonl/],
  ])("check %j is refused", async (args, message) => {
    expect(await foldback(project, ["check", ...args])).toMatchObject({
      code: 2,
      stderr: expect.stringMatching(message),
    });
  });

  test("a what-if is saved with its own states", async () => {
    const sources = openRunSources({ root: project, db: join(project, "smithers.db") });
    const id = await saveWhatIf(sources, { parent: "launch", edit: { op: "drop", seq: 1 }, keepLater: true });
    await sources.close();
    const elsewhere = scratchFolder();
    const [file] = await saveRuns(project, [id]);
    cpSync(join(project, file), join(elsewhere, "what-if.jsonl"));
    rmSync(join(project, file));
    expect(statesIn(read(elsewhere, "what-if.jsonl"), "release").get(10).value).toBe("awaitingApproval");
    expect((await foldback(cloneOf(project), ["check", elsewhere])).code).toBe(0);
  });
});
