import { copyFileSync, cpSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import Database from "better-sqlite3";
import { openStore } from "../../dist/store.js";
import { rowsOf } from "./rows.mjs";

export const REPOSITORY = fileURLToPath(new URL("../..", import.meta.url));
const DEMO = join(REPOSITORY, "examples/release-desk");
const EPOCH = 1_790_000_000_000;

const ONE_TASK = '{drafting && <Task id="next" output={outputs.score} />}';

export const workflowOf = (width, tasks = ONE_TASK) => `/** @jsxImportSource smithers-orchestrator */
import { createSmithers, Loop, Parallel } from "smithers-orchestrator";
import * as sources from "smithers-orchestrator/xstate";
import * as xstate from "xstate";
import { z } from "zod";
import { pipeline, sourcesOf } from "../machine.mjs";

const { Workflow, Task, smithers, outputs } = createSmithers({ score: z.object({ score: z.number(), notes: z.string() }) });
const machine = pipeline(xstate, ${width});

function Pipeline() {
  const state = sources.useSmithersMachine(machine, { id: "pipeline", events: sourcesOf(sources, z) });
  const drafting = state.matches({ work: { open: "drafting" } });
  return <Workflow name="pipeline">${tasks}</Workflow>;
}
export default smithers(() => <Pipeline />);
`;

export function copyDemo(folder) {
  cpSync(DEMO, folder, { recursive: true });
  return folder;
}

/** Writes rows as Smithers does. */
export function writerOf(db) {
  const signal = db.prepare("insert into _smithers_signals values (?, ?, ?, null, ?, ?, null)");
  const provenance = db.prepare("insert into _smithers_output_provenance values (?, 'score', ?, ?, ?)");
  const output = db.prepare("insert into score values (?, ?, ?, ?, ?)");
  return db.transaction((id, rows) => {
    for (const { seq, signalName, nodeId, iteration, payload, receivedAtMs } of rows) {
      if (signalName) {
        signal.run(id, seq, signalName, JSON.stringify(payload), receivedAtMs);
      } else {
        provenance.run(id, nodeId, iteration, seq);
        output.run(id, nodeId, iteration, payload.score, payload.notes);
      }
    }
  });
}

/** A Smithers project with the demo's tables and the given runs, each `{ id, rows, seed?, bytes?, wide? }`. */
export function generateProject(folder, runs) {
  mkdirSync(join(folder, ".smithers/workflows"), { recursive: true });
  copyFileSync(new URL("machine.mjs", import.meta.url), join(folder, ".smithers/machine.mjs"));
  writeFileSync(join(folder, ".smithers/workflows/narrow.tsx"), workflowOf(0));
  writeFileSync(join(folder, ".smithers/workflows/wide.tsx"), workflowOf(500));
  const demo = new Database(join(copyDemo(`${folder}-tables`), "smithers.db"));
  const db = new Database(join(folder, "smithers.db"));
  db.pragma("journal_mode = wal");
  const tables = "select sql from sqlite_master where sql is not null and name not like 'sqlite_%' order by rowid";
  for (const sql of demo.prepare(tables).pluck().all()) db.exec(sql);
  demo.close();
  db.exec(`create table score (run_id text not null, node_id text not null, iteration integer not null, score real,
    notes text, primary key (run_id, node_id, iteration))`);
  const addRun = db.prepare(`insert into _smithers_runs (run_id, workflow_name, workflow_path, status, created_at_ms,
    started_at_ms, config_json) values (?, 'pipeline', ?, 'waiting-event', ?, ?, ?)`);
  const addInput = db.prepare("insert into input (run_id) values (?)");
  const write = writerOf(db);
  db.transaction(() => {
    for (const [index, { id, rows, seed = index, bytes, wide }] of runs.entries()) {
      const workflow = join(folder, `.smithers/workflows/${wide ? "wide" : "narrow"}.tsx`);
      addRun.run(id, workflow, EPOCH - index, EPOCH - index, JSON.stringify({ rootDir: folder }));
      addInput.run(id);
      write(id, rowsOf(seed, rows, bytes));
    }
  })();
  db.close();
  return folder;
}

/** A chain of groups of ten states, as an XState JSON file. */
export function largeMachine(states) {
  const groups = Array.from({ length: states / 10 }, (_, group) => {
    const steps = Array.from({ length: 9 }, (_, step) => [`step${step}`, { on: { NEXT: `step${(step + 1) % 9}` } }]);
    const on = { SKIP: `group${(group + 1) % (states / 10)}` };
    return [`group${group}`, { initial: "step0", on, states: Object.fromEntries(steps) }];
  });
  return JSON.stringify({ id: "large", initial: "group0", states: Object.fromEntries(groups) });
}

/** The demo, with each of its runs that has no parent copied until there are `count`: attempts, events and all. */
export function multiplyDemo(folder, count) {
  const db = new Database(join(copyDemo(folder), "smithers.db"));
  const ids = db.prepare("select run_id from _smithers_runs where parent_run_id is null").pluck().all();
  db.exec("pragma foreign_keys = off; create temp table copies (original text, id text)");
  const addCopy = db.prepare("insert into copies values (?, ?)");
  const columnsOf = (table) => db.prepare("select name from pragma_table_info(?)").pluck().all(table);
  db.transaction(() => {
    for (let n = 0; n < count; n++) addCopy.run(ids[n % ids.length], `copy-${n}`);
    for (const table of db.prepare("select name from sqlite_master where type = 'table'").pluck().all()) {
      const columns = columnsOf(table);
      // Snapshots are most of a database, and a list reads none.
      if (!columns.includes("run_id") || table.includes("snapshot")) continue;
      const cells = columns.map((name) => (name === "run_id" ? "copies.id" : `t."${name}"`));
      db.exec(`insert or ignore into "${table}" select ${cells} from copies join "${table}" t on t.run_id = original`);
    }
  })();
  db.close();
  return folder;
}

/** A run of our own store, whose assigner pushes onto a list. */
export function generateChat(folder, rows) {
  mkdirSync(folder);
  const code = `import { assign, createMachine } from "xstate";
    const push = ({ context: { messages }, event }) => messages.push({ text: event.text }) && messages;
    export const chat = createMachine({ context: () => ({ messages: [] }), on: { SAY: { actions: assign({ messages: push }) } } });`;
  writeFileSync(join(folder, "chat.mjs"), code);
  const store = openStore(join(folder, ".foldback/foldback.db"));
  const run = store.createRun({ id: "chat", workflow: "chat.mjs" });
  store.transaction(() => {
    for (let row = 0; row < rows; row++) run.signal("SAY", { text: `text ${row}` });
  });
  store.close();
  return folder;
}
