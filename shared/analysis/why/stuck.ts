import { type ChartState, matchesDescriptor } from "../../machine/chart.ts";
import type { MachineEvent } from "../../machine/event.ts";
import type { Cursor } from "../../machine/xstate/configuration.ts";
import type { FoldedTimeline } from "../../replay/folded-timeline.ts";
import type { MachineTimeline } from "../../replay/machine-timeline.ts";
import type { MountedTask } from "../../replay/render.ts";
import type { Replay } from "../../replay/replay.ts";
import { remembered } from "../../values/groups.ts";
import { plural } from "../../values/preview.ts";
import { code, listOf, type Sentence, say } from "../../values/sentence.ts";
import { openTransitions } from "../active-states.ts";
import { hasEffect, rehearse } from "../rehearse.ts";

const MOST_MISSED = 5;
/** Past this many, only the latest event of each further type is tried. */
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
  /** Of the last in a list: a sentence, starting with a space, on those that the list leaves out. Otherwise empty. */
  unlisted: Sentence;
}

/** Mounted tasks that a state waits on, but that wrote their row before that state was last entered. */
export function reusedTasks(replay: Replay, timeline: FoldedTimeline, { configuration }: Cursor): ReusedTask[] {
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

function sayUnlisted(types: string[]): Sentence {
  if (types.length === 0) return [];
  return say` It also missed ${plural(types.length, "more event")}: ${listOf(types.map(code))}.`;
}

/** For each of the latest types of event, the latest that was dropped although the machine would take it now. */
export function missedEvents(replay: Replay, timeline: MachineTimeline, cursor: Cursor): MissedEvent[] {
  const open = openTransitions(timeline.chart, cursor.configuration);
  const handledTypes = new Map<string, boolean>();
  const isHandled = (type: string): boolean =>
    remembered(handledTypes, type, () => open.some(({ event }) => matchesDescriptor(event, type)));

  function wouldTake(event: MachineEvent): boolean {
    const rehearsal = timeline.rehearsalAfter(replay.rows.length);
    if (rehearsal) return rehearse(rehearsal, [event]).some(hasEffect);
    return open.some(({ event: descriptor, guard }) => !guard && matchesDescriptor(descriptor, event.type));
  }

  const missed = new Map<string, MissedEvent>();
  const tried = new Set<string>();
  let rehearsals = 0;
  for (const { seq, event } of timeline.dropped()) {
    const { type } = event;
    if (!isHandled(type) || missed.has(type) || (rehearsals >= MOST_REHEARSALS && tried.has(type))) continue;
    if (wouldTake(event)) missed.set(type, { seq, type, unlisted: [] });
    tried.add(type);
    rehearsals++;
  }
  const listed = [...missed.values()].slice(0, MOST_MISSED);
  if (listed.length > 0) listed[0].unlisted = sayUnlisted([...missed.keys()].slice(MOST_MISSED));
  return listed.reverse();
}
