import type { Queries } from "../../../shared/queries/catalogue.ts";
import { readOnlyToken } from "../../../shared/queries/server-api.ts";
import { Supervisor } from "../../../shared/queries/worker/supervisor.ts";
import { token } from "../token.ts";
import { request } from "./request.ts";

const supervisors: Supervisor[] = [];

/** Summaries that don't reach the server's cache are only made again. */
function keep(summaries: string): void {
  request("/api/summaries", { method: "POST", body: summaries }).catch(() => {});
}

export function startWorker(): Queries {
  const supervisor = new Supervisor((onResponse, onCrash) => {
    const worker = new Worker("/fold-worker.js", { name: readOnlyToken(token) });
    worker.onmessage = ({ data }) => ("summaries" in data ? keep(data.summaries) : onResponse(data));
    worker.onerror = ({ message }) => onCrash(message ?? "it could not be loaded");
    return { post: (message) => worker.postMessage(message), terminate: () => worker.terminate() };
  });
  supervisors.push(supervisor);
  return supervisor.queries;
}

/** Answers what the user is looking at. */
export let queries: Queries;

/** Called once at start-up, before anything is drawn. */
export function answerWith(answers: Queries): void {
  queries = answers;
}

let second: Queries | undefined;

/** For going through many runs or files, so that scrubbing never waits for it. */
export function background(): Queries {
  second ??= startWorker();
  return second;
}

export function reloadWorkers(): void {
  for (const supervisor of supervisors) supervisor.reload().catch(() => {});
}
