import type { Queries } from "../../../shared/queries/catalogue.ts";
import { readOnlyToken } from "../../../shared/queries/server-api.ts";
import { Supervisor } from "../../../shared/queries/worker/supervisor.ts";
import { token } from "../token.ts";

const supervisors: Supervisor[] = [];

export function startWorker(): Queries {
  const supervisor = new Supervisor((onResponse, onCrash) => {
    const worker = new Worker("/fold-worker.js", { name: readOnlyToken(token) });
    worker.onmessage = ({ data }) => onResponse(data);
    worker.onerror = ({ message }) => onCrash(message ?? "it could not be loaded");
    return { post: (request) => worker.postMessage(request), terminate: () => worker.terminate() };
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
