import type { StateValue } from "xstate";
import { statesOf } from "../../analysis/active-states.ts";
import { why } from "../../analysis/why/why.ts";
import { stateName } from "../../machine/chart.ts";
import type { MachineCoverage } from "../../replay/actor-system.ts";
import { type FindingKind, needsAttention } from "../../replay/finding.ts";
import type { MachineTimeline } from "../../replay/machine-timeline.ts";
import type { Replay } from "../../replay/replay.ts";
import type { RunAccess } from "../../replay/runtime.ts";
import type { Counts } from "../../replay/visits.ts";
import { hasEnded } from "../../runs/run.ts";
import type { Usage } from "../../runs/task.ts";
import { stateText } from "./row-lines.ts";

/** A machine at its last state. */
export interface MachineSummary {
  id: string;
  value: StateValue | null;
  status: string | null;
  state: string;
  active: string[];
  /** The names of the active states, without the root. */
  names: string[];
  counts: Counts;
  /** Why that state may not be what happened. */
  uncertain?: string[];
}

/** A run in a list. */
export interface Summary {
  run: string;
  /** The run's stamp when this was computed. */
  stamp: string;
  /** Of a recording, only the root. */
  machines: MachineSummary[];
  /** Of a recording, for each machine that any of its actors ran. */
  coverage?: MachineCoverage[];
  /** As it was when this was made. Absent for a run that has made no attempt, and for one that is open. */
  usage?: Usage;
  attention: FindingKind | null;
  /** Nothing is wrong, and it waits for a decision or an answer. */
  waitsForPerson: boolean;
  /** What is wrong, or else what it waits for, in a few words. */
  caption: string | null;
}

function summariseMachine(timeline: MachineTimeline): MachineSummary {
  const position = timeline.lastPosition;
  const { value = null, status = null, active = [] } = timeline.lastCursor()?.configuration ?? {};
  return {
    id: timeline.id,
    value,
    status,
    state: stateText(timeline, position),
    active,
    names: statesOf(timeline, active.slice(1)).map(stateName),
    counts: timeline.counts(),
  };
}

export async function summarise(replay: Replay, access: RunAccess): Promise<Summary> {
  const { run } = replay.record;
  const machines = [...replay.timelines.values()].slice(0, replay.system && 1).map(summariseMachine);
  // Someone chose to stop a cancelled run, whatever else is true of it.
  const findings = hasEnded(run) && run.status === "cancelled" ? [] : await why(replay, access, false);
  const pressing = findings.find(needsAttention);
  const waiting = findings.find(({ kind }) => kind === "waiting");
  return {
    run: run.id,
    stamp: run.stamp,
    machines,
    coverage: replay.system?.coverage(),
    attention: pressing?.kind ?? null,
    waitsForPerson: !pressing && waiting?.waitsForPerson === true,
    caption: (pressing ? (pressing.caption ?? pressing.kind.replaceAll("-", " ")) : waiting?.caption) ?? null,
  };
}
