import type { Queries } from "../../../shared/queries/catalogue.ts";
import type { Report } from "../../../shared/queries/export/report.ts";
import { storedQueries } from "../../../shared/queries/export/stored-queries.ts";
import { Supervisor } from "../../../shared/queries/worker/supervisor.ts";

/** Present in an exported page, which has no server. */
export const report: Report | undefined =
  JSON.parse(document.getElementById("report")?.textContent ?? "null") ?? undefined;

const supervisors: Supervisor[] = [];

function startWorker(): Queries {
  const supervisor = new Supervisor((onResponse, onCrash) => {
    const worker = new Worker("/fold-worker.js");
    worker.onmessage = ({ data }) => onResponse(data);
    worker.onerror = ({ message }) => onCrash(message ?? "it could not be loaded");
    return { post: (request) => worker.postMessage(request), terminate: () => worker.terminate() };
  });
  supervisors.push(supervisor);
  return supervisor.queries;
}

/** For what the user is looking at. */
export const queries: Queries = report ? storedQueries(report) : startWorker();

let second: Queries | undefined;

/** For going through many runs or files, so that scrubbing never waits for it. */
export function background(): Queries {
  second ??= startWorker();
  return second;
}

export function reloadWorkers(): void {
  for (const supervisor of supervisors) supervisor.reload().catch(() => {});
}
