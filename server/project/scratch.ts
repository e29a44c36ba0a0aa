// A thread can be stopped at any moment, and hears no signals. So it tells the main thread of each folder that it makes.
import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { constants, tmpdir } from "node:os";
import { join } from "node:path";
import { parentPort, type Worker } from "node:worker_threads";

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

const folders = new Set<string>();

/** A temporary folder that lasts no longer than this thread. */
export function makeScratch(): string {
  const scratch = realpathSync(mkdtempSync(join(tmpdir(), "foldback-")));
  parentPort?.postMessage({ scratch });
  return scratch;
}

export function removeScratch(folder: string): void {
  // At an interruption, something may still be writing to it.
  rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
}

function removeAllAtExit(): void {
  process.once("exit", () => folders.forEach(removeScratch));
  for (const signal of SIGNALS) {
    if (process.listenerCount(signal) === 0) process.once(signal, () => process.exit(128 + constants.signals[signal]));
  }
}

/** For the main thread: removes a worker's folder when the worker or the process ends. */
export function removeAfter(worker: Worker, folder: string): void {
  if (folders.size === 0) removeAllAtExit();
  folders.add(folder);
  worker.setMaxListeners(0).once("exit", () => removeScratch(folder));
}
