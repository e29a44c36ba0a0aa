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
  import { ProjectReads } from "./server/project/project-reads.ts";
  import { UserCodeMonitor } from "./shared/fold/user-code-monitor.ts";
  import { QueryContext } from "./shared/queries/context.ts";
  import { readerOver } from "./shared/queries/worker/reads.ts";
  import { STAND_INS } from "./shared/runtimes/registry.ts";
  import { Sandbox } from "./shared/sandbox/sandbox.ts";
  import { momentAt } from "./shared/queries/views/moment.ts";
  import { runView } from "./shared/queries/views/run-view.ts";
  const { folder, run, added, seqs } = workerData;
  const now = performance.now.bind(performance);
  const real = process;
  const project = new Project(findProject(folder, {}));
  const clock = performance;
  const reader = readerOver(new ProjectReads(project));
  const monitor = new UserCodeMonitor({ sandboxed: true });
  const { importFile } = new Sandbox({ reader, monitor, standIns: STAND_INS }, eval);
  const { files, runs } = new QueryContext({ reader, importFile, monitor });
  await files.load((await reader.record(run)).run.workflow);
  Object.assign(globalThis, { process: real, performance: clock });
  const open = await runs.getWhole(run);
  const { replay } = open;
  const [timeline] = replay.timelines.values();
  runView(open);
  const timed = (work) => (given) => {
    const started = now();
    const { configuration, context } = work(given);
    return { ms: now() - started, value: configuration.value, context };
  };
  const seeks = seqs.map(timed((seq) => {
    momentAt(replay, timeline, seq + 1, { opened: {}, blames: false });
    return timeline.cursorAt(seq + 1);
  }));
  const appends = added.map(timed((row) => {
    replay.scope.log.append({ ...row, at: null, ...(row.nodeId ? { kind: "output", table: "score" } : { kind: "signal" }) });
    replay.settle();
    runView(open);
    return timeline.cursorAt(replay.rows.length);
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
