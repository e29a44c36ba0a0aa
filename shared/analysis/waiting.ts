import type { Configuration } from "../fold/configuration.ts";
import type { Replay } from "../replay/replay.ts";
import type { Track } from "../replay/track.ts";
import { rowName } from "../rows/row.ts";
import type { Approval } from "../rows/run.ts";
import { matchesDescriptor, openTransitions, sayLeaves } from "./active-states.ts";
import { deliverCommand, resumeCommand } from "./commands.ts";
import { solmyrMoves } from "./moves.ts";
import { type Offer, offersAt } from "./offers.ts";
import { code, listOf, type Sentence, say } from "./sentence.ts";

/** An event that the machine would take, and where it could come from. */
export interface Awaited {
  event: string;
  /** Null where no source was seen to give it. */
  source: string | null;
  /** A guard would refuse every sample that was tried. */
  blocked: boolean;
  command?: string;
}

function sayOrigin({ kind, row, task }: Offer): Sentence {
  const name = code(rowName(row));
  if (kind === "signal") return say`the signal ${name}`;
  if (!task && row.kind === "output") return say`a row in ${code(row.table)}`;
  return say`${{ approval: "the approval", timeout: "the timeout of", output: "the task" }[kind]} ${name}`;
}

/** What an active machine at the end of its run is waiting for. */
export function waitingFor(
  replay: Replay,
  track: Track,
  configuration: Configuration,
  approvals: Approval[],
): { text: Sentence; awaits: Awaited[]; command?: string } {
  const { run } = replay.record;
  const where = say`Waiting in ${sayLeaves(track, configuration)}`;
  const moves = solmyrMoves(replay, track, replay.rows.length)?.filter(({ kind }) => kind !== "reject");
  if (moves?.length) {
    const names = moves.map(({ row }) =>
      row.kind === "signal" ? [code(row.signalName)] : say`the tool call ${code(row.nodeId)}`,
    );
    const awaits = moves.map(({ label, row }) => ({ event: label, source: rowName(row), blocked: false }));
    return { text: say`${where} for ${listOf(names, "or", 8)}.`, awaits };
  }
  const labels = new Map(openTransitions(track.chart, configuration).map(({ event, label }) => [event, label]));
  const { offers, opaque } = offersAt(replay, track, replay.rows.length);
  const resume = run.store === "smithers" ? resumeCommand(run, run.id, run.awaitsResume === "rewind") : undefined;
  const mounted = replay.renderAt(replay.rows.length)?.tasks;
  const decided = approvals.find(({ nodeId, status }) =>
    offers.some(
      ({ kind, task }) =>
        kind === "approval" && task?.id === nodeId && status !== "requested" && task.loops.length === 0,
    ),
  );

  const found = [...labels].map(([descriptor, label]) => {
    const giving = offers.filter(({ events }) => events.some(({ type }) => matchesDescriptor(descriptor, type)));
    const rank = ({ taken, task, kind }: Offer): number =>
      Number(taken) * 2 + Number(Boolean(task) || kind === "signal");
    const offer: Offer | undefined = giving.toSorted((a, b) => rank(b) - rank(a))[0];
    const deliver = offer && deliverCommand(run.id, offer.row, offer.kind === "approval" && offer.task !== undefined);
    const command =
      deliver && resume && !(decided && offer.kind === "approval") ? `${deliver} && ${resume}` : undefined;
    const awaited: Awaited = { event: label, source: offer?.source ?? null, blocked: offer?.taken === false, command };
    return { awaited, offer };
  });

  const sayOne = ({ awaited, offer }: (typeof found)[number]): Sentence => {
    if (!offer) return [code(awaited.event)];
    const blocked = awaited.blocked ? ", though a guard refuses the samples tried" : "";
    const absent = mounted && !offer.task && offer.kind !== "signal" ? ", which no mounted task writes" : "";
    const sameName = offer.kind === "signal" && rowName(offer.row) === awaited.event;
    return say`${code(awaited.event)} (${sameName ? "a signal" : sayOrigin(offer)}${absent}${blocked})`;
  };
  const lost = found.filter(({ offer }) => !offer).map(({ awaited }) => code(awaited.event));
  const declares = track.declaration.sources.some(
    (source) => source.kind !== "eventReceived" || source.signalName !== null,
  );
  const doubt = opaque.length > 0 ? say`; probing ${listOf(opaque.map(code))} gave no event at all` : [];
  const unknown =
    lost.length > 0 && declares
      ? say` No source gave ${listOf(lost, "or")} for the recorded and sample payloads${doubt}.`
      : [];
  const answer = decided
    ? say` ${code(decided.nodeId)} was ${decided.status}, and gets its row at the next resume.`
    : [];
  const text =
    found.length > 0
      ? say`${where} for ${listOf(found.map(sayOne), "or", 8)}.${unknown}${answer}`
      : say`${where}, where no event is handled.`;
  // Of several, the best to suggest is the one that the run is parked on.
  const parkedOn = mounted?.find(({ kind }) => kind === "wait")?.event;
  const commands = found.filter(({ awaited }) => awaited.command && !awaited.blocked);
  const first =
    commands.find(({ offer }) => offer?.row.kind === "signal" && offer.row.signalName === parkedOn) ?? commands[0];
  return { text, awaits: found.map(({ awaited }) => awaited), command: decided ? resume : first?.awaited.command };
}
