import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { setTimeout } from "node:timers/promises";
import Database from "better-sqlite3";
import { ROOT } from "./stage.mjs";

const FAILED = 1;
const PARKED = 3;
const LONGEST_COMMAND_MS = 180_000;

/** A copy of one of the repository's projects, without its runs, that real Smithers drives. */
export class Project {
  /** All that Smithers has printed. */
  log = "";

  constructor(stage, name, source) {
    this.stage = stage;
    this.folder = join(stage, name);
    for (const part of [".smithers", "package.json", "tsconfig.json"]) {
      cpSync(join(ROOT, source, part), join(this.folder, part), { recursive: true });
    }
  }

  workflow(name) {
    return `.smithers/workflows/${name}.tsx`;
  }

  edit(workflow, from, to) {
    const file = join(this.folder, this.workflow(workflow));
    const text = readFileSync(file, "utf8");
    assert.ok(text.includes(from), `${file} no longer has ${from}`);
    writeFileSync(file, text.replace(from, to));
  }

  /** The command gets a process group of its own, so that `kill` also ends the engine that it starts. */
  start(args, program = "smithers", cwd = this.folder) {
    const bin = join(this.stage, "node_modules/.bin");
    const off = ["DAEMON", "REPORT", "SKILL_REFRESH", "UPDATE_CHECK"].map((name) => [`SMITHERS_NO_${name}`, "1"]);
    const env = { ...Object.fromEntries(off), SMITHERS_POST_FAILURE: "0", HOME: this.stage };
    env.PATH = bin + delimiter + process.env.PATH;
    const child = spawn(program, args, { cwd, env, detached: true, stdio: "pipe" });
    if (program !== "script") child.stdin.end();
    for (const stream of [child.stdout, child.stderr]) stream.on("data", (text) => (this.log += text));
    const kill = () => process.kill(-child.pid, "SIGKILL");
    const timer = globalThis.setTimeout(kill, LONGEST_COMMAND_MS);
    const ended = once(child, "close").finally(() => clearTimeout(timer));
    return { child, kill, ended };
  }

  async run(args, accepted = [0, PARKED]) {
    const from = this.log.length;
    const [code] = await this.start(args).ended;
    assert.ok(accepted.includes(code), `smithers ${args.join(" ")} exited with ${code}:\n${this.log.slice(from)}`);
  }

  /** Runs a line in a shell. With an `answer`, it gets a terminal, and that is typed at its question. */
  async shell(line, { folder, answer, fails = false } = {}) {
    const from = this.log.length;
    const inTerminal =
      process.platform === "linux" ? ["-qec", line, "/dev/null"] : ["-q", "/dev/null", "sh", "-c", line];
    const { child, ended } = answer ? this.start(inTerminal, "script", folder) : this.start(["-c", line], "sh", folder);
    if (answer) child.stdout.on("data", (text) => text.includes("[y/N]") && child.stdin.write(`${answer}\n`));
    const [code] = await ended;
    assert.ok((fails ? [FAILED] : [0, PARKED]).includes(code), `${line} exited with ${code}:\n${this.log.slice(from)}`);
  }

  /** Kills the command while that task is running. */
  async runAndKill(args, runId, nodeId) {
    const { child, kill, ended } = this.start(args);
    const running = "select 1 from _smithers_attempts where run_id = ? and node_id = ? and state = 'in-progress'";
    while (this.query(running, runId, nodeId).length === 0) {
      assert.equal(child.exitCode ?? child.signalCode, null, `${nodeId} was never seen running:\n${this.log}`);
      await setTimeout(10);
    }
    kill();
    await ended;
  }

  query(sql, ...parameters) {
    const database = new Database(join(this.folder, "smithers.db"), { readonly: true });
    try {
      return database.prepare(sql).all(...parameters);
    } finally {
      database.close();
    }
  }

  /** How a run stands. Times, and the order in which parallel tasks finished, are left out. */
  observe(runId) {
    const [run] = this.query("select status, error_json from _smithers_runs where run_id = ?", runId);
    const frames = "select mounted_task_ids_json as ids from _smithers_frames where run_id = ? order by frame_no";
    const mounted = JSON.parse(this.query(frames, runId).at(-1)?.ids ?? "[]").map((id) => id.replace("::0", ""));
    const written = "select output_table, node_id from _smithers_output_provenance where run_id = ? order by node_id";
    const rows = this.query(written, runId).flatMap(({ output_table, node_id }) =>
      this.query(`select * from "${output_table}" where run_id = ? and node_id = ?`, runId, node_id),
    );
    const error = JSON.parse(run.error_json);
    return {
      status: run.status,
      mounted: mounted.sort(),
      rows: rows.map(({ run_id, decided_at, ...cells }) => cells),
      signals: this.query("select seq, signal_name, payload_json from _smithers_signals where run_id = ?", runId),
      error: error && { code: error.code, machineId: error.details?.machineId, stateId: error.details?.stateId },
    };
  }
}
