// Takes runs of e2e/projects/blockers to where each is held up, under real Smithers.
// Run by itself, it records that project's database afresh.
import { copyFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import Database from "better-sqlite3";
import { installSmithers } from "../install.mjs";
import { Project } from "./project.mjs";
import { createStage, ROOT } from "./stage.mjs";

export const BLOCKERS = "e2e/projects/blockers";
const PARKED_OR_OVER = [0, 1, 3];

const upArguments = (project, workflow, id, input) => [
  ...["up", project.workflow(workflow), "--run-id", id, "--input", JSON.stringify(input)],
];

/** The things that can be done to one run. */
export function driver(project, id) {
  let workflow;
  return {
    up(name, input = {}) {
      workflow = name;
      return project.run(upArguments(project, name, id, input), PARKED_OR_OVER);
    },
    upAndKill: (name, input, nodeId) => project.runAndKill(upArguments(project, name, id, input), id, nodeId),
    resume: () => project.run(["up", project.workflow(workflow), "--run-id", id, "--resume", "true"], PARKED_OR_OVER),
    signal: (name, payload) => project.run(["signal", id, name, "--data", JSON.stringify(payload)]),
    smithers: (verb, ...more) => project.run([verb, id, ...more]),
    answer: (nodeId, value) =>
      project.run(["human", "answer", `human:${id}:${nodeId}:0`, "--value", JSON.stringify(value)]),
  };
}

const trip =
  (holdUp, nested = false) =>
  (run) =>
    run.up("trip", { holdUp, nested });

async function denied(run, onDeny) {
  await run.up("budget", { onDeny });
  await run.smithers("deny", "--node", "grant", "--by", "treasurer", "--note", "Too dear.");
  await run.resume();
}

export const BLOCKED_RUNS = {
  reading: (run) => run.up("essay"),
  killed: (run) => run.upAndKill("essay", { trouble: "hangs" }, "write-0"),
  async signalled(run) {
    await run.up("essay");
    await run.signal("rewrite", { wish: "Shorter." });
  },
  async missed(run) {
    await run.up("essay");
    await run.signal("rewrite", { wish: "Shorter." });
    await run.signal("rewrite", { wish: 'And don\'t say "$HOME".' });
    await run.resume();
  },
  async cites(run) {
    await run.up("essay", { cites: true });
    await run.signal("rewrite", { wish: "Shorter." });
    await run.resume();
  },
  "timed-out": (run) => run.up("essay", { patienceMs: 1500 }),
  exhausted: (run) => run.up("essay", { trouble: "throws" }),
  swallowed: (run) => run.up("essay", { trouble: "throws", lenient: true }),
  deciding: (run) => run.up("budget", { onDeny: "continue" }),
  async approved(run) {
    await run.up("budget", { onDeny: "fail" });
    await run.smithers("approve", "--node", "grant", "--by", "treasurer");
  },
  denied: (run) => denied(run, "fail"),
  "sent-back": (run) => denied(run, "continue"),
  collecting: (run) => run.up("petition"),
  async "signed-once"(run) {
    await run.up("petition");
    await run.signal("sign", { name: "A. N. Other" });
    await run.resume();
  },
  selection: trip("selection"),
  question: trip("question"),
  async answered(run) {
    await run.up("trip", { holdUp: "question" });
    await run.answer("hotel", { city: "Bergen", nights: 2 });
  },
  visa: trip("signal"),
  "nested-approval": trip("approval", true),
  "nested-timer": trip("timer", true),
  "nested-failure": trip("failure", true),
  "nested-quota": trip("quota", true),
};

export async function block(project, ids) {
  for (const id of ids) await BLOCKED_RUNS[id](driver(project, id));
  // The longest of the deadlines that are meant to pass.
  await setTimeout(2000);
}

/** The folders of the machine that made the recording are no part of it. */
function saveRecording(project, smithers) {
  const database = new Database(join(project.folder, "smithers.db"));
  const tables = database.prepare("select name from sqlite_master where type = 'table' and name like '_smithers%'");
  for (const table of tables.pluck().all()) {
    const columns = database.prepare("select name from pragma_table_info(?) where type = 'TEXT'").pluck().all(table);
    for (const column of columns) {
      const sql = `update ${table} set "${column}" = replace("${column}", @folder, '/home/dev') where instr("${column}", @folder)`;
      for (const folder of [project.stage, smithers]) database.prepare(sql).run({ folder });
    }
  }
  database.pragma("journal_mode = delete");
  database.exec("vacuum");
  database.pragma("journal_mode = wal");
  database.close();
  copyFileSync(join(project.folder, "smithers.db"), join(ROOT, BLOCKERS, "smithers.db"));
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const smithers = installSmithers();
  const project = new Project(createStage(smithers), "blockers", BLOCKERS);
  await block(project, Object.keys(BLOCKED_RUNS));
  saveRecording(project, smithers);
  rmSync(project.stage, { recursive: true });
}
