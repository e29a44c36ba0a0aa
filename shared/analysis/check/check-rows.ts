import { FATE_NUMBERS } from "../../replay/fate.ts";
import type { MountedTask, Render } from "../../replay/render.ts";
import type { Replay } from "../../replay/replay.ts";
import { type OutputRow, type Row, rowName } from "../../runs/row.ts";
import type { Frame } from "../../runs/run.ts";
import type { Disagreement } from "./check-result.ts";
import type { FrameRenders } from "./frame-renders.ts";
import { tasksNamed } from "./mounted-tasks.ts";

/** How far back a task that no frame holds is looked for. It was mounted when it began, and may not be when it ends. */
const MOST_ROWS_BACK = 200;

/** The rows that a source's schema refuses. */
export function rejectedRows({ timelines, rows }: Replay): Row[] {
  const all = [...timelines.values()];
  return rows.filter((_, index) => all.some((timeline) => timeline.fateAt(index + 1) === FATE_NUMBERS.invalid));
}

/** The latest render before the row that has its task, or may have it. */
function renderWith(replay: Replay, row: OutputRow): Render | undefined {
  const end = replay.positionOf(row.seq);
  for (let position = end - 1; position >= Math.max(0, end - MOST_ROWS_BACK); position--) {
    const render = replay.renderAt(position) as Render;
    if (render.opaque || tasksNamed(render, row.nodeId).length > 0) return render;
  }
  return undefined;
}

/** An output row proves that its task was mounted before it, ran, and wrote that table. `fits` are the frames' renders. */
export function compareOutputs(
  renders: FrameRenders,
  fits: Map<Frame, Render>,
  afterSeq: number,
): Disagreement | undefined {
  for (const row of renders.replay.rows) {
    if (row.kind !== "output" || row.seq <= afterSeq) continue;
    const { seq, nodeId, iteration, table } = row;
    const frames = renders.framesWith(`${nodeId}::${iteration}`).filter(({ horizon }) => (horizon as number) < seq);
    // From a frame that differs on, nothing more is to be expected.
    if (frames.some((frame) => !fits.has(frame))) return undefined;
    const before = frames.length > 0 ? frames.map((frame) => fits.get(frame)) : [renderWith(renders.replay, row)];
    const fact = `Row ${seq} is the output of ${rowName(row)}`;
    if (!before[0]) return { seq, message: `${fact}, which today's code doesn't mount before it.` };
    const couldWrite = (task: MountedTask): boolean => !task.handling.isSkipped && (task.table ?? table) === table;
    const tasksIn = (render: Render | undefined): MountedTask[] => tasksNamed(render as Render, nodeId);
    const [task] = tasksIn(before.at(-1));
    if (!task || before.findLast((render) => tasksIn(render).some(couldWrite))) continue;
    const today = task.handling.isSkipped ? "skips that task" : `has it write to ${task.table}, and not to ${table}`;
    return { seq, message: `${fact}, and today's code ${today}.` };
  }
  return undefined;
}

/**
 * No frame tells what the code of the time made of the rows after the last one. Where the code was edited since, and
 * today's refuses such a row or fails at it, the run would not go on as its sender meant.
 */
export function refusalAfter(replay: Replay, horizon: number): Disagreement | undefined {
  const row = rejectedRows(replay).find(({ seq }) => seq > horizon);
  if (row) {
    const message = `Today's schema rejects row ${row.seq}, ${rowName(row)}, which the run has yet to act on.`;
    return { seq: row.seq, message };
  }
  const { seq = -1, message } = replay.error() ?? {};
  if (seq <= horizon) return undefined;
  return { seq, message: `Today's code fails at row ${seq}, which the run has yet to act on. ${message}` };
}
