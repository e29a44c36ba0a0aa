import { useEffect, useMemo } from "react";
import type { MachineSummary, Summary } from "../../../shared/queries/views/summary.ts";
import type { Counts } from "../../../shared/replay/visits.ts";
import { hasEnded, isImagined, type Run } from "../../../shared/runs/run.ts";
import { LONGEST_UNASKED } from "../../../shared/runs/run-length.ts";
import { useProject } from "../../state/project.ts";
import { noteVisible, useSummaries } from "../../state/summaries.ts";

/** What one run made of a machine. In a recording, that is all its actors together, and `id` leads to one of them. */
type MachineUse = Pick<MachineSummary, "id" | "status" | "active" | "counts">;

/** How one machine was used over all the real runs of its workflow. */
export interface Coverage {
  counts: Counts;
  /** How many runs are in each state now. A run counts once, however many regions of the state it is in. */
  parked: Record<string, number>;
  runs: { run: Run; machine: MachineUse }[];
  /** How many runs have yet to be folded under today's code. */
  pending: number;
  /** How many runs will be folded only when they are opened. */
  tooLong: number;
}

export const isParked = ({ run, machine }: Coverage["runs"][number]): boolean =>
  machine.status === "active" && !hasEnded(run);

function addCounts(totals: Record<string, number>, more: Record<string, number>): void {
  for (const id of Object.keys(more)) totals[id] = (totals[id] ?? 0) + more[id];
}

function machineIn(
  run: Run,
  summary: Summary | undefined,
  file: string | undefined,
  id: string,
): MachineUse | undefined {
  if (!run.hasStates) return summary?.machines.find((each) => each.id === id);
  const found = summary?.coverage?.find((each) => each.id === id && (each.file ?? run.workflow) === file);
  return found && { ...found, id: found.actor, status: found.active.length > 0 ? "active" : null };
}

export function useCoverage(file: string | undefined, id: string | undefined): Coverage | undefined {
  const listed = useProject(({ listing }) => listing?.runs);
  const summaries = useSummaries(({ byRun }) => byRun);
  const current = useSummaries((state) => state.current);
  useEffect(() => noteVisible([]), []);
  return useMemo(() => {
    if (id === undefined) return undefined;
    const real = (listed ?? []).filter((run) => (run.workflow === file || run.hasStates) && !isImagined(run));
    const runs = real.flatMap((run) => {
      const machine = current.has(run.id) && machineIn(run, summaries.get(run.id), file, id);
      return machine ? [{ run, machine }] : [];
    });
    const counts: Counts = { states: Object.create(null), transitions: Object.create(null) };
    const parked: Coverage["parked"] = Object.create(null);
    for (const each of runs) {
      addCounts(counts.states, each.machine.counts.states);
      addCounts(counts.transitions, each.machine.counts.transitions);
      if (!isParked(each)) continue;
      for (const state of each.machine.active) parked[state] = (parked[state] ?? 0) + 1;
    }
    const unfolded = real.filter((run) => !current.has(run.id));
    const tooLong = unfolded.filter(({ rows }) => rows > LONGEST_UNASKED).length;
    return { counts, parked, runs, pending: unfolded.length - tooLong, tooLong };
  }, [listed, summaries, current, file, id]);
}
