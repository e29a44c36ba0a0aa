import { openTransitions } from "../../analysis/active-states.ts";
import { blame } from "../../analysis/explain/blame.ts";
import { type ExplainOptions, type Explanation, explain } from "../../analysis/explain/explain.ts";
import type { Configuration } from "../../machine/xstate/configuration.ts";
import type { MachineTimeline } from "../../replay/machine-timeline.ts";
import type { Replay } from "../../replay/replay.ts";
import { keyOfRow, type Row, type RowKey, rowName } from "../../runs/row.ts";
import type { RunHistory } from "../../runs/run.ts";
import { unmasked } from "../../values/mask.ts";
import { type Opened, treeOf, type ValueNode } from "../../values/tree.ts";
import { type TaskView, taskViews } from "./mounted-tasks.ts";
import { type RecordedMoment, recordedMoment } from "./recorded-moment.ts";
import type { RowLine } from "./row-line.ts";
import { kindOf } from "./row-lines.ts";

export interface StateView {
  active: string[];
  status: string;
  /** False where the workflow doesn't mount the machine here, and the state is its last declaration's. */
  mounted: boolean;
  entered: string[];
  taken: string[];
  refused: string[];
  context: ValueNode;
  output: ValueNode | null;
  accepts: { label: string; event: string; transition: string; guarded: boolean }[];
}

/** Everything that the panes show of one machine at one row. */
export interface Moment {
  run: string;
  machine: string | null;
  position: number;
  seq: number;
  /** Null at the start, where `payload` is the run's input. */
  row: { key: RowKey; kind: RowLine["kind"]; name: string; at: number | null; broken: string | null } | null;
  payload: ValueNode;
  state: StateView | null;
  explanation: Explanation | null;
  /** Null for a run without recorded states. */
  recorded: RecordedMoment | null;
  tasks: TaskView[] | null;
  /** With those that `tasks` has no room for. */
  taskCount: number;
}

export type ValueRoot = "payload" | "context" | "output";

export interface MomentOptions extends ExplainOptions {
  opened: Opened;
  history?: RunHistory;
  /** Whether to find the row that last changed each value. It takes a pass over the run. */
  blames: boolean;
}

function acceptedEvents(timeline: MachineTimeline, configuration: Configuration): StateView["accepts"] {
  const open = openTransitions(timeline.chart, configuration);
  const onePerEvent = new Map(open.map((transition) => [transition.event, transition]));
  return [...onePerEvent.values()].map(({ label, event, id }) => ({
    label,
    event,
    transition: id,
    guarded: open.every((other) => other.event !== event || other.guard !== null),
  }));
}

function rowView(row: Row): Moment["row"] {
  return { key: keyOfRow(row), kind: kindOf(row), name: rowName(row), at: row.at, broken: row.broken ?? null };
}

export function valuesAt(
  replay: Replay,
  timeline: MachineTimeline | undefined,
  position: number,
): Record<ValueRoot, unknown> {
  const cursor = timeline?.cursorAt(position);
  const payload = position === 0 ? replay.scope.input : replay.rows[position - 1].payload;
  return { payload, context: cursor?.context, output: cursor?.result };
}

export function momentAt(
  replay: Replay,
  timeline: MachineTimeline | undefined,
  position: number,
  options: MomentOptions,
): Moment {
  const { opened, history, mask = unmasked } = options;
  const render = replay.renderAt(position);
  const values = valuesAt(replay, timeline, position);
  const tree = (root: ValueRoot): ValueNode => treeOf(mask(values[root], [root]), root, opened);

  function stateView(shown: MachineTimeline): StateView | null {
    if (!shown.configurationAt(position)) return null;
    const { configuration, steps } = shown.outcomeAt(position);
    if (!configuration) return null;
    const context = tree("context");
    if (options.blames) blame(shown, position, context);
    return {
      active: configuration.active,
      status: configuration.status,
      mounted: render?.machines.includes(shown.id) ?? true,
      entered: [...new Set(steps.flatMap(({ entered }) => entered))],
      taken: [...new Set(steps.flatMap(({ taken }) => taken))],
      refused: steps.flatMap(({ fate, refused }) => (fate === "blocked" ? refused : [])),
      context,
      output: values.output === undefined ? null : tree("output"),
      accepts: acceptedEvents(shown, configuration),
    };
  }

  return {
    run: replay.scope.runId,
    machine: timeline?.id ?? null,
    position,
    seq: replay.seqAt(position),
    row: position === 0 ? null : rowView(replay.rows[position - 1]),
    payload: tree("payload"),
    state: timeline ? stateView(timeline) : null,
    explanation: explain(replay, timeline, position, { ...options, comparesWords: true }) ?? null,
    recorded: replay.system ? recordedMoment(replay, replay.system, position, options) : null,
    tasks: render && render.error === undefined ? taskViews(replay, position, render, history) : null,
    taskCount: render?.tasks.length ?? 0,
  };
}
