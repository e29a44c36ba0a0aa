// The worker thread that replays workflows for the command line. The engine and the user's code run in a context of
// their own.
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { Script } from "node:vm";
import { type MessagePort, parentPort, workerData } from "node:worker_threads";
import type * as Engine from "../../shared/queries/worker/serve.ts";
import { readCached, writeCached } from "../bundler/disk-cache.ts";
import { distFile } from "../bundler/package-files.ts";
import { Project } from "./project.ts";
import { ProjectReads } from "./project-reads.ts";
import { createSandboxContext } from "./sandbox-context.ts";

const port = parentPort as MessagePort;
const context = createSandboxContext();
/** Scripts whose compiled code is not in the cache yet. */
const uncached = new Map<string, Script>();
let scriptsRun = 0;

/** Compiling takes most of a short command's time, so V8's work is kept beside the bundles. */
function runScript(source: string): unknown {
  const key = `${process.versions.v8} ${createHash("sha1").update(source).digest("hex")}`;
  const cachedData = readCached(key);
  const script = new Script(source, { cachedData });
  if (!cachedData || script.cachedDataRejected) uncached.set(key, script);
  scriptsRun++;
  return script.runInContext(context);
}

function respond(response: Engine.WorkerResponse): void {
  // Once the engine has run a bundle, the functions that a replay needs have been compiled too.
  if (scriptsRun > 1) {
    for (const [key, script] of uncached) writeCached(key, script.createCachedData());
    uncached.clear();
  }
  port.postMessage(response);
}

const engine = runScript(`${readFileSync(distFile("engine.js"), "utf8")};engine`) as typeof Engine;

// A promise that the workflow's code leaves rejected is no reason to stop.
process.on("unhandledRejection", () => {});
port.on("message", engine.serve(new ProjectReads(new Project(workerData)), runScript, respond));
