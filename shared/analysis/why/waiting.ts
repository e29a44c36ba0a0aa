import { readsEverySignal } from "../../fold/sources.ts";
import type { Configuration } from "../../machine/xstate/configuration.ts";
import type { Awaited, FindingDraft } from "../../replay/finding.ts";
import type { FoldedTimeline } from "../../replay/folded-timeline.ts";
import type { NextRow } from "../../replay/next-row.ts";
import type { Replay } from "../../replay/replay.ts";
import { rowName } from "../../runs/row.ts";
import type { Approval } from "../../runs/run.ts";
import { code, listOf, type Sentence, say } from "../../values/sentence.ts";
import { matchesDescriptor, openTransitions, sayLeaves } from "../active-states.ts";
import { declaredNextRows } from "../next-rows/next-rows.ts";
import { type ProbedNextRow, probeNextRows } from "../next-rows/probe.ts";

/** An event that the machine handles now, with the best row that was seen to give it. */
interface AwaitedRow {
  awaited: Awaited;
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

/** An approval that has its answer, and gets its row only at the next resume. */
function decidedApproval(approvals: Approval[], probed: ProbedNextRow[]): Approval | undefined {
  const gates = probed.filter(({ origin, task }) => origin === "approval" && task?.loops.length === 0);
  return approvals.find(
    ({ nodeId, status }) => status !== "requested" && gates.some(({ task }) => task?.id === nodeId),
  );
}

function commandFor({ program, record }: Replay, next: ProbedNextRow): string | undefined {
  const { commands } = program;
  const deliver = commands?.deliver(record.run, next.row, next.origin === "approval" && next.task !== undefined);
  return deliver && `${deliver} && ${commands?.resume(record.run)}`;
}

function sayOrigin({ origin, row, task }: ProbedNextRow, event: string): Sentence {
  const name = rowName(row);
  if (origin === "signal") return name === event ? say`a signal` : say`the signal ${code(name)}`;
  if (!task && row.kind === "output") return say`a row in ${code(row.table)}`;
  return say`${ORIGIN_NAMES[origin]} ${code(name)}`;
}

function sayAwaited({ awaited, next }: AwaitedRow, hasTasks: boolean): Sentence {
  if (!next) return [code(awaited.event)];
  const absent = hasTasks && !isDeliverable(next) ? ", which no mounted task writes" : "";
  const blocked = awaited.blocked ? ", though a guard refuses the samples tried" : "";
  return say`${code(awaited.event)} (${sayOrigin(next, awaited.event)}${absent}${blocked})`;
}

function sayUnexplained(timeline: FoldedTimeline, rows: AwaitedRow[], silentSources: string[]): Sentence {
  const events = rows.filter(({ next }) => !next).map(({ awaited }) => code(awaited.event));
  if (events.length === 0 || timeline.declaration.sources.every(readsEverySignal)) return [];
  const doubt = silentSources.length > 0 ? say`; probing ${listOf(silentSources.map(code))} gave no event at all` : [];
  return say` No source gave ${listOf(events, "or")} for the recorded and sample payloads${doubt}.`;
}

/** Of several commands, the best to suggest is the one that sends the signal which the run is parked on. */
function bestCommand(rows: AwaitedRow[], parkedOn: string | null | undefined): string | undefined {
  const usable = rows.filter(({ awaited }) => awaited.command && !awaited.blocked);
  const parked = usable.find(({ next }) => next?.row.kind === "signal" && next.row.signalName === parkedOn);
  return (parked ?? usable[0])?.awaited.command;
}

function waitingForDeclared(where: Sentence, nextRows: NextRow[]): FindingDraft {
  const names = nextRows.map(({ row }) =>
    row.kind === "signal" ? [code(row.signalName)] : say`the tool call ${code(row.nodeId)}`,
  );
  const awaits = nextRows.map(({ label, row }) => ({ event: label, source: rowName(row), blocked: false }));
  return { kind: "waiting", text: say`${where} for ${listOf(names, "or", MOST_NAMED)}.`, awaits };
}

/** What an active machine at the end of its run is waiting for. */
export function waitingFor(
  replay: Replay,
  timeline: FoldedTimeline,
  configuration: Configuration,
  approvals: Approval[],
): FindingDraft {
  const end = replay.rows.length;
  const where = say`Waiting in ${sayLeaves(timeline, configuration)}`;
  const declared = declaredNextRows(replay, timeline, end)?.filter(({ kind }) => kind !== "reject");
  if (declared?.length) return waitingForDeclared(where, declared);

  const { probed, silentSources } = probeNextRows(replay, timeline, end);
  const decided = decidedApproval(approvals, probed);
  const labels = new Map(openTransitions(timeline.chart, configuration).map(({ event, label }) => [event, label]));
  const rows = Array.from(labels, ([descriptor, label]): AwaitedRow => {
    const next = bestRowFor(descriptor, probed);
    const isAnswered = decided !== undefined && next?.origin === "approval";
    const command = next && !isAnswered ? commandFor(replay, next) : undefined;
    return { awaited: { event: label, source: next?.source ?? null, blocked: next?.taken === false, command }, next };
  });

  const tasks = replay.renderAt(end)?.tasks;
  const events = listOf(
    rows.map((row) => sayAwaited(row, tasks !== undefined)),
    "or",
    MOST_NAMED,
  );
  const answer = decided
    ? say` ${code(decided.nodeId)} was ${decided.status}, and gets its row at the next resume.`
    : [];
  const text =
    rows.length > 0
      ? say`${where} for ${events}.${sayUnexplained(timeline, rows, silentSources)}${answer}`
      : say`${where}, where no event is handled.`;
  const parkedOn = tasks?.find(({ kind }) => kind === "wait")?.event;
  const command = decided ? replay.program.commands?.resume(replay.record.run) : bestCommand(rows, parkedOn);
  return { kind: "waiting", text, awaits: rows.map(({ awaited }) => awaited), command };
}
