import { Worker } from "node:worker_threads";
import { type Spawn, Supervisor } from "../../shared/queries/worker/supervisor.ts";
import { distFile } from "../bundler/package-files.ts";
import type { ProjectConfig } from "./find.ts";

/** A thread that answers queries about the project. Stop it when done. */
export function startWorker(config: ProjectConfig, onProgress?: (text: string) => void): Supervisor {
  const spawn: Spawn = (onResponse, onCrash) => {
    const resourceLimits = { maxOldGenerationSizeMb: 4096, maxYoungGenerationSizeMb: 96 };
    const worker = new Worker(distFile("thread.js"), { workerData: config, resourceLimits });
    worker.on("message", onResponse);
    worker.on("error", (error) => onCrash(error.message));
    worker.on("exit", () => onCrash("it exited"));
    return { post: (request) => worker.postMessage(request), terminate: () => void worker.terminate() };
  };
  return new Supervisor(spawn, onProgress);
}
