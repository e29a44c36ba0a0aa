import type { SourceLocation } from "../lint/finding.ts";
import type { Replay } from "../replay/replay.ts";
import type { Track } from "../replay/track.ts";
import { type Approval, hasEnded } from "../rows/run.ts";
import type { Locator } from "../source/locator.ts";
import { canFinish, sayLeaves } from "./active-states.ts";
import { resumeCommand } from "./commands.ts";
import { explain, finishedAt, locateCallback, sayBreach } from "./explain.ts";
import { type FindingKind, KINDS } from "./finding-kinds.ts";
import { code, rowLink, type Sentence, say, stateLink, textOf } from "./sentence.ts";
import { missedEvents, reusedTasks } from "./stuck.ts";
import { type Awaited, waitingFor } from "./waiting.ts";

export interface Finding {
  kind: FindingKind;
  machine: string | null;
  message: string;
  /** The message, with links. */
  text: Sentence;
  seq?: number;
  code?: string;
  command?: string;
  awaits?: Awaited[];
  location?: SourceLocation;
  /** For a missed event: the row after which it would have been in time. */
  inTimeAfter?: number;
}

/** Without it, `why` only finds out the kinds, which is all that a list of runs shows. */
export interface WhyDetail {
  approvals: Approval[];
  locator?: Locator;
}

type Draft = Omit<Finding, "message" | "machine">;

const ENDINGS: Record<string, string> = { cancelled: "was cancelled", continued: "continued as a new one" };

/** What the run waits for, or why it stopped: the most pressing finding first. */
export function why(replay: Replay, detail?: WhyDetail): Finding[] {
  const drafts = [
    ...ofRun(replay).map((draft) => ({ ...draft, machine: null })),
    ...[...replay.tracks.values()].flatMap((track) =>
      ofMachine(replay, track, detail).map((draft) => ({ ...draft, machine: track.id })),
    ),
  ];
  const [only] = replay.tracks.size === 1 ? replay.tracks.keys() : [];
  return drafts
    .map((draft) => ({ ...draft, machine: draft.machine ?? only ?? null, message: textOf(draft.text) }))
    .sort((a, b) => KINDS.indexOf(a.kind) - KINDS.indexOf(b.kind));
}

function ofRun(replay: Replay): Draft[] {
  const { run } = replay.record;
  const drafts: Draft[] = [];
  const error = replay.error();
  const machineFailed = [...replay.tracks.values()].some((track) => track.refusal || track.failure);
  if (error && !machineFailed) {
    drafts.push({ kind: "workflow-failed", text: [error.message], code: error.code, seq: error.seq });
  } else if (replay.tracks.size === 0) {
    const hint = replay.workflow?.smithers
      ? "Call useSmithersMachine() in it"
      : "Export a machine or defineFold() from it";
    const text = say`${code(run.workflow ?? "")} has no machine for this run, so there are only rows to show. ${hint} to get a chart.`;
    drafts.push({ kind: "no-machine", text });
  }
  if (run.awaitsResume) {
    const text = say`Nobody has resumed this ${run.awaitsResume === "fork" ? "fork" : "run since its rewind"}, though its status says ${run.status}.`;
    drafts.push({ kind: "not-resumed", text, command: resumeCommand(run, run.id, run.awaitsResume === "rewind") });
  } else if (run.status === "failed" && !error) {
    drafts.push({
      kind: "run-failed",
      text: say`The run failed: ${run.error?.message ?? "its store doesn't say why."}`,
      code: run.error?.code,
    });
  }
  return drafts;
}

