import { stateLink } from "../../machine/chart.ts";
import type { Cursor } from "../../machine/xstate/configuration.ts";
import type { FindingDraft } from "../../replay/finding.ts";
import type { FoldedTimeline } from "../../replay/folded-timeline.ts";
import type { Replay } from "../../replay/replay.ts";
import { type Approval, hasEnded } from "../../runs/run.ts";
import { code, rowLink, say } from "../../values/sentence.ts";
import { canFinish, finishedAt, sayLeaves } from "../active-states.ts";
import { explain } from "../explain/explain.ts";
import { type MissedEvent, missedEvents, type ReusedTask, reusedTasks } from "./stuck.ts";
import { waitingFor } from "./waiting.ts";

const ENDINGS: Record<string, string> = { cancelled: "was cancelled", continued: "continued as a new one" };

function reusedFinding({ program }: Replay, { task, seq, state, enteredAt }: ReusedTask): FindingDraft {
  const fact = say`it wrote ${rowLink(seq)}, and ${stateLink(state)} was last entered at ${rowLink(enteredAt)}`;
  const advice = say`${program.engineName} never runs a finished task again, so derive its id from a counter in context`;
  return { kind: "task-id-reused", text: say`The task ${code(task.id)} is reused: ${fact}. ${advice}.`, seq };
}

function missedFinding(
  replay: Replay,
  timeline: FoldedTimeline,
  { seq, type }: MissedEvent,
  inFull: boolean,
): FindingDraft {
  const text = say`${code(type)} arrived at ${rowLink(seq)} and was dropped. The machine would take it now.`;
  const verdicts = inFull ? explain(replay, timeline, replay.positionOf(seq))?.verdicts : undefined;
  const firstChance = verdicts?.find(({ event }) => event === type)?.inTimeAfter ?? -1;
  return { kind: "missed-event", text, seq, inTimeAfter: firstChance > seq ? firstChance : replay.scope.log.top };
}

function finishedFinding(replay: Replay, timeline: FoldedTimeline, { configuration }: Cursor): FindingDraft {
  const where = sayLeaves(timeline, configuration);
  const seq = finishedAt(timeline, replay.rows.length);
  if (configuration.status !== "error")
    return { kind: "final", text: say`Finished in ${where} at ${rowLink(seq)}.`, seq };
  const text = say`Stopped in ${where} by an error that no state handles, at ${rowLink(seq)}.`;
  return { kind: "fold-failed", text, seq };
}

/** What a machine's last state says of its run. Without `approvals`, only the kinds are worked out. */
export function findingsAtEnd(replay: Replay, timeline: FoldedTimeline, approvals?: Approval[]): FindingDraft[] {
  const { run } = replay.record;
  const cursor = timeline.cursorAt(replay.rows.length);
  if (!cursor) return [];
  if (cursor.configuration.status !== "active") return [finishedFinding(replay, timeline, cursor)];
  const where = sayLeaves(timeline, cursor.configuration);
  const isMounted = replay.renderAt(replay.rows.length)?.machines.includes(timeline.id) ?? true;
  if (!isMounted) return [{ kind: "ended", text: say`No longer mounted; its rows leave it in ${where}.` }];

  const ending = ENDINGS[run.status] ?? run.status;
  if (hasEnded(run) && (run.status === "continued" || !canFinish(timeline))) {
    const reason = run.status === "continued" ? "" : ", which has no final state,";
    return [{ kind: "ended", text: say`The run ${ending}, with its machine${reason} in ${where}.` }];
  }

  const reused = reusedTasks(replay, timeline, cursor);
  const waiting: FindingDraft | undefined =
    approvals && !hasEnded(run) ? waitingFor(replay, timeline, cursor.configuration, approvals) : undefined;
  const causes = [
    ...reused.map((task) => reusedFinding(replay, task)),
    ...missedEvents(replay, timeline, cursor).map((missed) => ({
      ...missedFinding(replay, timeline, missed, approvals !== undefined),
      command: waiting?.awaits?.find(({ event }) => event === missed.type)?.command,
    })),
  ];
  if (!hasEnded(run)) return [...causes, waiting ?? { kind: "waiting", text: [] }];
  const because = reused.length > 0 ? say`, because the task ${code(reused[0].task.id)} was reused` : [];
  const text = say`The run ${ending}, but its machine is stranded in ${where}${because}.`;
  return [{ kind: "stranded", text }, ...causes];
}
