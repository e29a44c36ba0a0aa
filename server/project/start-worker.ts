import { type Spawn, Supervisor } from "../../shared/queries/worker/supervisor.ts";
import type { FileStamps } from "../bundler/file-stamps.ts";
import type { ProjectConfig } from "./find.ts";
import { removeAfter } from "./scratch.ts";
import { takeThread } from "./threads.ts";

/** A thread that answers queries about the project. Stop it when done. `onWatch` hears of the files that it reads. */
export function startWorker(
  config: ProjectConfig,
  onProgress?: (text: string) => void,
  onWatch?: (stamps: FileStamps) => void,
): Supervisor {
  const spawn: Spawn = (onResponse, onCrash) => {
    const worker = takeThread();
    worker.postMessage(config);
    worker.on("message", (message) => {
      if ("scratch" in message) removeAfter(worker, message.scratch);
      else if ("watched" in message) onWatch?.(message.watched);
      else onResponse(message);
    });
    worker.on("error", (error) => onCrash(error.message));
    worker.on("exit", () => onCrash("it exited"));
    return { post: (request) => worker.postMessage(request), terminate: () => void worker.terminate() };
  };
  return new Supervisor(spawn, onProgress);
}
