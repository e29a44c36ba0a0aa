import { once } from "node:events";
import { join } from "node:path";
import { Worker } from "node:worker_threads";
import { build } from "esbuild";
import { REPOSITORY } from "./projects.mjs";

// The inspector's own classes, in a thread of their own, as a replay replaces some globals.
const TIMING = `
  import { parentPort, workerData } from "node:worker_threads";
  import { findProject } from "./server/project/find.ts";
  import { Project } from "./server/project/project.ts";
  import { Reads } from "./shared/replay/reads.ts";
  import { Shelf } from "./shared/replay/shelf.ts";
  import { momentAt } from "./shared/replay/views/moment.ts";
  import { runView } from "./shared/replay/views/run-view.ts";
  const { folder, run, added, seqs } = workerData;
  const now = performance.now.bind(performance);
  const real = process;
  const project = new Project(findProject(folder, {}));
  const clock = performance;
  const shelf = new Shelf(new Reads(project, eval));
  await shelf.workflow((await project.record(run)).run.workflow);
  Object.assign(globalThis, { process: real, performance: clock });
  const open = await shelf.whole(run);
  const { replay } = open;
  const [track] = replay.tracks.values();
  runView(open);
  const timed = (work) => (given) => {
    const started = now();
    const { configuration, context } = work(given);
    return { ms: now() - started, value: configuration.value, context };
  };
  const seeks = seqs.map(timed((seq) => {
    momentAt(replay, track, seq + 1, { opened: {}, blames: false });
    return track.cursorAt(seq + 1);
  }));
  const appends = added.map(timed((row) => {
    replay.scope.log.append({ ...row, at: null, ...(row.nodeId ? { kind: "output", table: "score" } : { kind: "signal" }) });
    replay.settle();
    runView(open);
    return track.cursorAt(replay.rows.length);
  }));
  parentPort.postMessage({ seeks, appends });
`;

/** The time of each seek and each append inside the inspector's worker, with the state that it gave. */
export async function timeInspector(workerData, env) {
  const outfile = join(REPOSITORY, "node_modules/.cache/foldback-timing.mjs");
  const stdin = { contents: TIMING, resolveDir: REPOSITORY };
  await build({ stdin, outfile, bundle: true, format: "esm", platform: "node", packages: "external" });
  const worker = new Worker(outfile, { workerData, env });
  const [result] = await once(worker, "message");
  await worker.terminate();
  return result;
}
