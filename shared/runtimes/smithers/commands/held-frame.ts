import { framesOfTodaysRows } from "../../../analysis/frames.ts";
import type { MachineTimeline } from "../../../replay/machine-timeline.ts";
import type { Replay } from "../../../replay/replay.ts";
import type { RunAccess } from "../../../replay/runtime.ts";
import { type Row, type SignalRow, sameRow } from "../../../runs/row.ts";
import type { Frame, Run, RunHistory } from "../../../runs/run.ts";
import type { OpenTask } from "../../../runs/standing.ts";
import { isPlain } from "../../../values/entries.ts";
import { deepEqual } from "../../../values/equal.ts";
import { type Sentence, say } from "../../../values/sentence.ts";

/** Each try reads a snapshot. */
const MOST_TRIED = 30;

/** A frame whose snapshot has exactly the run's first `position` rows. */
export interface HeldFrame {
  /** The run itself, or one that it inherited those rows from. */
  runId: string;
  frameNo: number;
  position: number;
  /** The fields in which this run's input differs from that run's. */
  input: Record<string, unknown>;
  history: RunHistory;
  /** The ids of the tasks that had finished by then. */
  passed: string[];
  /** The approvals that have been decided, then or since. */
  decided: OpenTask[];
}

/** The fields of `input` that differ from `base`, as a command would give them. */
export function changedInput({ program }: Replay, input: unknown, base: unknown): Record<string, unknown> {
  const [now, before] = [input, base].map((each) => program.decoder.asWritten("input", each));
  if (!isPlain(now) || !isPlain(before)) return {};
  return Object.fromEntries(Object.entries(now).filter(([name, value]) => !deepEqual(value, before[name])));
}

/** Whether every task that began or ended since the first frame with this one's rows had finished well by this one. */
function isSettled({ frames, attempts }: RunHistory, { horizon, at }: Frame): boolean {
  const since = (frames.find((frame) => frame.horizon === horizon) as Frame).at;
  const isBetween = (time: number | null): boolean => time !== null && since <= time && time < at;
  const between = attempts.filter(({ startedAt, finishedAt }) => isBetween(startedAt) || isBetween(finishedAt));
  return between.every(({ state, finishedAt }) => state === "finished" && (finishedAt ?? at) <= at);
}

/** Why a frame that was wanted is not the one that a command names. */
export function sayPassedOver(history: RunHistory, frameNo: number): Sentence {
  const frame = history.frames.find((each) => each.frameNo === frameNo);
  if (!frame) return say`The run has no frame ${frameNo}.`;
  return framesOfTodaysRows(history).includes(frame) && !isSettled(history, frame)
    ? say`At frame ${frameNo} a task had failed or was under way, and going on from there can't be rehearsed.`
    : say`Frame ${frameNo} doesn't hold the rows as they are today.`;
}

/**
 * The nearest first. Of frames with one horizon, the earliest has no task failed or listening yet, so a later one leads
 * only where it is wanted, and has none either.
 */
function candidatesOf(history: RunHistory, seq: number, wanted: number | undefined): Frame[] {
  const current = new Set(framesOfTodaysRows(history));
  const frames = history.frames.filter(({ horizon }) => horizon !== null && horizon <= seq);
  const chosen = frames.find((frame) => frame.frameNo === wanted && isSettled(history, frame));
  const rank = (frame: Frame): number =>
    4 * (frame.horizon as number) + 2 * Number(current.has(frame)) + Number(frame === chosen);
  return frames.sort((a, b) => rank(b) - rank(a)).slice(0, MOST_TRIED);
}

function decidedIn({ approvals }: RunHistory): OpenTask[] {
  const decided = approvals.filter(({ status }) => status !== "requested");
  return decided.map(({ nodeId, iteration, status }) => {
    const decision = { approved: status === "approved", by: null, note: null };
    return { nodeId, iteration, isMounted: true, kind: "approval", title: null, options: [], decision };
  });
}

async function nearestFrameOf(
  owner: Replay,
  replay: Replay,
  seq: number,
  { reader }: RunAccess,
  wanted: number | undefined,
): Promise<HeldFrame | undefined> {
  const runId = owner.record.run.id;
  const history = await reader.history(runId);
  const isTodays = (row: Row, index: number): boolean =>
    row.seq === replay.rows[index]?.seq && sameRow(row, replay.rows[index]);
  for (const { frameNo, at } of candidatesOf(history, seq, wanted)) {
    const snapshot = await reader.frame(runId, frameNo);
    if (!snapshot || !replay.decode(snapshot.rows).every(isTodays)) continue;
    const finished = history.attempts.filter(
      ({ state, finishedAt }) => state === "finished" && (finishedAt ?? at) <= at,
    );
    const timers = replay.renderAt(snapshot.rows.length)?.tasks.filter(({ table }) => table === null) ?? [];
    return {
      runId,
      frameNo,
      position: snapshot.rows.length,
      input: changedInput(replay, replay.scope.input, owner.scope.input),
      history,
      passed: timers.map(({ id }) => id).filter((id) => finished.some(({ nodeId }) => nodeId === id)),
      decided: decidedIn(history),
    };
  }
  return undefined;
}

/** The nearest frame at or before the position. A fork has none for the rows that it inherited, so its parents are asked. */
export async function nearestFrame(
  replay: Replay,
  position: number,
  access: RunAccess,
  wanted?: number,
): Promise<HeldFrame | undefined> {
  const asked = new Set<string>();
  let owner: Replay | undefined = replay;
  while (owner && !asked.has(owner.record.run.id)) {
    const { id, origin, parent }: Run = owner.record.run;
    asked.add(id);
    const frame = await nearestFrameOf(
      owner,
      replay,
      replay.seqAt(position),
      access,
      owner === replay ? wanted : undefined,
    );
    if (frame) return frame;
    owner = parent && (origin === "fork" || origin === "replay") ? await access.replay(parent.runId) : undefined;
  }
  return undefined;
}

function hasSameStates(replay: Replay, from: number, to: number): boolean {
  const timelines = [...replay.timelines.values()];
  const isSame = (timeline: MachineTimeline): boolean =>
    timeline.configurationAt(from)?.key === timeline.configurationAt(to)?.key;
  return timelines.length > 0 && timelines.every(isSame);
}

/** The signals that take a branch from the frame to the state at that position. Undefined where none can. */
export function signalsToReach(replay: Replay, frame: HeldFrame, position: number): SignalRow[] | undefined {
  const missing = replay.rows.slice(frame.position, position);
  if (missing.every((row) => row.kind === "signal")) return missing;
  return hasSameStates(replay, frame.position, position) ? [] : undefined;
}
