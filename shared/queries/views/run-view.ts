import type { StateValue } from "xstate";
import type { Chart } from "../../machine/chart.ts";
import type { SystemView } from "../../replay/actor-system.ts";
import type { MachineTimeline, PositionRange } from "../../replay/machine-timeline.ts";
import type { OpenRun, Revision } from "../../replay/open-run.ts";
import type { Replay } from "../../replay/replay.ts";
import type { RunError } from "../../replay/run-error.ts";
import type { StepVisits } from "../../replay/visits.ts";
import { rowGroup } from "../../runs/row.ts";
import type { Run } from "../../runs/run.ts";
import type { Surroundings } from "../../sandbox/bundle-host.ts";
import { Column } from "../../values/column.ts";
import { remembered } from "../../values/groups.ts";
import type { Sentence } from "../../values/sentence.ts";

/** One machine over a whole run: enough to draw the timeline, and to preview any row without running the user's code. */
export interface MachineView {
  id: string;
  chart: Chart;
  configurations: { value: StateValue; status: string; active: string[] }[];
  /** By position, an index into `configurations`; -1 where there is no state. */
  configurationNumbers: Int32Array;
  /** By row, an index into `FATES`. */
  fates: Uint8Array;
  /** Where a workflow mounts it. Empty for a machine that is there for the whole run. */
  mounts: PositionRange[];
  visits: StepVisits[];
  refused: boolean;
}

export interface RunView {
  run: Run;
  loaded: boolean;
  /** Changes whenever the run does. */
  version: number;
  seqs: Float64Array;
  /** Never falling. A row without a time has its predecessor's. */
  times: Float64Array;
  /** The seqs of the rows that a what-if made up. */
  hypothetical: number[];
  /** The tables and signals that the rows belong to. */
  groups: string[];
  /** With those that `groups` has no room for. */
  groupCount: number;
  /** What runs it, whether any command can move it, and how to give it a machine. */
  engine: { name: string; hasCommands: boolean; machineHint: Sentence };
  /** Of a recording only the root, as each takes a number for every row. Ask for any other by its address. */
  machines: MachineView[];
  system: SystemView | null;
  error: RunError | null;
  surroundings: Surroundings | null;
  revision: Revision | null;
}

interface RowColumns {
  seqs: Column<Float64Array>;
  times: Column<Float64Array>;
  hypothetical: number[];
  groups: Set<string>;
}

const columns = new WeakMap<Replay, RowColumns>();
/** A task's time is written just after its row, so the last few may have changed. */
const UNSETTLED_ROWS = 64;
const MOST_GROUPS = 500;

function columnsOf(replay: Replay): RowColumns {
  const known = remembered(columns, replay, () => ({
    seqs: new Column(Float64Array),
    times: new Column(Float64Array),
    hypothetical: [],
    groups: new Set<string>(),
  }));
  const { rows, record } = replay;
  const { seqs, times } = known;
  let lastName: unknown;
  for (let index = seqs.length; index < rows.length; index++) {
    const row = rows[index];
    seqs.push(row.seq);
    if (row.hypothetical) known.hypothetical.push(row.seq);
    const name = row.kind === "signal" ? row.signalName : row.table;
    if (name !== lastName) known.groups.add(rowGroup(row));
    lastName = name;
  }
  times.length = Math.max(0, times.length - UNSETTLED_ROWS);
  for (let index = times.length; index < rows.length; index++) {
    const before = index > 0 ? times.cells[index - 1] : (rows[0].at ?? record.run.createdAt);
    times.push(Math.max(before, rows[index].at ?? before));
  }
  return known;
}

export function machineView(timeline: MachineTimeline): MachineView {
  const { configurations, configurationNumbers, fates } = timeline.columns();
  return {
    id: timeline.id,
    chart: timeline.chart,
    configurations: configurations.map(({ value, status, active }) => ({ value, status, active })),
    configurationNumbers: configurationNumbers.slice(),
    fates: fates.slice(),
    mounts: timeline.mounts.map((range) => [...range]),
    visits: timeline.visits().map((visits) => ({ ...visits, positions: Int32Array.from(visits.positions) })),
    refused: timeline.refusal !== undefined,
  };
}

export function runView(open: Pick<OpenRun, "replay" | "loaded" | "revision" | "version">): RunView {
  const { replay, loaded, revision, version } = open;
  const { engineName, commands, machineHint } = replay.program;
  const { seqs, times, hypothetical, groups } = columnsOf(replay);
  return {
    run: replay.record.run,
    loaded,
    version,
    seqs: seqs.copy(),
    times: times.copy(),
    hypothetical,
    groups: [...groups].slice(0, MOST_GROUPS).sort(),
    groupCount: groups.size,
    engine: { name: engineName, hasCommands: commands !== undefined, machineHint },
    machines: [...replay.timelines.values()].slice(0, replay.system && 1).map(machineView),
    system: replay.system?.view() ?? null,
    error: replay.error() ?? null,
    surroundings: replay.file?.host.surroundings() ?? null,
    revision,
  };
}