function ofMachine(replay: Replay, track: Track, detail?: WhyDetail): Draft[] {
  const { refusal, failure } = track;
  const locator = detail?.locator;
  if (refusal) {
    const text = say`Smithers refuses to mount this machine: ${refusal.message} Instead: ${refusal.instead}`;
    return [
      {
        kind: "lint-failed",
        text,
        code: refusal.code,
        location: locator?.place(track.declaration.machine, refusal.place),
      },
    ];
  }
  const breaches = track.whole.fold ? track.whole.breaches() : [];
  const drafts: Draft[] = breaches
    .filter((breach, index) => breaches.findIndex((other) => other.code === breach.code) === index)
    .map((breach) => {
      const told = detail && explain(replay, track, replay.positionOf(breach.seq), { locator })?.breach;
      const text = say`At ${rowLink(breach.seq)}: ${told?.text ?? sayBreach(breach)}`;
      return { kind: "rule-broken", text, seq: breach.seq, code: breach.code, location: told?.location ?? undefined };
    });
  if (failure) {
    const { seq, error } = failure;
    const location = locateCallback(track, error.callback, locator) ?? undefined;
    return [
      ...drafts,
      {
        kind: "fold-failed",
        text: say`The fold stops at ${rowLink(seq)}. ${error.message}`,
        seq,
        code: error.code,
        location,
      },
    ];
  }
  return [...drafts, ...ofEnd(replay, track, detail)];
}

function ofEnd(replay: Replay, track: Track, detail?: WhyDetail): Draft[] {
  const { run } = replay.record;
  const end = replay.rows.length;
  const cursor = track.cursorAt(end);
  if (!cursor) return [];
  const { configuration } = cursor;
  const where = sayLeaves(track, configuration);
  if (configuration.status !== "active") {
    const seq = finishedAt(track, end);
    if (configuration.status !== "error")
      return [{ kind: "final", text: say`Finished in ${where} at ${rowLink(seq)}.`, seq }];
    return [
      {
        kind: "fold-failed",
        text: say`Stopped in ${where} by an error that no state handles, at ${rowLink(seq)}.`,
        seq,
      },
    ];
  }
  const render = replay.renderAt(end);
  if (render && !render.machines.includes(track.id))
    return [{ kind: "ended", text: say`No longer mounted; its rows leave it in ${where}.` }];

  const reusedOnes = reusedTasks(replay, track, cursor);
  const reused = reusedOnes.map(({ task, seq, state, enteredAt }): Draft => {
    const text = say`The task ${code(task.id)} is reused: it wrote ${rowLink(seq)}, and ${stateLink(state)} was last entered at ${rowLink(enteredAt)}. Smithers never runs a finished task again, so derive its id from a counter in context.`;
    return { kind: "task-id-reused", text, seq };
  });
  const missedOnes = missedEvents(replay, track, cursor);
  const missed = missedOnes.map(({ seq, type }): Draft => {
    const text = say`${code(type)} arrived at ${rowLink(seq)} and was dropped. The machine would take it now.`;
    const told = detail && explain(replay, track, replay.positionOf(seq))?.verdicts.find(({ event }) => event === type);
    const early = told?.inTimeAfter ?? -1;
    return { kind: "missed-event", text, seq, inTimeAfter: early > seq ? early : replay.seqAt(end) };
  });
  const ending = hasEnded(run) && (ENDINGS[run.status] ?? run.status);
  const couldGoOn = run.status !== "continued" && canFinish(track);
  if (ending && couldGoOn) {
    const [first] = reusedOnes;
    const cause = first ? say`, because the task ${code(first.task.id)} was reused` : [];
    return [
      { kind: "stranded", text: say`The run ${ending}, but its machine is stranded in ${where}${cause}.` },
      ...reused,
      ...missed,
    ];
  }
  if (ending) {
    const reason = run.status === "continued" ? "" : ", which has no final state,";
    return [{ kind: "ended", text: say`The run ${ending}, with its machine${reason} in ${where}.` }];
  }
  const waiting = detail ? waitingFor(replay, track, configuration, detail.approvals) : { text: [] };
  const commandFor = (type: string): string | undefined =>
    "awaits" in waiting ? waiting.awaits.find(({ event }) => event === type)?.command : undefined;
  return [
    ...reused,
    ...missed.map((draft, at) => ({ ...draft, command: commandFor(missedOnes[at].type) })),
    { kind: "waiting", ...waiting },
  ];
}
