import type { ChartState } from "../../machine/chart.ts";
import type { Cursor } from "../../machine/xstate/configuration.ts";
import { FATE_NUMBERS } from "../../replay/fate.ts";
import type { MachineTimeline } from "../../replay/machine-timeline.ts";
import type { MountedTask } from "../../replay/render.ts";
import type { Replay } from "../../replay/replay.ts";
import { remembered } from "../../values/groups.ts";
import { matchesDescriptor, openTransitions } from "../active-states.ts";
import { hasEffect, rehearse } from "../rehearse.ts";

const MOST_MISSED = 5;
const MOST_REHEARSALS = 200;

export interface ReusedTask {
  task: MountedTask;
  /** The row that it already has. */
  seq: number;
  state: ChartState;
  enteredAt: number;
}

export interface MissedEvent {
  seq: number;
  type: string;
}

/** Mounted tasks that a state waits on, but that wrote their row before that state was last entered. */
export function reusedTasks(replay: Replay, timeline: MachineTimeline, { configuration }: Cursor): ReusedTask[] {
  const end = replay.rows.length;
  const open = openTransitions(timeline.chart, configuration);
  const tasks = replay.renderAt(end)?.tasks ?? [];
  const awaitedTables = new Set(tasks.filter((task) => !replay.rowOfTask(task, end)).map(({ table }) => table));
  return tasks.flatMap((task) => {
    const row = replay.rowOfTask(task, end);
    // A loop runs a task again, and another task that has yet to write the same table may be the one awaited.
    if (!row || task.loops.length > 0 || awaitedTables.has(task.table)) return [];
    const events = timeline.resultAt(end).eventsAt(row.seq);
    const handler = open.find(({ event }) => events.some(({ type }) => matchesDescriptor(event, type)));
    const state = handler && timeline.states.get(handler.source);
    if (!state) return [];
    const lastEntry = timeline.find(end, -1, (position) => timeline.touches(position, state.id)) ?? 0;
    const enteredAt = timeline.seqAt(lastEntry);
    return enteredAt >= row.seq ? [{ task, seq: row.seq, state, enteredAt }] : [];
  });
}

/** For each type of event, the latest that was dropped although the machine would take it now. */
export function missedEvents(replay: Replay, timeline: MachineTimeline, cursor: Cursor): MissedEvent[] {
  const result = timeline.resultAt(replay.rows.length);
  const { events, seqs, steps } = result.fold;
  const { top } = replay.scope.log;
  const open = openTransitions(timeline.chart, cursor.configuration);
  const handledTypes = new Map<string, boolean>();
  const isHandled = (type: string): boolean =>
    remembered(handledTypes, type, () => open.some(({ event }) => matchesDescriptor(event, type)));

  const missed = new Map<string, MissedEvent>();
  let rehearsals = 0;
  for (let index = steps.length - 1; index >= 0; index--) {
    const wasDropped = FATE_NUMBERS[steps[index].fate] >= FATE_NUMBERS.blocked;
    if (!wasDropped || seqs[index] > top) continue;
    const { type } = events[index];
    if (!isHandled(type) || missed.has(type)) continue;
    if (rehearse(result, cursor, [events[index]]).some(hasEffect)) missed.set(type, { seq: seqs[index], type });
    rehearsals++;
    if (missed.size === MOST_MISSED || rehearsals === MOST_REHEARSALS) break;
  }
  return [...missed.values()].reverse();
}
