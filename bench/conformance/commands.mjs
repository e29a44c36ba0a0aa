// Pastes every kind of command that Foldback suggests into a shell, and compares what real Smithers then does with what
// Foldback said. It can be run by itself.
import assert from "node:assert/strict";
import { appendFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { installSmithers } from "../install.mjs";
import { BLOCKERS, block, driver } from "./blocked-runs.mjs";
import { Project } from "./project.mjs";
import { createStage } from "./stage.mjs";
import { assertLedTo, firstFinding, foldbackIn, lastFrameOf, titled } from "./suggestions.mjs";

/** What a person would put for each placeholder. */
const VALUES = { "<wish>": "Longer.", "<city>": "Bergen", "<nights>": "2", "<number>": "V-1" };

const HEARTBEAT_STALE_MS = 30_000;

const rewrite = { kind: "signal", signalName: "rewrite", correlationId: null, payload: { wish: "It's fine." } };
const insert = (after, row) => ({ edit: { op: "insert", after, row } });
const output = (table, nodeId, payload) => ({ kind: "output", table, nodeId, iteration: 0, payload });

class Paster {
  constructor(project, ask, passed) {
    Object.assign(this, { project, ask, passed });
  }

  /** Runs the line as it was printed. `subject` is the run that the prediction is about, unless the line forks. */
  async paste({ title, command, template, leadsTo }, subject, { folder, answer, thenResume } = {}) {
    const { project } = this;
    const line = command ?? template.replace(/<\w+>/g, (placeholder) => VALUES[placeholder]);
    const forks = () => project.query("select run_id from _smithers_branches order by created_at_ms");
    const forksBefore = forks().length;
    const rewoundTo = line.match(/smithers rewind \S+ (\d+)/)?.[1];
    const since = rewoundTo ? Number(rewoundTo) : lastFrameOf(project, subject);
    await project.shell(line, { folder, answer, fails: leadsTo.run === "fails" });
    const fork = forks()[forksBefore]?.run_id;
    if (thenResume) await project.shell(firstFinding(project.stage, project.folder, fork ?? subject).command);
    await assertLedTo(this, fork ?? subject, fork ? 0 : since, leadsTo);
    this.passed(`${subject}: ${title}`);
  }

  async follow(run, kind, title, { subject = run, folder = this.project.folder } = {}) {
    const finding = firstFinding(this.project.stage, folder, run);
    assert.equal(finding.kind, kind, finding.message);
    await this.paste(titled(finding.suggestions, title), subject, { folder });
  }

  /** Does what Foldback declined to suggest, to see that it does the harm that was foretold. */
  async defy(run, title, harm) {
    const { command, template, leadsTo } = titled(
      firstFinding(this.project.stage, this.project.folder, run).suggestions,
      title,
    );
    assert.deepEqual([command, template, leadsTo.run], [undefined, undefined, "strands"]);
    const since = lastFrameOf(this.project, run);
    await harm();
    await assertLedTo(this, run, since, leadsTo);
    this.passed(`${run}: ${title} is withheld, and does strand the run`);
  }

  async recipe(run, seq, change, title) {
    const { suggestions } = await this.ask(this.project.folder, (queries) => queries.recipes({ run, seq, change }));
    return titled(suggestions, title);
  }
}

async function checkRecipes(paster) {
  const { project } = paster;
  const follow = async (run, seq, change, title, options) =>
    paster.paste(await paster.recipe(run, seq, change, title), run, options);
  const approval = output("decision", "grant", { approved: true, note: "Go on.", decidedBy: null, decidedAt: null });
  await follow("missed", 0, undefined, "Fork", { thenResume: true });
  const [{ run_id: fork }] = project.query("select run_id from _smithers_branches");
  await follow(fork, -1, undefined, "Fork at frame 1 of missed", { thenResume: true });
  await follow("missed", 1, undefined, "Fork at frame 2, and send", { thenResume: true });
  await follow("missed", 0, insert(0, rewrite), "Fork");
  await follow("missed", 3, { edit: { op: "drop", seq: 3 } }, "Fork");
  await follow("reading", -1, { edit: { op: "input", input: { cites: true } } }, "Fork");
  await follow("denied", 0, insert(0, approval), "Fork");
  await follow("question", -1, insert(-1, output("hotel", "hotel", { city: "Oslo", nights: 1 })), "Fork");
  await follow("visa", -1, insert(-1, { ...rewrite, signalName: "visa-issued", payload: { number: "V-2" } }), "Fork");

  assert.equal((await paster.recipe("cites", 0, undefined, "Rewind")).command, undefined);
  await assert.rejects(project.run(["rewind", "cites", "2", "--yes"], [0]));
  paster.passed("cites: the rewind is withheld, and does fail");
  await follow("cites", -1, undefined, "Rewind", { answer: "y", thenResume: true });
}

async function checkRemedies(paster) {
  const { project } = paster;
  const inSubflow = (run) => ({ subject: `${run}:child:book:0` });
  await paster.follow("reading", "waiting", "Send rewrite");
  await paster.paste(await paster.recipe("reading", 0, insert(0, rewrite), "Rewind"), "reading", { answer: "y" });
  await paster.follow("reading", "waiting", "Send accept", { folder: join(project.folder, ".smithers/workflows") });
  await paster.follow("missed", "missed-event", "Send rewrite again");
  const [, dropped, again] = project.observe("missed").signals;
  assert.equal(again.payload_json, dropped.payload_json);
  await paster.follow("timed-out", "overdue", "Resume");
  await paster.follow("exhausted", "task-failed", "Retry");
  await paster.follow("swallowed", "task-failed", "Retry");
  await paster.follow("denied", "denied", "Ask again");
  await paster.follow("question", "waiting", "Answer");
  await paster.follow("visa", "waiting", "Send visa-issued");
  await paster.follow("nested-approval", "waiting", "Approve", inSubflow("nested-approval"));
  await paster.follow("nested-timer", "overdue", "Resume the parent", inSubflow("nested-timer"));
  await paster.follow("nested-failure", "task-failed", "Retry", inSubflow("nested-failure"));
  await paster.follow("nested-quota", "out-of-quota", "Resume the parent", inSubflow("nested-quota"));

  const resume = (workflow, run) =>
    project.run(["up", project.workflow(workflow), "--run-id", run, "--resume", "true"]);
  await paster.defy("deciding", "Deny", async () => {
    await project.run(["deny", "deciding", "--node", "grant"]);
    await resume("budget", "deciding");
  });
  await paster.defy("collecting", "Send sign", async () => {
    await driver(project, "collecting").signal("sign", { name: "A. N. Other" });
    await resume("petition", "collecting");
  });
  await driver(project, "refusing").up("budget", { onDeny: "fail" });
  await paster.follow("refusing", "waiting", "Deny");

  const [{ at }] = project.query("select heartbeat_at_ms as at from _smithers_runs where run_id = 'killed'");
  await setTimeout(Math.max(0, at + HEARTBEAT_STALE_MS - Date.now()));
  await paster.follow("killed", "orphaned", "Resume");
}

/** A run that has a process is given its decision, and no resume. */
async function checkLive(paster) {
  const { project } = paster;
  const run = driver(project, "live");
  await run.up("errand");
  await run.signal("start-packing", {});
  const resumed = run.resume();
  while (project.query("select 1 from _smithers_attempts where node_id = 'pack'").length === 0) await setTimeout(50);
  const [{ command, leadsTo }] = firstFinding(project.stage, project.folder, "live").suggestions;
  const since = lastFrameOf(project, "live");
  await project.shell(command).finally(() => writeFileSync(join(project.folder, "packed"), ""));
  await resumed;
  assert.equal(command, "smithers approve live --node leave");
  await assertLedTo(paster, "live", since, leadsTo);
  assert.equal(project.observe("live").status, "finished");
  paster.passed("live: Approve leave, with no resume");
}

async function checkEditAndMove(paster) {
  const { project } = paster;
  appendFileSync(join(project.folder, project.workflow("essay")), "// An edit.\n");
  await paster.follow("signalled", "not-resumed", "Resume");

  const moved = `${project.folder} moved`;
  renameSync(project.folder, moved);
  project.folder = moved;
  await paster.follow("approved", "not-resumed", "Resume, in a fork");
  await paster.follow("killed", "waiting", "Send rewrite, in a fork");
}

export async function checkCommands(stage, passed) {
  const project = new Project(stage, "blockers", BLOCKERS);
  const paster = new Paster(project, await foldbackIn(stage), passed);
  await block(project, [
    ...["reading", "killed", "signalled", "missed", "cites", "timed-out", "exhausted", "swallowed"],
    ...["deciding", "approved", "denied", "collecting", "question", "visa"],
    ...["nested-approval", "nested-timer", "nested-failure", "nested-quota"],
  ]);
  // From here on, the tasks that hung or failed succeed.
  writeFileSync(join(project.folder, "mended"), "");
  await checkLive(paster);
  await checkRecipes(paster);
  await checkRemedies(paster);
  await checkEditAndMove(paster);
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const stage = createStage(installSmithers());
  console.error(`Working in ${stage}`);
  await checkCommands(stage, (what) => console.log(`ok  ${what}`));
  rmSync(stage, { recursive: true });
}
