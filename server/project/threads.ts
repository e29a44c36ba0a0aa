import { Worker } from "node:worker_threads";
import { distFile } from "../bundler/package-files.ts";

const RESOURCE_LIMITS = { maxOldGenerationSizeMb: 4096, maxYoungGenerationSizeMb: 96 };

const spares = new Set<Worker>();

function startThread(): Worker {
  return new Worker(distFile("thread.cjs"), { resourceLimits: RESOURCE_LIMITS });
}

/** Starts a thread ahead of need. One that fails before it is taken is dropped. */
export function startSpareThread(): void {
  const thread = startThread();
  thread.on("error", () => spares.delete(thread));
  spares.add(thread);
}

/** A thread that waits for its first message, which is its project's config. */
export function takeThread(): Worker {
  const [thread = startThread()] = spares;
  spares.delete(thread);
  return thread;
}
