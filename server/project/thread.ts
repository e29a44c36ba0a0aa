// The worker thread that replays workflows for the command line. The engine and the user's code run in a context of
// their own, and what reads the project runs outside it.

import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import type { Script } from "node:vm";
import { type MessagePort, parentPort } from "node:worker_threads";
import type * as Engine from "../../shared/queries/worker/serve.ts";
import { stampsOf } from "../bundler/file-stamps.ts";
import { distFile } from "../bundler/package-files.ts";
import { CompiledScripts } from "./compiled-scripts.ts";
import type { ProjectConfig } from "./find.ts";
import { createSandboxContext } from "./sandbox-context.ts";
import type * as ThreadReads from "./thread-reads.ts";

const port = parentPort as MessagePort;
const context = createSandboxContext();
const scripts = new CompiledScripts();
let hasRunBundle = false;
let lastQuery = "";

function runBundle(source: string, edition?: string): unknown {
  hasRunBundle = true;
  return scripts.compile(source, edition).runInContext(context);
}

function respond(response: Engine.WorkerResponse): void {
  // Only after a replay have the functions that it needs been compiled.
  if (hasRunBundle && "id" in response) scripts.saveAfter(lastQuery);
  port.postMessage(response);
}

function compileOwn(name: string): Script {
  const file = distFile(name);
  return scripts.compile(readFileSync(file, "utf8"), JSON.stringify(stampsOf([file])));
}

const { serve }: typeof Engine = compileOwn("engine.js").runInContext(context);
const loadReads = compileOwn("thread-reads.js").runInThisContext();
const { readsOf }: typeof ThreadReads = loadReads(createRequire(import.meta.url), import.meta.url);

// A promise that the workflow's code leaves rejected is no reason to stop.
process.on("unhandledRejection", () => {});
port.once("message", (config: ProjectConfig) => {
  const handle = serve(readsOf(config), runBundle, respond);
  port.on("message", (request: Engine.WorkerRequest) => {
    if ("name" in request) lastQuery = request.name;
    handle(request);
  });
});
