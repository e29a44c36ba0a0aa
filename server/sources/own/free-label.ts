import type { Run } from "../../../shared/runs/run.ts";

/** The label itself, or with the lowest number after it that none of the runs has. */
export function freeLabel(wanted: string, runs: Run[]): string {
  const taken = new Set(runs.map(({ label }) => label));
  let label = wanted;
  for (let copy = 2; taken.has(label); copy++) label = `${wanted} ${copy}`;
  return label;
}
