import type { Worker } from "node:worker_threads";
import { startThread } from "./start-thread.ts";

const spares = new Set<Worker>();

/** Keeps a thread that was started ahead of need. One that fails before it is taken is dropped. */
export function keepSpareThread(thread: Worker): void {
  thread.on("error", () => spares.delete(thread));
  spares.add(thread);
}

export function takeThread(): Worker {
  const [thread = startThread()] = spares;
  spares.delete(thread);
  return thread;
}
