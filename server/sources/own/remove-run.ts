import { deepEqual } from "../../../shared/values/equal.ts";
import type { OpenDatabase } from "../sqlite-file.ts";
import { StoredRun } from "./stored-run.ts";

/** The last seq up to which the run still has its parent's rows. A rewind of either may have lowered it. */
function forkPointOf(stored: StoredRun, parent: StoredRun | undefined, noted: number): number {
  if (!parent) return noted;
  const [rows, parentRows] = [stored, parent].map((each) => each.rows.read(0, noted + 1));
  const parting = rows.findIndex((row, index) => !deepEqual(row, parentRows[index]));
  return (parting < 0 ? rows : rows.slice(0, parting)).at(-1)?.seq ?? -1;
}

/** What a branch changed, told from its grandparent on. */
function joinedNotes(first: string | null, second: string | null): string | null {
  return first && second ? `${first}; then ${second[0].toLowerCase()}${second.slice(1)}` : second;
}

/** Removes the run, and puts its branches in its place: under its parent, or for a simulation, as simulations. */
export function removeRun(database: OpenDatabase, removed: StoredRun): void {
  const { parent, origin, note } = removed.run;
  const grandparent = parent ? StoredRun.find(database, parent.runId) : undefined;
  // Looking for branches reads every run, which a deletion of thousands of recordings is spared.
  const branches = parent || origin === "simulation" ? removed.branches() : [];
  for (const branch of branches) {
    if (origin === "simulation") branch.makeSimulation();
    if (!parent) continue;
    const own = branch.run.parent?.seq ?? null;
    const seq =
      own === null || parent.seq === null ? null : forkPointOf(branch, grandparent, Math.min(own, parent.seq));
    branch.setParent({ runId: parent.runId, seq }, joinedNotes(note, branch.run.note));
  }
  removed.remove();
}
