import { create } from "zustand";
import type { EditedBase, ProjectListing, Pulse } from "../../shared/queries/server-api.ts";
import type { Run } from "../../shared/runs/run.ts";
import { type Problem, problemOf } from "../../shared/values/error.ts";
import { sleep } from "./latest.ts";
import { reloadWorkers } from "./worker/queries.ts";
import { requestText } from "./worker/request.ts";

interface ProjectState {
  name: string | undefined;
  listing: ProjectListing | undefined;
  byId: Map<string, Run>;
  /** Why the server can't be reached. */
  trouble: Problem | undefined;
  /** Rises when the project's code has changed, or the server was away. */
  generation: number;
  /** Set once a file has been saved. `stamp` changes with each save. */
  edit: { base: EditedBase; stamp: string } | undefined;
}

const PULSE_MS = 150;
const RETRY_MS = 500;

export const useProject = create<ProjectState>(() => ({
  name: undefined,
  listing: undefined,
  byId: new Map(),
  trouble: undefined,
  generation: 0,
  edit: undefined,
}));

interface RunWatcher {
  run: string;
  /** The run's stamp at the last pulse. */
  seen?: string | null;
  changed(): void;
}

const watchers = new Set<RunWatcher>();

/** Calls `changed` when the run's content has changed, and once at first, as it may have since it was read. */
export function watchRun(run: string, changed: () => void): () => void {
  const watcher = { run, changed };
  watchers.add(watcher);
  return () => watchers.delete(watcher);
}

export async function get<Result>(path: string): Promise<Result> {
  return JSON.parse(await requestText(`/api/${path}`));
}

async function readListing(): Promise<void> {
  const listing = await get<ProjectListing>("project");
  const byId = new Map(listing.runs.map((run) => [run.id, run]));
  useProject.setState({ name: listing.name, listing, byId });
}

/** Changes our own store. The list of runs is up to date by the time that it returns. */
export async function post<Result>(route: string, body: unknown): Promise<Result> {
  const init = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  const result = JSON.parse(await requestText(`/api/write/${route}`, init));
  await readListing();
  return result;
}

/** Asks the server what has changed, for as long as the page is open. No connection is held between the questions. */
export async function followProject(): Promise<never> {
  let code: string | undefined;
  for (;;) {
    try {
      if (!useProject.getState().listing) await readListing();
      const watching = [...watchers];
      const pulse = await get<Pulse>(`pulse?${new URLSearchParams(watching.map(({ run }) => ["run", run]))}`);
      const { trouble, listing } = useProject.getState();
      const codeChanged = code !== undefined && code !== pulse.code;
      if (trouble || codeChanged) {
        reloadWorkers();
        useProject.setState(({ generation }) => ({ generation: generation + 1, trouble: undefined }));
      }
      if (trouble || code !== pulse.code) {
        useProject.setState({ edit: pulse.editedBase ? { base: pulse.editedBase, stamp: pulse.code } : undefined });
      }
      code = pulse.code;
      for (const watcher of watching) {
        if (watcher.seen !== pulse.runs[watcher.run]) watcher.changed();
        watcher.seen = pulse.runs[watcher.run];
      }
      if (pulse.listing !== listing?.version) await readListing();
      await sleep(PULSE_MS);
    } catch (error) {
      const trouble = problemOf(error);
      if (useProject.getState().trouble?.code !== trouble.code) useProject.setState({ trouble });
      await sleep(RETRY_MS);
    }
  }
}
