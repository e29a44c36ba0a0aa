import { Worker } from "node:worker_threads";
import { Supervisor } from "../../shared/replay/supervisor.ts";
import { distFile } from "../package-files.ts";
import type { ProjectConfig } from "./find.ts";

/** An inspector in a thread of its own. Stop it when done. */
export function startInspector(config: ProjectConfig): Supervisor {
  return new Supervisor((onResponse, onCrash) => {
    const resourceLimits = { maxOldGenerationSizeMb: 4096, maxYoungGenerationSizeMb: 96 };
    const worker = new Worker(distFile("thread.js"), { workerData: config, resourceLimits });
    worker.on("message", onResponse);
    worker.on("error", (error) => onCrash(error.message));
    worker.on("exit", () => onCrash("it exited"));
    return { post: (request) => worker.postMessage(request), terminate: () => void worker.terminate() };
  });
}
