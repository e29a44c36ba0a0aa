#!/usr/bin/env node
// A worker thread takes as long to start as the command line does, so the two start side by side.
// This is built as a file of its own, with no import to wait for before the thread starts.
import { startThread } from "../project/start-thread.ts";

const NEEDS_WORKER_AT_ONCE = /^(runs|tasks|state|trace|why|diff|lint|check|what-if|export)$/;

let spare = NEEDS_WORKER_AT_ONCE.test(process.argv[2]) ? startThread() : undefined;
spare?.on("error", () => {
  spare = undefined;
});
const { main } = await import("./main.ts");
await main(spare);
