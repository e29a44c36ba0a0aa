import { createHash } from "node:crypto";
import { cpSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { openStore } from "../server/library/store.ts";
import { startAgent } from "./support/agent.ts";
import { committed } from "./support/git.ts";
import { foldback } from "./support/inspector.ts";
import { copyProject, editFile, expectedOf, REPOSITORY, scratchProject, writeFiles } from "./support/projects.ts";
import { linkPackages } from "./support/recorded-runs.ts";
import { saveRuns } from "./support/saved-runs.ts";
import { projectOf } from "./support/signalled-project.ts";
import { smithersWriter } from "./support/smithers-writer.ts";

const counter = (step = "context.n + 1", top = "") => `import { assign, createMachine } from "xstate"; ${top}
  export const m = createMachine({ id: "m", context: { n: 0 }, on: { GO: { actions: assign({ n: ({ context, event }) => ${step} }) } } });`;

function withStore(project, work) {
  const store = openStore(join(project, ".foldback", "foldback.db"));
  store.transaction(() => work(store));
  store.close();
}

function fingerprints(folder) {
  const hashOf = (path) => (statSync(path).isFile() ? createHash("sha1").update(readFileSync(path)).digest("hex") : "");
  const names = [".", ...readdirSync(folder, { recursive: true })];
  return names.map((name) => `${name} ${hashOf(join(folder, name))} ${statSync(join(folder, name)).mtimeMs}`);
}

async function askEverything({ ask }, run) {
  for (const name of ["runs", "lint", "check"]) await ask(name);
  for (const name of ["why", "state", "trace", "tasks", "what-if"]) await ask(name, { run });
  await ask("diff", { run, other: run });
  await ask("what-if", { run, drop: 0 });
}

test("the tools are read-only, and answer as the commands do", async () => {
  const demo = copyProject("release-desk");
  const { client, ask, askWhole } = await startAgent(demo);
  const { tools } = await client.listTools();
  expect(tools.map(({ name }) => name).join(" ")).toBe("runs why state trace tasks diff lint check what-if more");
  expect(tools.every(({ annotations }) => annotations.readOnlyHint)).toBe(true);
  expect(tools[2].inputSchema).toMatchObject({ required: ["run"], properties: { at: { type: "integer" } } });
  expect(client.getInstructions()).toContain("uncertain");

  const printed = async (...args) => (await foldback(demo, [...args, "--json"])).json;
  expect((await askWhole("runs")).runs).toEqual((await printed("runs")).runs);
  expect(await ask("state", { run: "launch", at: 3 })).toEqual(await printed("state", "launch", "--at", "3"));
  expect(await askWhole("trace", { run: "launch" })).toMatchObject(await printed("trace", "launch", "--changes"));
  expect(await ask("why", { run: "rewound-not" })).toEqual(await printed("why", "rewound-not"));
  expect(await ask("tasks", { run: "launch" })).toEqual(await printed("tasks", "launch"));
  expect(await ask("diff", { run: "launch", other: "rewound" })).toEqual(await printed("diff", "launch", "rewound"));
  expect(await ask("lint")).toMatchObject(await printed("lint"));
  expect((await ask("check", { run: "launch" })).runs).toEqual((await printed("check", "launch")).runs);
  const { choices } = await ask("what-if", { run: "launch", at: 0 });
  const added = await ask("what-if", { run: "launch", at: 0, add: choices[0].number, keepLater: false });
  expect(added.row).toMatchObject({ seq: 1, fates: [{ fate: "moved" }] });
  expect((await ask("runs")).total).toBe(Object.keys(expectedOf("release-desk")).length);
});

test("an error names its cause and the candidates", async () => {
  const { refusal } = await startAgent(copyProject("release-desk"));
  for (const [name, input, message] of [
    ["why", { run: "lanch" }, /no run "lanch"\. Did you mean:\n {2}launch/],
    ["why", { run: "x".repeat(100_000) }, /no run "x+"[\s\S]*The latest runs: \w.*, \w/],
    ["why", { run: "rew" }, /fits several runs.*\n {2}rewound-not-resumed\n {2}rewound/],
    ["why", {}, /^run: .*expected string.*The tool takes run, machine/],
    ["state", { run: "launch", seq: 2 }, /no argument "seq".*takes run, machine, at/],
    ["state", { run: "launch", at: 11 }, /no row 11\. Its last is 10/],
    ["state", { run: "launch", machine: "other" }, /no machine "other".*release/],
    ["state", { run: "launch", path: ["nope"] }, /context has no "nope"\. It has \w+/],
    ["tasks", { run: "launch", task: "nope" }, /no task "nope"\. It has \w+/],
    ["lint", { files: ["nope.ts"] }, /nope\.ts doesn't exist/],
    ["lint", { files: [join(REPOSITORY, "server/cli/main.ts")] }, /outside the project/],
    ["what-if", { run: "launch", drop: 1, move: 2 }, /makes one change/],
    ["more", { cursor: "1" }, /No held answer/],
  ]) {
    expect((await refusal(name, input)).message).toMatch(message);
  }
});

test("nothing in the project changes, with an old store and a recording that waits to be stored", async () => {
  const demo = copyProject("release-desk");
  // The program outlives the command that records it.
  const app = `import { createActor, createMachine } from "xstate";
    process.kill(process.ppid, "SIGKILL"); createActor(createMachine({})).start().send({ type: "GO" });`;
  await foldback(linkPackages(writeFiles(demo, { "app.mjs": app }), "xstate"), ["record", "--", "node", "app.mjs"]);
  rmSync(join(demo, "node_modules"), { recursive: true });
  cpSync(join(REPOSITORY, "server/sources/own/format-1.db"), join(demo, ".foldback", "foldback.db"));
  const before = fingerprints(demo);
  const agent = await startAgent(demo);
  await askEverything(agent, "launch");
  const { total } = await agent.ask("runs");
  await agent.client.close();
  expect(fingerprints(demo)).toEqual(before);
  expect(total).toBeGreaterThan(Object.keys(expectedOf("release-desk")).length);
  expect((await foldback(demo, ["runs", "--json"])).json.runs).toHaveLength(total + 1);
});

test("nor does the WAL that a killed writer left, and its rows are read", async () => {
  const demo = copyProject("release-desk");
  const writer = smithersWriter(demo);
  writer.signal("launch", 11, "LATE", {});
  const left = copyProject("release-desk");
  for (const suffix of ["", "-wal", "-shm"])
    cpSync(join(demo, `smithers.db${suffix}`), join(left, `smithers.db${suffix}`));
  writer.db.close();
  const before = fingerprints(left);
  const agent = await startAgent(left);
  expect((await agent.ask("state", { run: "launch" })).seq).toBe(11);
  await agent.client.close();
  expect(fingerprints(left)).toEqual(before);
});

test("it follows a writer that comes, stays and goes", async () => {
  const demo = copyProject("release-desk");
  const { ask } = await startAgent(demo);
  const lastSeq = async () => (await ask("state", { run: "launch" })).seq;
  expect(await lastSeq()).toBe(10);
  const writer = smithersWriter(demo);
  for (const seq of [11, 12]) {
    writer.signal("launch", seq, "LATE", {});
    expect(await lastSeq()).toBe(seq);
  }
  writer.db.pragma("wal_checkpoint(truncate)");
  writer.signal("launch", 13, "LATE", {});
  writer.db.close();
  expect(await lastSeq()).toBe(13);
});

test("it follows an empty project through its first run, edits, code that logs, and code that hangs", async () => {
  const project = scratchProject({});
  const { ask, refusal } = await startAgent(project);
  expect(await ask("runs")).toMatchObject({ total: 0, runs: [], notes: [expect.stringContaining("no database")] });
  expect(await ask("check")).toMatchObject({ total: 0 });
  expect(await ask("lint")).toMatchObject({ machines: [], findings: [] });
  const state = () => ask("state", { run: "count" });
  const rewrite = (...parts) => writeFiles(project, { "count.ts": counter(...parts) });

  projectOf({ "count.ts": counter() }, project);
  expect((await state()).machines.m.context.n).toBe(2);
  rewrite('(console.log("step"), context.n + 10)', 'console.log("{}"); process.stdout.write("loaded\\n");');
  expect((await state()).machines.m.context.n).toBe(20);
  rewrite("{ while (event.n === 1); return 5; }");
  expect((await state()).error).toMatchObject({ code: "FOLD_NEVER_ENDS", seq: 1 });
  rewrite("context.n +");
  expect((await refusal("state", { run: "count" })).message).toContain("count.ts");
  rewrite("context.n + step", 'import { step } from "./lib/step.ts";');
  await refusal("state", { run: "count" });
  writeFiles(project, { "lib/step.ts": "export const step = 3;" });
  expect((await state()).machines.m.context.n).toBe(6);
  rewrite("context.n + step", 'import fs from "node:fs"; const step = fs.readdirSync("lib").length;');
  expect((await state()).machines.m.context.n).toBe(2);
  writeFiles(project, { "lib/notes.md": "" });
  expect((await state()).machines.m.context.n).toBe(4);
  rewrite("context.n + step", 'import { step } from "./lib/step.ts";');
  editFile(project, "lib/step.ts", "3", "globalThis.Date.now() > 5 ? 4 : 0");
  const reasons = [expect.stringContaining("Date.now()")];
  expect((await state()).machines.m).toMatchObject({ context: { n: 8 }, uncertain: reasons });
  expect((await ask("why", { run: "count" })).uncertain).toEqual({ m: reasons });
  expect((await ask("runs")).runs[0].machines.m.uncertain).toEqual(reasons);
  expect((await ask("trace", { run: "count" })).machines.m[1].uncertain).toEqual(reasons);
  expect((await ask("what-if", { run: "count", drop: 0 })).uncertain).toEqual({ m: reasons });
});

test("a call that is cancelled doesn't hold up the next", async () => {
  const project = projectOf({ "count.ts": counter(), "waits.ts": counter("1", "await new Promise(() => {});") });
  const { client, ask } = await startAgent(project);
  await ask("state", { run: "count" });
  await expect(client.callTool({ name: "state", arguments: { run: "waits" } }, { timeout: 300 })).rejects.toThrow();
  expect((await ask("state", { run: "count" })).machines.m.context.n).toBe(2);
});

test("long lists and values come in pages, whole and masked", async () => {
  const project = scratchProject({ "keep.ts": counter("event.data ?? context.n") });
  const secret = `Zq${"0123456789".repeat(3000)}`;
  const text = `${"a ".repeat(5000)}${secret}${" b".repeat(50_000)}`;
  const byId = Object.fromEntries(Array.from({ length: 5000 }, (_, n) => [`k${n}`, n]));
  withStore(project, (store) => {
    for (let n = 0; n < 70; n++) store.createRun({ id: `empty-${n}`, workflow: "keep.ts" });
    const run = store.createRun({ id: "long", workflow: "keep.ts" });
    run.signal("GO", { data: { text, byId } });
    for (let n = 1; n < 450; n++) run.signal("GO", n === 449 ? { password: secret } : {});
  });
  const { ask, askWhole } = await startAgent(project);
  expect((await askWhole("state", { run: "long" })).machines.m.context.n).toEqual({
    text: text.replace(secret, "•••"),
    byId,
  });
  expect((await ask("state", { run: "long", path: ["n", "byId", "k4999"] })).machines.m.context).toBe(4999);

  const seqs = [];
  for (let from = -1; from !== undefined; ) {
    const page = await askWhole("trace", { run: "long", from, limit: 200 });
    expect(JSON.stringify(page)).not.toContain("0123456789");
    seqs.push(...page.rows.map(({ seq }) => seq));
    from = page.nextFrom;
  }
  expect(seqs).toEqual([...Array(450).keys()]);

  for (const [name, field] of [
    ["runs", "id"],
    ["check", "run"],
  ]) {
    const ids = [];
    for (let offset = 0; offset !== undefined; ) {
      const page = await ask(name, { offset });
      ids.push(...page.runs.map((run) => run[field]));
      offset = page.nextOffset;
    }
    expect([ids.length, new Set(ids).size]).toEqual([71, 71]);
  }
});

test("a transcript is whole and masked, and what it names as a secret is masked in the run's other answers", async () => {
  const night = copyProject("night-shift");
  const { db } = smithersWriter(night);
  const prompt = `${"Think. ".repeat(20_000)}Log in with password=Zq-12345.x now.`;
  db.prepare(
    "update _smithers_attempts set meta_json = json_set(meta_json, '$.prompt', ?) where run_id = 'exhausted'",
  ).run(prompt);
  db.exec(`update _smithers_attempts set error_json = json_set(error_json, '$.message', 'Zq-12345.x was refused')
    where run_id = 'exhausted' and error_json is not null`);
  db.close();
  const { ask, askWhole } = await startAgent(night);
  const { tasks } = await askWhole("tasks", { run: "exhausted", task: "plan" });
  expect(tasks[0].attempts[0].prompt).toBe(prompt.replace("Zq-12345.x", "•••"));
  for (const name of ["why", "tasks"]) {
    expect(JSON.stringify(await ask(name, { run: "exhausted" }))).toMatch(/^(?!.*Zq).*••• was refused/);
  }
});

test("check tells an edit from a git ref and from saved runs, shows no piece of a secret, and writes nothing", async () => {
  const project = scratchProject({ "note.ts": counter('event.note + " one"') });
  const password = Array.from({ length: 80 }, (_, n) => `Zq${n}`).join("");
  withStore(project, (store) =>
    store.createRun({ id: "note", workflow: "note.ts" }).signal("GO", { password, note: password }),
  );
  await saveRuns(project, ["note"]);
  committed(project);
  const { ask, refusal } = await startAgent(project);
  expect((await ask("check", { against: "HEAD" })).counts).toMatchObject({ matches: 1, differs: 0 });
  expect((await ask("check", { files: ["tests"] })).counts).toMatchObject({ matches: 1, differs: 0 });
  editFile(project, "note.ts", "one", "two");
  const before = fingerprints(project);
  const against = await ask("check", { against: "HEAD" });
  const saved = await ask("check", { files: ["tests"] });
  for (const answer of [against, saved]) {
    expect(answer.runs).toMatchObject([
      { verdict: "differs", seq: 0, message: expect.stringMatching(/••• one.*••• two/) },
    ]);
    expect(JSON.stringify(answer)).not.toContain("Zq");
  }
  expect(against.runs[0].after.m.context).toEqual({ n: "••• two" });
  expect((await refusal("check", { against: "nope" })).message).toContain("nope");
  expect((await refusal("check", { files: [".."] })).code).toBe("OUTSIDE_PROJECT");
  expect(fingerprints(project)).toEqual(before);
});

test("check tells which prompts change and what can't be resumed, and masks a prompt before it quotes a piece", async () => {
  const demo = copyProject("release-desk");
  const password = Array.from({ length: 80 }, (_, n) => `Zq${n}`).join("");
  const writer = smithersWriter(demo);
  writer.signal("launch", 11, "NOTE", { password });
  writer.db.close();
  editFile(demo, ".smithers/workflows/release.tsx", "Write the release notes.", `Write ${password} the release notes.`);
  const { ask } = await startAgent(demo);
  const { runs } = await ask("check", { run: "launch" });
  expect(runs[0].prompts).toContain("draft-r0");
  expect(runs[0].promptChanges[0].after).toMatch(/^Write ••• the release/);
  expect((await ask("check", { run: "rewound-not-resumed" })).counts).toMatchObject({
    otherPrompts: 1,
    notResumable: 1,
  });
});
