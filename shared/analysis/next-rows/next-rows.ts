import { EVERY_SIGNAL } from "../../fold/sources.ts";
import { snapshotOf } from "../../machine/xstate/configuration.ts";
import { FoldedTimeline } from "../../replay/folded-timeline.ts";
import type { MachineTimeline } from "../../replay/machine-timeline.ts";
import type { NextRow } from "../../replay/next-row.ts";
import type { Replay } from "../../replay/replay.ts";
import { type NewRow, rowName } from "../../runs/row.ts";
import { isPlain } from "../../values/entries.ts";
import { sampleOf } from "../../values/sample.ts";
import { mapRow } from "../rehearse.ts";
import { nextEvents } from "./next-events.ts";
import { type ProbedNextRow, probeNextRows } from "./probe.ts";

/** A next row, with what is known of its effect. */
export interface RehearsedNextRow extends NextRow {
  /** Whether the machine would take it as it stands. */
  taken: boolean;
  /** The types of the events that a source made of it. */
  events: string[];
  /** The seq of the run's own output of that task and round, whose place it would take. */
  replaces?: number;
}

const KINDS: Record<ProbedNextRow["origin"], NextRow["kind"]> = {
  signal: "event",
  timeout: "timer",
  approval: "resolve",
  output: "resolve",
};

function verbOf({ origin, row }: ProbedNextRow): string {
  if (origin === "approval") return isPlain(row.payload) && row.payload.approved === false ? "Deny" : "Approve";
  return { signal: "Send", timeout: "Time out", output: "Finish" }[origin];
}

function labelled(probed: ProbedNextRow): RehearsedNextRow {
  const { origin, row, taken } = probed;
  const events = probed.events.map(({ type }) => type);
  const label = `${verbOf(probed)} ${rowName(row)}`;
  return {
    label,
    description: events.join(", "),
    kind: KINDS[origin],
    row,
    taken,
    events,
  };
}

/** The next rows as the machine's own format gives them. Undefined where it has no such knowledge. */
export function declaredNextRows(replay: Replay, timeline: FoldedTimeline, position: number): NextRow[] | undefined {
  const { machine, sources } = timeline.declaration;
  const cursor = timeline.cursorAt(position);
  if (!cursor || sources === EVERY_SIGNAL) return undefined;
  const definition = replay.file?.definitions.find(({ fold }) => fold.machine === machine);
  return definition?.nextRows?.(snapshotOf(machine, cursor));
}

/** A mounted task can finish even where no source would make an event of its row. */
function unreadResults(replay: Replay, position: number, probed: ProbedNextRow[]): ProbedNextRow[] {
  const tables = replay.program.workflow?.tables;
  const tasks = replay.renderAt(position)?.tasks ?? [];
  return tasks.flatMap((task): ProbedNextRow[] => {
    const { id: nodeId, table } = task;
    if (!tables || table === null || task.kind === "wait") return [];
    if (probed.some((other) => other.task?.id === nodeId) || replay.rowOfTask(task, position)) return [];
    const payload = replay.program.decoder.asStored(table, sampleOf(tables.schemaOf(table)).value);
    const row: NewRow = { kind: "output", table, nodeId, iteration: 0, payload };
    return [{ origin: "output", source: "", row, task, events: [], taken: false }];
  });
}

/** Where no source maps it, a row is itself the event. */
function eventsOf(timeline: MachineTimeline, position: number, row: NewRow): string[] {
  if (!(timeline instanceof FoldedTimeline)) return [rowName(row)];
  const { events } = mapRow(timeline.resultAt(position), { ...row, seq: timeline.seqAt(position) + 1, at: null });
  return events.map(({ type }) => type);
}

/** What could come after the row at that position: first what the machine would take. */
export function nextRowsAt(replay: Replay, timeline: MachineTimeline, position: number): RehearsedNextRow[] {
  const cursor = timeline.cursorAt(position);
  if (!cursor) return [];
  const asTaken = (next: NextRow): RehearsedNextRow => ({
    ...next,
    taken: true,
    events: eventsOf(timeline, position, next.row),
  });
  const hasSources = timeline instanceof FoldedTimeline && timeline.declaration.sources !== EVERY_SIGNAL;
  const actor = replay.system && timeline.id;
  if (!hasSources) return nextEvents(timeline, cursor.configuration, position, actor).map(asTaken);
  const declared = declaredNextRows(replay, timeline, position);
  if (declared) return declared.map(asTaken);

  // In a workflow, an output comes only from a mounted task.
  const canCome = ({ task, origin }: ProbedNextRow): boolean =>
    Boolean(task) || origin === "signal" || !replay.program.workflow;
  const probed = probeNextRows(replay, timeline, position).probed.filter(canCome);
  // A task's results that would do nothing are worth offering only where it has no other.
  const tasksWithEffect = new Set(probed.filter(({ taken }) => taken).map(({ task }) => task?.id));
  const useful = probed.filter(({ task, taken }) => taken || !task || !tasksWithEffect.has(task.id));
  const all = [...useful, ...unreadResults(replay, position, probed)].map(labelled);
  return all.sort((a, b) => Number(b.taken) - Number(a.taken));
}
