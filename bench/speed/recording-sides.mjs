// The ways to run an app. Each gives what the program printed, and throws unless all of the run was received.
import assert from "node:assert/strict";
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { createRequire } from "node:module";
import { join } from "node:path";
import { promisify } from "node:util";
import Database from "better-sqlite3";
import { CLI } from "./run-command.mjs";

const PROGRAM = "recording-program.mjs";
const OWN_CPU =
  "data:text/javascript,process.on('exit',()=>process.stderr.write('cpu '+JSON.stringify(process.cpuUsage())))";

async function node({ cwd, env }, ...args) {
  const { stdout, stderr } = await promisify(execFile)(process.execPath, args, { cwd, env, maxBuffer: 2 ** 26 });
  return { printed: JSON.parse(stdout), stderr };
}

const program = async (project, ...args) => (await node(project, PROGRAM, project.name, ...args)).printed;

/** Checks the project's one run against the live actors, and adds the size of its store. */
async function checked(project, result) {
  const db = new Database(join(project.cwd, ".foldback/foldback.db"), { readonly: true });
  const ids = db.prepare("select id from runs").pluck().all();
  const rows = db.prepare("select count(*) from rows").pluck().get();
  const stored = db.pragma("page_count", { simple: true }) * db.pragma("page_size", { simple: true });
  db.close();
  assert.deepEqual([ids.length, rows], [1, project.rows], `runs and rows of ${project.name}`);
  const { machines } = (await node(project, CLI, "state", ids[0], "--json")).printed;
  const states = Object.entries(machines).map(([address, { value, context }]) => [address, { value, context }]);
  assert.deepEqual(Object.fromEntries(states), result.states, project.name);
  return { ...result, stored };
}

const plain = (project) => program(project, "plain");

async function stately(project) {
  const { WebSocketServer } = createRequire(join(project.stately, "package.json"))("ws");
  const server = new WebSocketServer({ host: "127.0.0.1", port: 0 });
  try {
    await once(server, "listening");
    let snapshots = 0;
    const closed = once(server, "connection").then(([socket]) => {
      socket.on("message", (message) => {
        if (message.includes('"type":"@xstate.snapshot"')) snapshots++;
      });
      return once(socket, "close");
    });
    const result = await program(project, "stately", `ws://127.0.0.1:${server.address().port}`);
    await closed;
    // Each actor's start has a snapshot too.
    assert.equal(snapshots, project.rows + Object.keys(result.states).length, `snapshots of ${project.name}`);
    return result;
  } finally {
    server.close();
  }
}

async function record(project) {
  const command = [process.execPath, PROGRAM, project.name, "record"];
  const { printed, stderr } = await node(project, "--import", OWN_CPU, CLI, "record", "--", ...command);
  const { user, system } = JSON.parse(stderr.match(/cpu (\{.*\})/)[1]);
  return checked(project, { ...printed, collectorMs: (user + system) / 1000 });
}

async function recordTo(project) {
  const { cwd, env } = project;
  const stdio = ["ignore", "ignore", "pipe"];
  const inspector = spawn(process.execPath, [CLI, "--port", "0", "--no-open"], { cwd, env, stdio });
  try {
    for await (const text of inspector.stderr.iterator({ destroyOnReturn: false })) {
      const url = String(text).match(/recordTo\("(.+?)"\)/)?.[1];
      if (url) return await checked(project, await program(project, "recordTo", url));
    }
    throw new Error("The inspector printed no URL for recordTo.");
  } finally {
    inspector.kill();
  }
}

const recordActor = async (project) => checked(project, await program(project, "recordActor"));

export const SIDES = { plain, stately, record, recordTo, recordActor };
