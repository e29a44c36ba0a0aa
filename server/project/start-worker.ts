import { type Spawn, Supervisor } from "../../shared/queries/worker/supervisor.ts";
import type { ProjectConfig } from "./find.ts";
import { removeAfter } from "./scratch.ts";
import { takeThread } from "./threads.ts";

/** A thread that answers queries about the project. Stop it when done. */
export function startWorker(config: ProjectConfig, onProgress?: (text: string) => void): Supervisor {
  const spawn: Spawn = (onResponse, onCrash) => {
    const worker = takeThread();
    worker.postMessage(config);
    worker.on("message", (message) =>
      "scratch" in message ? removeAfter(worker, message.scratch) : onResponse(message),
    );
    worker.on("error", (error) => onCrash(error.message));
    worker.on("exit", () => onCrash("it exited"));
    return { post: (request) => worker.postMessage(request), terminate: () => void worker.terminate() };
  };
  return new Supervisor(spawn, onProgress);
}
