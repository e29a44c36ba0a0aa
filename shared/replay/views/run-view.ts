import type { StateValue } from "xstate";
import type { Chart } from "../../chart/chart.ts";
import { sourceName } from "../../rows/row.ts";
import type { Run } from "../../rows/run.ts";
import { Column } from "../column.ts";
import type { OpenRun, Revision } from "../open-run.ts";
import type { Replay, RunError } from "../replay.ts";
import type { Counts, Track } from "../track.ts";
import type { Surroundings } from "../workflow.ts";

/** One machine over a whole run: enough to draw the timeline, and to preview any row without running the user's code. */
export interface MachineView {
  id: string;
  chart: Chart;
  configurations: { value: StateValue; status: string; active: string[] }[];
  /** By position, the place in `configurations`; -1 where there is no state. */
  places: Int32Array;
  /** By row, the place in `FATES`. */
  fates: Uint8Array;
  /** The positions at which it is mounted, where that is known and isn't all of them. */
  mountedAt: number[] | null;
  counts: Counts;
  refused: boolean;
  /** The lanes and fates are as the last row sees them, and only the playhead's state is exact. */
  approximate: boolean;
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
  sources: string[];
  machines: MachineView[];
  error: RunError | null;
  surroundings: Surroundings | null;
  revision: Revision | null;
}

interface RowColumns {
  seqs: Column<Float64Array>;
  times: Column<Float64Array>;
  hypothetical: number[];
  sources: Set<string>;
}

const columns = new WeakMap<Replay, RowColumns>();
/** A task's time is written just after its row, so the last few may have changed. */
const UNSETTLED_ROWS = 64;

function columnsOf(replay: Replay): RowColumns {
  const known = columns.get(replay) ?? {
    seqs: new Column(Float64Array),
    times: new Column(Float64Array),
    hypothetical: [],
    sources: new Set(),
  };
  columns.set(replay, known);
  const { rows, record } = replay;
  const { seqs, times } = known;
  let last: unknown;
  for (let index = seqs.length; index < rows.length; index++) {
    const row = rows[index];
    seqs.push(row.seq);
    if (row.hypothetical) known.hypothetical.push(row.seq);
    const name = row.kind === "signal" ? row.signalName : row.table;
    if (name !== last) known.sources.add(sourceName(row));
    last = name;
  }
  times.length = Math.max(0, times.length - UNSETTLED_ROWS);
  for (let index = times.length; index < rows.length; index++) {
    const before = index > 0 ? times.cells[index - 1] : (rows[0].at ?? record.run.createdAt);
    times.push(Math.max(before, rows[index].at ?? before));
  }
  return known;
}

function machineView(replay: Replay, track: Track): MachineView {
  const partly = !replay.long && track.mountedAt.size > 0 && track.mountedAt.size < track.places.length;
  return {
    id: track.id,
    chart: track.chart,
    configurations: track.configurations.map(({ value, status, active }) => ({ value, status, active })),
    places: track.places.copy(),
    fates: track.fates.copy(),
    mountedAt: partly ? [...track.mountedAt] : null,
    counts: track.counts(),
    refused: track.refusal !== undefined,
    approximate: track.moving && replay.long,
  };
}

export function runView(open: Pick<OpenRun, "replay" | "loaded" | "revision" | "version">): RunView {
  const { replay, loaded, revision, version } = open;
  const { seqs, times, hypothetical, sources } = columnsOf(replay);
  return {
    run: replay.record.run,
    loaded,
    version,
    seqs: seqs.copy(),
    times: times.copy(),
    hypothetical,
    sources: [...sources].slice(0, 500).sort(),
    machines: [...replay.tracks.values()].map((track) => machineView(replay, track)),
    error: replay.error() ?? null,
    surroundings: replay.workflow?.surroundings() ?? null,
    revision,
  };
}
