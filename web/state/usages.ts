import { create } from "zustand";
import type { Run } from "../../shared/runs/run.ts";
import type { Usage } from "../../shared/runs/task.ts";
import { background } from "./worker/queries.ts";

/** The time and tokens of the runs that the list has shown, by run id. */
export const useUsages = create<{ byRun: Map<string, Usage | undefined> }>(() => ({ byRun: new Map() }));

/** The stamp that each run had when it was last asked about. */
const asked = new Map<string, string>();

export function needsUsage({ id, stamp, hasFrames }: Run): boolean {
  return hasFrames && asked.get(id) !== stamp;
}

export async function readUsages(runs: Run[]): Promise<void> {
  for (const { id, stamp } of runs) asked.set(id, stamp);
  const found = new Map(await background().usage({ runs: runs.map(({ id }) => id) }));
  const fresh = runs.map(({ id }) => [id, found.get(id)] as const);
  useUsages.setState(({ byRun }) => ({ byRun: new Map([...byRun, ...fresh]) }));
}
