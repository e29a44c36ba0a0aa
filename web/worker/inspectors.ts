import { type InspectorApi, Supervisor } from "../../shared/replay/supervisor.ts";
import type { Report } from "../../shared/replay/views/report.ts";
import { storedInspector } from "./stored-inspector.ts";

/** Present in an exported page, which has no server. */
export const report: Report | undefined =
  JSON.parse(document.getElementById("report")?.textContent ?? "null") ?? undefined;

const supervisors: Supervisor[] = [];

function startWorker(): InspectorApi {
  const supervisor = new Supervisor((onResponse, onCrash) => {
    const worker = new Worker("/fold-worker.js");
    worker.onmessage = ({ data }) => onResponse(data);
    worker.onerror = ({ message }) => onCrash(message ?? "it could not be loaded");
    return { post: (request) => worker.postMessage(request), terminate: () => worker.terminate() };
  });
  supervisors.push(supervisor);
  return supervisor.inspector;
}

/** For what the user is looking at. */
export const inspector: InspectorApi = report ? storedInspector(report) : startWorker();

let second: InspectorApi | undefined;

/** For going through many runs or files, so that scrubbing never waits for it. */
export function background(): InspectorApi {
  second ??= startWorker();
  return second;
}

export function reloadWorkers(): void {
  for (const supervisor of supervisors) supervisor.reload().catch(() => {});
}
