import type { StateValue } from "xstate";
import { leavesOf, statesOf } from "../../analysis/active-states.ts";
import { CALM_KINDS, type FindingKind } from "../../analysis/finding-kinds.ts";
import { why } from "../../analysis/why.ts";
import { stateName } from "../../chart/chart.ts";
import type { Replay } from "../replay.ts";
import type { Counts } from "../track.ts";
import { stateText } from "./row-lines.ts";

/** A run in a list. */
export interface Summary {
  run: string;
  /** The run's stamp when this was computed. */
  stamp: string;
  /** Each machine at its last state. */
  machines: {
    id: string;
    value: StateValue | null;
    status: string | null;
    state: string;
    active: string[];
    /** The active states that have no children. */
    leaves: string[];
    names: string[];
    counts: Counts;
  }[];
  attention: FindingKind | null;
}

export function summarise(replay: Replay): Summary {
  const { id: run, stamp } = replay.record.run;
  const machines = [...replay.tracks.values()].map((track) => {
    const position = (track.stop?.position ?? track.places.length) - 1;
    const { value = null, status = null, active = [] } = track.configurationAt(position) ?? {};
    const leaves = leavesOf(track, active).map(({ id }) => id);
    const names = statesOf(track, active.slice(1)).map(stateName);
    return {
      id: track.id,
      value,
      status,
      state: stateText(track, position),
      active,
      leaves,
      names,
      counts: track.counts(),
    };
  });
  return { run, stamp, machines, attention: why(replay).find(({ kind }) => !CALM_KINDS.includes(kind))?.kind ?? null };
}
