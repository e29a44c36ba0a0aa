import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { build } from "esbuild";
import { ROOT } from "./stage.mjs";

/** Asks the built package what the page would: `ask(folder, (queries) => …)`. Each question gets a worker of its own. */
export async function foldbackIn(stage) {
  const contents = `
    export { findProject } from "./server/project/find.ts";
    export { startWorker } from "./server/project/start-worker.ts";`;
  const outfile = join(stage, "node_modules/foldback/worker.mjs");
  await build({
    stdin: { contents, resolveDir: ROOT },
    outfile,
    bundle: true,
    format: "esm",
    platform: "node",
    packages: "external",
  });
  const { findProject, startWorker } = await import(pathToFileURL(outfile));
  return async (folder, work) => {
    process.chdir(folder);
    const worker = startWorker(findProject(undefined, {}));
    try {
      return await work(worker.queries);
    } finally {
      worker.stop();
      process.chdir(ROOT);
    }
  };
}

/** The first finding, from the command line in that folder. */
export function firstFinding(stage, folder, run) {
  const why = (...more) =>
    execFileSync(process.execPath, [join(stage, "node_modules/foldback/dist/cli.js"), "why", run, ...more], {
      cwd: folder,
      encoding: "utf8",
    });
  return JSON.parse(why("--json")).findings[0];
}

export function titled(suggestions, start) {
  const found = suggestions?.find(({ title }) => title.startsWith(start));
  assert.ok(found, `No suggestion starts with "${start}": ${JSON.stringify(suggestions)}`);
  return found;
}

export function lastFrameOf(project, run) {
  return project.query("select coalesce(max(frame_no), 0) as no from _smithers_frames where run_id = ?", run)[0].no;
}

/** Holds a prediction to what Smithers has recorded of the run after the frame `since`. */
export async function assertLedTo({ project, ask }, run, since, { states, run: end, tasks }) {
  const [{ status }] = project.query("select status from _smithers_runs where run_id = ?", run);
  const sql = "select frame_no, mounted_task_ids_json as ids from _smithers_frames where run_id = ? and frame_no > ?";
  const frames = project.query(`${sql} order by frame_no`, run, since);
  let frame = frames.at(-1);
  if (end === "goes-on") {
    frame = frames.find(({ ids }) => tasks.every((task) => JSON.parse(ids).includes(`${task}::0`)));
    assert.ok(frame, `${run} never mounted ${tasks}: ${JSON.stringify(frames)}`);
    const [node] = project.query("select state from _smithers_nodes where run_id = ? and node_id = ?", run, tasks[0]);
    assert.match(node.state, /^(finished|waiting-)/, `${run} did not get on with ${tasks[0]}`);
  } else {
    assert.equal(status, end === "fails" ? "failed" : "finished", `${run} was to end as "${end}"`);
  }
  const { json } = await ask(project.folder, (queries) => queries.state({ run, frame: frame?.frame_no }));
  const machines = Object.entries(json.machines);
  assert.deepEqual(Object.fromEntries(machines.map(([id, { value }]) => [id, value])), states);
  if (end === "strands" || end === "finishes") {
    assert.equal(
      machines.some(([, machine]) => machine.status === "active"),
      end === "strands",
    );
  }
}
