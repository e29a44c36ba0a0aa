import type { ChartState } from "../chart/chart.ts";
import type { Cursor } from "../fold/configuration.ts";
import { FATE_NUMBERS } from "../replay/fate.ts";
import type { Replay } from "../replay/replay.ts";
import type { MountedTask } from "../replay/sandbox/render.ts";
import type { Track } from "../replay/track.ts";
import { matchesDescriptor, openTransitions } from "./active-states.ts";
import { rowOfTask } from "./offers.ts";
import { hasEffect, rehearse } from "./rehearse.ts";

const MOST_MISSED = 5;
const MOST_REHEARSALS = 200;

export interface ReusedTask {
  task: MountedTask;
  /** The row that it already has. */
  seq: number;
  state: ChartState;
  enteredAt: number;
}

/** Mounted tasks that a state waits on, but that wrote their row before that state was last entered. */
export function reusedTasks(replay: Replay, track: Track, { configuration }: Cursor): ReusedTask[] {
  const end = replay.rows.length;
  const open = openTransitions(track.chart, configuration);
  const tasks = (replay.renderAt(end)?.tasks ?? []).map((task) => ({ task, row: rowOfTask(replay, end, task) }));
  return tasks.flatMap(({ task, row }) => {
    // A loop runs a task again, and another task that has yet to write the same table may be the one awaited.
    if (!row || task.loops.length > 0 || tasks.some((other) => !other.row && other.task.table === task.table))
      return [];
    const events = track.readingAt(end).eventsAt(row.seq);
    const handler = open.find(({ event }) => events.some(({ type }) => matchesDescriptor(event, type)));
    const state = track.states.get(handler?.source ?? "");
    if (!state) return [];
    const entered = track.find(end, -1, (position) => track.touches(position, state.id)) ?? 0;
    return track.seqAt(entered) >= row.seq ? [{ task, seq: row.seq, state, enteredAt: track.seqAt(entered) }] : [];
  });
}

/** For each type of event, the latest that was dropped although the machine would take it now. */
export function missedEvents(replay: Replay, track: Track, cursor: Cursor): { seq: number; type: string }[] {
  const end = replay.rows.length;
  const reading = track.readingAt(end);
  const open = openTransitions(track.chart, cursor.configuration);
  const missed = new Map<string, number>();
  const handled = new Map<string, boolean>();
  const { events, seqs, steps } = reading.fold;
  let rehearsals = 0;
  for (let index = steps.length - 1; index >= 0 && missed.size < MOST_MISSED && rehearsals < MOST_REHEARSALS; index--) {
    if (FATE_NUMBERS[steps[index].fate] < FATE_NUMBERS.blocked || seqs[index] > replay.seqAt(end)) continue;
    const { type } = events[index];
    if (!handled.has(type))
      handled.set(
        type,
        open.some(({ event }) => matchesDescriptor(event, type)),
      );
    if (!handled.get(type) || missed.has(type)) continue;
    rehearsals++;
    if (rehearse(reading, cursor, [events[index]]).some(hasEffect)) missed.set(type, seqs[index]);
  }
  return [...missed].map(([type, seq]) => ({ seq, type })).reverse();
}
