import { useEffect } from "react";
import type { Comparison } from "../../../shared/analysis/compare/compare.ts";
import { type Both, SIDES, sharedMachine } from "../../../shared/analysis/compare/sides.ts";
import type { RunView } from "../../../shared/queries/views/run-view.ts";
import { useCommands } from "../../state/commands.ts";
import { jump, shift } from "../../state/route.ts";
import type { CompareRoute, Playheads } from "./use-playheads.ts";

/** Fills in what the address leaves open: the first difference, and a machine that both runs have. `d` returns there. */
export function useFirstDifference(
  { at, atB, machine }: CompareRoute,
  views: Both<RunView>,
  comparison: Comparison | undefined,
  playheads: Playheads,
): void {
  const first = comparison?.firstDifference;
  const [inA, inB] = SIDES.map((side) => views[side].machines.map(({ id }) => id));
  /** The machine for the address to name. Without one, each run shows its own first. */
  const naming = (id: string | undefined): string | undefined =>
    machine ?? (id === inA[0] && id === inB[0] ? undefined : id);
  const shared = naming(sharedMachine(inA, inB));

  function goToFirst(move: typeof shift): void {
    if (first) playheads.toLine(first.line, (seqs) => move({ ...seqs, machine: naming(first.machine) ?? shared }));
  }

  useEffect(() => {
    if (first && at === undefined && atB === undefined) goToFirst(shift);
    else if (comparison && shared !== machine) shift({ machine: shared });
  });
  useCommands(() => (first ? [{ title: "Go to the first difference", keys: ["d"], run: () => goToFirst(jump) }] : []));
}
