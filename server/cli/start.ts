#!/usr/bin/env node
// A worker thread takes as long to start as the command line does, so the two start side by side.
import { startSpareThread } from "../project/threads.ts";

const NEEDS_WORKER_AT_ONCE = /^(runs|tasks|state|trace|why|diff|lint|check|what-if|export)$/;

if (NEEDS_WORKER_AT_ONCE.test(process.argv[2])) startSpareThread();
await import("./main.ts");
