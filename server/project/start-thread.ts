import type { Worker } from "node:worker_threads";
import { distFile } from "../bundler/package-files.ts";

const RESOURCE_LIMITS = { maxOldGenerationSizeMb: 4096, maxYoungGenerationSizeMb: 96 };

/** A thread that waits for its first message, which is its project's config. */
export function startThread(): Worker {
  const threads = process.getBuiltinModule("node:worker_threads");
  return new threads.Worker(distFile("thread.cjs"), { resourceLimits: RESOURCE_LIMITS });
}
