import { readsEverySignal } from "../../fold/sources.ts";
import { matchesDescriptor } from "../../machine/chart.ts";
import type { Configuration } from "../../machine/xstate/configuration.ts";
import type { Awaited, FindingDraft } from "../../replay/finding.ts";
import type { FoldedTimeline } from "../../replay/folded-timeline.ts";
import type { NextRow } from "../../replay/next-row.ts";
import type { Replay } from "../../replay/replay.ts";
import type { Remedy } from "../../replay/suggestion.ts";
import { rowName } from "../../runs/row.ts";
import { openTasksOf, type Standing } from "../../runs/standing.ts";
import { clockTime } from "../../values/clock-time.ts";
import { isPlain } from "../../values/entries.ts";
import { code, listOf, type Sentence, say, taskLink } from "../../values/sentence.ts";
import { openTransitions, sayLeaves } from "../active-states.ts";
import { declaredNextRows } from "../next-rows/next-rows.ts";
import { type ProbedNextRow, probeNextRows } from "../next-rows/probe.ts";

/** An event that the machine handles now, with the best row that was seen to give it. */
interface AwaitedRow {
  awaited: Awaited & { remedy?: Remedy };
  next: ProbedNextRow | undefined;
}

const MOST_NAMED = 8;
const ORIGIN_NAMES = { approval: "the approval", timeout: "the timeout of", output: "the task" };

function isDeliverable({ task, origin }: ProbedNextRow): boolean {
  return task !== undefined || origin === "signal";
}

/** A row that would be taken comes first, and then one that something could deliver. */
function bestRowFor(descriptor: string, probed: ProbedNextRow[]): ProbedNextRow | undefined {
  const rank = (next: ProbedNextRow): number => 2 * Number(next.taken) + Number(isDeliverable(next));
  const giving = probed.filter(({ events }) => events.some(({ type }) => matchesDescriptor(descriptor, type)));
  return giving.sort((a, b) => rank(b) - rank(a))[0];
}

/** Undefined for a row that only a task can write. */
function remedyFor({ origin, row, task }: ProbedNextRow): Remedy | undefined {
  if (row.kind === "signal") return { do: "signal", signalName: row.signalName, correlationId: row.correlationId };
  if (origin !== "approval" || !task) return undefined;
  return { do: isPlain(row.payload) && row.payload.approved === false ? "deny" : "approve", nodeId: task.id };
}

function sayOrigin({ origin, row, task }: ProbedNextRow, event: string, standing: Standing | undefined): Sentence {
  const name = rowName(row);
  if (origin === "signal") return name === event ? say`a signal` : say`the signal ${code(name)}`;
  if (!task && row.kind === "output") return say`a row in ${code(row.table)}`;
  const listener = openTasksOf(standing, "signal").find(({ nodeId }) => nodeId === task?.id);
  const when = origin === "timeout" && listener?.deadline ? `, at ${clockTime(listener.deadline.at)}` : "";
  return say`${ORIGIN_NAMES[origin]} ${task ? taskLink(task.id) : code(name)}${when}`;
}

function sayAwaited({ awaited, next }: AwaitedRow, hasTasks: boolean, standing: Standing | undefined): Sentence {
  if (!next) return [code(awaited.event)];
  const absent = hasTasks && !isDeliverable(next) ? ", which no mounted task writes" : "";
  const blocked = awaited.blocked ? ", though a guard refuses the samples tried" : "";
  return say`${code(awaited.event)} (${sayOrigin(next, awaited.event, standing)}${absent}${blocked})`;
}

function sayUnexplained(timeline: FoldedTimeline, rows: AwaitedRow[], silentSources: string[]): Sentence {
  const events = rows.filter(({ next }) => !next).map(({ awaited }) => code(awaited.event));
  if (events.length === 0 || timeline.declaration.sources.every(readsEverySignal)) return [];
  const doubt = silentSources.length > 0 ? say`; probing ${listOf(silentSources.map(code))} gave no event at all` : [];
  return say` No source gave ${listOf(events, "or")} for the recorded and sample payloads${doubt}.`;
}

/** The signal that the run is parked on comes first. */
function remediesOf(rows: AwaitedRow[], parkedOn: string | null | undefined): Remedy[] {
  const remedies = rows.flatMap(({ awaited }) => (awaited.blocked ? [] : (awaited.remedy ?? [])));
  const rank = (remedy: Remedy): number => Number(remedy.do === "signal" && remedy.signalName === parkedOn);
  return remedies.sort((a, b) => rank(b) - rank(a));
}

function waitingForDeclared(where: Sentence, nextRows: NextRow[]): FindingDraft {
  const names = nextRows.map(({ row }) =>
    row.kind === "signal" ? [code(row.signalName)] : say`the tool call ${code(row.nodeId)}`,
  );
  const awaits = nextRows.map(({ label, row }) => ({ event: label, source: rowName(row), blocked: false }));
  return { kind: "waiting", text: say`${where} for ${listOf(names, "or", MOST_NAMED)}.`, awaits };
}

/** What an active machine at the end of its run is waiting for. */
export function waitingFor(replay: Replay, timeline: FoldedTimeline, configuration: Configuration): FindingDraft {
  const end = replay.rows.length;
  const where = say`Waiting in ${sayLeaves(timeline, configuration)}`;
  const declared = declaredNextRows(replay, timeline, end)?.filter(({ kind }) => kind !== "reject");
  if (declared?.length) return waitingForDeclared(where, declared);

  const { probed, silentSources } = probeNextRows(replay, timeline, end);
  const labels = new Map(openTransitions(timeline.chart, configuration).map(({ event, label }) => [event, label]));
  const rows = Array.from(labels, ([descriptor, label]): AwaitedRow => {
    const next = bestRowFor(descriptor, probed);
    const remedy = next && remedyFor(next);
    return { awaited: { event: label, source: next?.source ?? null, blocked: next?.taken === false, remedy }, next };
  });

  const tasks = replay.renderAt(end)?.tasks;
  const events = listOf(
    rows.map((row) => sayAwaited(row, tasks !== undefined, replay.record.run.standing)),
    "or",
    MOST_NAMED,
  );
  const text =
    rows.length > 0
      ? say`${where} for ${events}.${sayUnexplained(timeline, rows, silentSources)}`
      : say`${where}, where no event is handled.`;
  const parkedOn = tasks?.find(({ kind }) => kind === "wait")?.event;
  return { kind: "waiting", text, awaits: rows.map(({ awaited }) => awaited), remedies: remediesOf(rows, parkedOn) };
}
