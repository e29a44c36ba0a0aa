import type { Fate } from "../../replay/fate.ts";
import type { MachineTimeline } from "../../replay/machine-timeline.ts";
import type { MountedTask } from "../../replay/render.ts";
import type { Replay } from "../../replay/replay.ts";
import { openTasksOf } from "../../runs/standing.ts";
import { rowLink, type Sentence, say, taskLink } from "../../values/sentence.ts";
import type { ReusedTask } from "./stuck.ts";

const NO_PROGRESS: Partial<Record<Fate, string>> = {
  blocked: "was refused by a guard",
  ignored: "gave an event that is not handled there",
  skipped: "gave no event",
  unread: "is read by no source",
  invalid: "does not fit its source's schema",
};

function sayCutShort({ record: { run } }: Replay): Sentence | undefined {
  const tasks = openTasksOf(run.standing, "approval", "failed").filter(({ isMounted }) => isMounted);
  for (const task of tasks) {
    if (task.kind === "failed" && task.endedRun === false) continue;
    if (task.kind === "failed") return say`the task ${taskLink(task.nodeId, task.iteration)} failed`;
    if (task.decision?.approved === false) return say`the approval ${taskLink(task.nodeId, task.iteration)} was denied`;
  }
  return run.status === "failed" && run.error ? say`of this error: ${run.error.message.replace(/\.$/, "")}` : undefined;
}

/** Why tasks that are mounted, and all done with, have left the machine where it is. */
function sayExhausted(replay: Replay, timeline: MachineTimeline, tasks: MountedTask[]): Sentence {
  const end = replay.rows.length;
  const rowless = tasks.find((task) => task.table !== null && !task.maybe && !replay.rowOfTask(task, end));
  const skipped = openTasksOf(replay.record.run.standing, "skipped").some(({ nodeId }) => nodeId === rowless?.id);
  if (rowless && skipped) {
    return say`${taskLink(rowless.id)} ${rowless.kind === "wait" ? "timed out" : "was skipped"} without a row`;
  }
  if (rowless) return say`it ended without running ${taskLink(rowless.id)}, which today's code mounts there`;

  const written = tasks.flatMap((task) => {
    const row = replay.rowOfTask(task, end);
    return row ? [{ task, seq: row.seq }] : [];
  });
  const [last] = written.sort((a, b) => b.seq - a.seq);
  if (!last) return say`no task that is mounted there writes a row`;
  const { task, seq } = last;
  if (task.kind === "wait") {
    return say`its listener ${taskLink(task.id)} was used up at ${rowLink(seq)}, and a listener takes only one signal`;
  }
  const { fate } = timeline.outcomeAt(replay.positionOf(seq));
  const effect = (fate && NO_PROGRESS[fate]) ?? "took it no further";
  return say`${rowLink(seq)}, from its last task ${taskLink(task.id)}, ${effect}`;
}

/** What left the machine short of a final state. It follows "because". */
export function sayWhatStranded(replay: Replay, timeline: MachineTimeline, [reused]: ReusedTask[]): Sentence {
  const cutShort = sayCutShort(replay);
  if (cutShort) return cutShort;
  if (reused) return say`the task ${taskLink(reused.task.id)} was reused`;
  const render = replay.renderAt(replay.rows.length);
  if (!render) return say`no row came that would have taken it further`;
  if (render.tasks.length === 0 && !render.opaque) return say`the workflow mounts no task there`;
  return sayExhausted(replay, timeline, render.tasks);
}
