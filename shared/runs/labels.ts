import { FoldbackError } from "../values/error.ts";
import type { Run } from "./run.ts";

// A run is found by its id or its label, so a label must be neither of another run.

/** The label itself, or with the lowest number after it that names none of the runs. */
export function freeLabel(wanted: string, runs: Run[]): string {
  const taken = new Set(runs.flatMap(({ id, label }) => [id, label]));
  let label = wanted;
  for (let copy = 2; taken.has(label); copy++) label = `${wanted} ${copy}`;
  return label;
}

/** `renamed` is the id of the run that is to have the label, where it exists already. */
export function refuseTakenLabel(wanted: string, runs: Run[], renamed?: string): void {
  const other = runs.find(({ id, label }) => id !== renamed && (id === wanted || label === wanted));
  if (!other) return;
  const use = other.id === wanted ? "the id of another run" : `the name of the run ${other.id}`;
  throw new FoldbackError("LABEL_TAKEN", `"${wanted}" is already ${use}. Choose another name.`);
}
