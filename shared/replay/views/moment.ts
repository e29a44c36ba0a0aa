import { openTransitions } from "../../analysis/active-states.ts";
import { blame } from "../../analysis/blame.ts";
import { type ExplainOptions, type Explanation, explain } from "../../analysis/explain.ts";
import { rowOfTask } from "../../analysis/offers.ts";
import { type RowKey, rowName, taskOf } from "../../rows/row.ts";
import type { Attempt, RunHistory } from "../../rows/run.ts";
import { type Opened, treeOf, type ValueNode } from "../../values/tree.ts";
import type { Replay } from "../replay.ts";
import type { MountedTask } from "../sandbox/render.ts";
import type { Track } from "../track.ts";
import type { RowLine } from "./row-line.ts";
import { kindOf } from "./row-lines.ts";

export interface TaskView extends Pick<MountedTask, "id" | "kind" | "event"> {
  /** The row that it had written by then. */
  seq: number | null;
  attempts: Attempt[];
}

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
  tasks: TaskView[] | null;
}

export type ValueRoot = "payload" | "context" | "output";

const MOST_TASKS = 100;
const attemptsByTask = new WeakMap<RunHistory, Map<string, Attempt[]>>();

function attemptsOf(history: RunHistory, id: string): Attempt[] {
  let byTask = attemptsByTask.get(history);
  if (!byTask) {
    byTask = new Map();
    for (const attempt of history.attempts) {
      const task = taskOf(attempt.nodeId);
      if (!byTask.get(task)?.push(attempt)) byTask.set(task, [attempt]);
    }
    attemptsByTask.set(history, byTask);
  }
  return byTask.get(id)?.slice(-10) ?? [];
}

export function valuesAt(replay: Replay, track: Track | undefined, position: number): Record<ValueRoot, unknown> {
  const cursor = track?.cursorAt(position);
  const payload = position === 0 ? replay.scope.input : replay.rows[position - 1].payload;
  return { payload, context: cursor?.context, output: cursor?.result };
}

export function momentAt(
  replay: Replay,
  track: Track | undefined,
  position: number,
  options: ExplainOptions & { opened: Opened; history?: RunHistory; blames: boolean },
): Moment {
  const { opened, history, mask = (value) => value } = options;
  const render = replay.renderAt(position);
  const values = valuesAt(replay, track, position);
  const tree = (root: ValueRoot): ValueNode => treeOf(mask(values[root], [root]), root, opened);
  const outcome = track?.configurationAt(position) && track.outcomeAt(position);
  let state: StateView | null = null;
  if (track && outcome?.configuration) {
    const { active, status } = outcome.configuration;
    const open = openTransitions(track.chart, outcome.configuration);
    state = {
      active,
      status,
      mounted: render?.machines.includes(track.id) ?? true,
      entered: [...new Set(outcome.steps.flatMap(({ entered }) => entered))],
      taken: [...new Set(outcome.steps.flatMap(({ taken }) => taken))],
      refused: outcome.steps.flatMap(({ fate, refused }) => (fate === "blocked" ? refused : [])),
      context: tree("context"),
      output: values.output === undefined ? null : tree("output"),
      accepts: [...new Map(open.map((transition) => [transition.event, transition])).values()].map(
        ({ label, event, id }) => ({
          label,
          event,
          transition: id,
          guarded: open.every((other) => other.event !== event || other.guard !== null),
        }),
      ),
    };
    if (options.blames) blame(track, position, state.context);
  }
  const row = replay.rows[position - 1];
  const { seq: _seq, at: _at, payload: _payload, hypothetical: _hypothetical, broken: _broken, ...key } = row ?? {};
  return {
    run: replay.scope.runId,
    machine: track?.id ?? null,
    position,
    seq: replay.seqAt(position),
    row: row
      ? { key: key as RowKey, kind: kindOf(row), name: rowName(row), at: row.at, broken: row.broken ?? null }
      : null,
    payload: tree("payload"),
    state,
    explanation: (track && explain(replay, track, position, options)) ?? null,
    tasks:
      render && render.error === undefined
        ? render.tasks.slice(0, MOST_TASKS).map((task) => ({
            id: task.id,
            kind: task.kind,
            event: task.event,
            seq: rowOfTask(replay, position, task)?.seq ?? null,
            attempts: history ? attemptsOf(history, task.id) : [],
          }))
        : null,
  };
}
