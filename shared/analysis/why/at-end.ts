import { stateLink } from "../../machine/chart.ts";
import type { Cursor } from "../../machine/xstate/configuration.ts";
import type { FindingDraft } from "../../replay/finding.ts";
import type { FoldedTimeline } from "../../replay/folded-timeline.ts";
import type { Replay } from "../../replay/replay.ts";
import type { Remedy } from "../../replay/suggestion.ts";
import { hasEnded } from "../../runs/run.ts";
import { code, rowLink, say, taskLink } from "../../values/sentence.ts";
import { canFinish, finishedAt, sayLeaves } from "../active-states.ts";
import { explain } from "../explain/explain.ts";
import { sayWhatStranded } from "./stranded.ts";
import { type MissedEvent, missedEvents, type ReusedTask, reusedTasks } from "./stuck.ts";
import { waitingFor } from "./waiting.ts";

function reusedFinding(
  { program }: Replay,
  timeline: FoldedTimeline,
  { task, seq, state, enteredAt }: ReusedTask,
): FindingDraft {
  const fact = say`it wrote ${rowLink(seq)}, and ${stateLink(state, timeline.id)} was last entered at ${rowLink(enteredAt)}`;
  const advice = say`${program.engineName} never runs a finished task again, so derive its id from a counter in context`;
  return { kind: "task-id-reused", text: say`The task ${taskLink(task.id)} is reused: ${fact}. ${advice}.`, seq };
}

function missedFinding(
  replay: Replay,
  timeline: FoldedTimeline,
  { seq, type, unlisted }: MissedEvent,
  inFull: boolean,
): FindingDraft {
  const text = say`${code(type)} arrived at ${rowLink(seq)} and was dropped, though the machine would take it now.${unlisted}`;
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

/** Only a signal can be sent again, and only to a run that goes on. */
function resendOf(replay: Replay, { seq }: MissedEvent): Remedy[] {
  const row = replay.rows[replay.positionOf(seq) - 1];
  return row.kind === "signal" && !hasEnded(replay.record.run) ? [{ do: "resend", seq }] : [];
}

/** What a machine's last state says of its run. Without `inFull`, only the kinds are worked out. */
export function findingsAtEnd(replay: Replay, timeline: FoldedTimeline, inFull: boolean): FindingDraft[] {
  const { run } = replay.record;
  const cursor = timeline.cursorAt(replay.rows.length);
  if (!cursor) return [];
  if (cursor.configuration.status !== "active") return [finishedFinding(replay, timeline, cursor)];
  const where = sayLeaves(timeline, cursor.configuration);
  const isMounted = replay.renderAt(replay.rows.length)?.machines.includes(timeline.id) ?? true;
  if (!isMounted) return [{ kind: "ended", text: say`No longer mounted; its rows leave it in ${where}.` }];

  if (hasEnded(run) && run.status === "cancelled") {
    // The runtime says during which task, where it knows.
    return run.standing ? [] : [{ kind: "ended", text: say`The run was cancelled, with its machine in ${where}.` }];
  }
  if (hasEnded(run) && run.status === "continued") {
    return [{ kind: "ended", text: say`The run continued as a new one, with its machine in ${where}.` }];
  }
  if (hasEnded(run) && !canFinish(timeline)) {
    const text = say`The run ${run.status}, with its machine, which has no final state, in ${where}.`;
    return [{ kind: "ended", text }];
  }

  const reused = reusedTasks(replay, timeline, cursor);
  const causes = [
    ...reused.map((task) => reusedFinding(replay, timeline, task)),
    ...missedEvents(replay, timeline, cursor).map((missed) => ({
      ...missedFinding(replay, timeline, missed, inFull),
      remedies: resendOf(replay, missed),
    })),
  ];
  if (!hasEnded(run)) {
    return [...causes, inFull ? waitingFor(replay, timeline, cursor.configuration) : { kind: "waiting", text: [] }];
  }
  const because = inFull ? sayWhatStranded(replay, timeline, reused) : [];
  const text = say`The run ${run.status}, but its machine is stranded in ${where}, because ${because}.`;
  return [{ kind: "stranded", text }, ...causes];
}
