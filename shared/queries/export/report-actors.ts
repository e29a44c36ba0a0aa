import type { MachineTimeline } from "../../replay/machine-timeline.ts";
import type { Replay } from "../../replay/replay.ts";
import type { StepVisits } from "../../replay/visits.ts";
import type { StateView } from "../views/moment.ts";

/** A machine actor of a recording, stored only at the positions where it changed. */
export interface ReportedActor {
  id: string;
  visits: StepVisits[];
  positions: number[];
  /** For each of those. */
  states: (StateView | null)[];
  /** For each of those, as a machine's `values` are, and without the payload. */
  values: unknown[];
}

/** Its start, its own rows, its end, and where a what-if could replay it no further. */
export function positionsOfChanges({ rows }: Replay, timeline: MachineTimeline): number[] {
  const positions: number[] = [];
  const end = timeline.stop?.position ?? rows.length + 1;
  for (let at = timeline.nextChangeAfter(-1); at < end; at = timeline.nextChangeAfter(at)) positions.push(at);
  return timeline.stop ? [...positions, end] : positions;
}
