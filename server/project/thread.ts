// The worker thread that replays workflows for the command line. The engine and the user's code run in a context of
// their own, which has the language's globals, the few below, and no `process`, `require` or `fetch`.
import { readFileSync } from "node:fs";
import { constants, createContext, runInContext } from "node:vm";
import { type MessagePort, parentPort, workerData } from "node:worker_threads";
import type * as Engine from "../../shared/replay/serve.ts";
import { distFile } from "../package-files.ts";
import { Project } from "./project.ts";

const port = parentPort as MessagePort;
const context = Object.assign(createContext(constants.DONT_CONTEXTIFY), {
  ...{ URL, URLSearchParams, TextEncoder, TextDecoder, AbortController, AbortSignal },
  ...{ atob, btoa, setTimeout, clearTimeout, queueMicrotask },
});
const engine: typeof Engine = runInContext(`${readFileSync(distFile("engine.js"), "utf8")};engine`, context);

// A promise that the workflow's code leaves rejected is no reason to stop.
process.on("unhandledRejection", () => {});
port.on(
  "message",
  engine.serve(new Project(workerData), (response) => port.postMessage(response)),
);
