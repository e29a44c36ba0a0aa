import type { ActorSystem } from "../../replay/actor-system.ts";
import type { Replay } from "../../replay/replay.ts";
import type { RunAccess } from "../../replay/runtime.ts";
import { type CodeDrift, type Frame, hasEnded, type RunHistory } from "../../runs/run.ts";
import type { RunReader } from "../../runs/run-reader.ts";
import type { Mask } from "../../values/mask.ts";
import { plural } from "../../values/preview.ts";
import { listOf, textOf } from "../../values/sentence.ts";
import { compareFrames } from "./check-frames.ts";
import { compareOpenTasks, tasksUnderWay } from "./check-open-tasks.ts";
import { comparePrompts } from "./check-prompts.ts";
import { type CheckResult, checkResult, type Departure, sayBasis } from "./check-result.ts";
import { compareOutputs, refusalAfter } from "./check-rows.ts";
import { driftOf, isEdit, likelyCause } from "./drift.ts";
import { FrameRenders } from "./frame-renders.ts";
import { resumptionOf } from "./resumable.ts";

/** Compares today's code with all that is recorded of the run. */
export async function check(replay: Replay, access: RunAccess, known?: RunHistory): Promise<CheckResult> {
  const { run } = replay.record;
  if (replay.system) return checkRecording(run.id, replay.system);
  if (!run.hasFrames) return unchecked(replay, "It has no frames to compare.");
  const { reader } = access;
  const history = known ?? (await reader.history(run.id));
  const drift = await driftOf(replay, reader);
  const isNewFork = run.awaitsResume === "fork" && history.frames.length === 0;
  const result = isNewFork
    ? await checkFork(replay, access, drift)
    : await checkHistory(replay, reader, history, drift);
  return { ...result, ...(await resumptionOf(replay, reader, drift)) };
}

export function checkRecording(run: string, system: ActorSystem, mask?: Mask): CheckResult {
  const { states, ...found } = system.check(mask);
  return checkResult({ run, ...found }, { states });
}

/** The run's frames if today's code mounts the tasks of them all, and otherwise none. */
export async function matchingFrames(replay: Replay, reader: RunReader): Promise<Frame[]> {
  if (!replay.record.run.hasFrames || sayUnrenderable(replay)) return [];
  const renders = new FrameRenders(replay, reader, await reader.history(replay.scope.runId));
  return (await compareFrames(renders, renders.frames)).departure ? [] : renders.frames;
}

function unchecked({ scope }: Replay, message: string): CheckResult {
  return checkResult({ run: scope.runId, verdict: "unchecked", message });
}

function sayUnrenderable({ problem, program, record }: Replay): string | undefined {
  if (problem) return problem.message;
  return program.workflow ? undefined : `${record.run.workflow} no longer exports a ${program.engineName} workflow.`;
}

function earliest(departures: (Departure | undefined)[]): Departure | undefined {
  return departures.filter((each) => each !== undefined).sort((a, b) => a.seq - b.seq)[0];
}

/** A fork that was never resumed has only the past that it took over, which its parent's frames tell. */
async function checkFork(fork: Replay, access: RunAccess, drift: CodeDrift): Promise<CheckResult> {
  const { id, parent, createdAt } = fork.record.run;
  const source = parent && (await access.replay(parent.runId));
  const history = source && (await access.reader.history(source.scope.runId));
  // A rewind of the parent gives the same numbers to other frames.
  const frames = history?.frames.filter(({ frameNo, at }) => frameNo <= (parent?.frameNo ?? -1) && at <= createdAt);
  if (!source || !history || !frames?.length) {
    return unchecked(fork, "It was never resumed, and the frames that it was forked from are gone.");
  }
  const renders = new FrameRenders(source, access.reader, history);
  const problem = sayUnrenderable(source);
  const inherited = renders.frames.filter((frame) => frames.includes(frame));
  const departure = problem ? { seq: -1, message: problem } : (await compareFrames(renders, inherited)).departure;
  const basis = { frames: inherited.length };
  const unseen = ["It was never resumed, so nothing shows what it would mount next."];
  if (departure) {
    const message = `${departure.message} That is in its parent's past, which it took over. ${likelyCause(fork, drift)}`;
    return checkResult({ run: id, verdict: "differs", ...departure, message, unseen }, basis);
  }
  const message = `Today's code agrees with the ${plural(inherited.length, "frame")} that it took over from its parent.`;
  return checkResult({ run: id, verdict: "matches", message, unseen }, basis);
}

async function checkHistory(
  replay: Replay,
  reader: RunReader,
  history: RunHistory,
  drift: CodeDrift,
): Promise<CheckResult> {
  const { run } = replay.record;
  const renders = new FrameRenders(replay, reader, history);
  const { frames } = renders;
  const [first] = frames;
  const last = frames[frames.length - 1];
  if (!first) return unchecked(replay, "It has no frames to compare.");
  const problem = sayUnrenderable(replay);
  if (problem) {
    const where = { frames: frames.length, frame: first.frameNo, seq: first.horizon as number };
    return checkResult({ run: run.id, verdict: "differs", message: problem, ...where });
  }

  const horizon = last.horizon as number;
  const { fits, departure: inFrames } = await compareFrames(renders, frames);
  const lastRender = fits.get(last);
  const open = lastRender ? tasksUnderWay(run) : [];
  const recorded = history.attempts.length > 0 ? await reader.prompts({ run: run.id }) : [];
  const prompts = await comparePrompts(renders, recorded, { isSameCode: drift === "same" });
  // The rows of a fork's first frame are its parent's.
  const inOutputs = compareOutputs(
    replay,
    fits,
    run.parent && run.origin !== "subflow" ? (first.horizon as number) : -1,
  );
  const mayGoOn = !hasEnded(run) || run.status === "failed";
  const departure = earliest([
    inFrames,
    inOutputs,
    lastRender && compareOpenTasks(open, last, lastRender),
    isEdit(drift) && mayGoOn ? refusalAfter(replay, horizon) : undefined,
    prompts.departure,
  ]);

  const later = replay.rows.slice(replay.positionOf(horizon));
  const basis = {
    frames: fits.size + (inFrames ? 1 : 0),
    laterRows: inFrames ? 0 : later.filter(({ kind }) => kind === "output").length,
    openTasks: open.length,
    prompts: prompts.compared,
    states: 0,
  };
  const gone = history.frames.length - frames.length;
  const unseen = [
    gone > 0 && `The snapshots of ${plural(gone, "frame")} are gone.`,
    later.length > 0 && `No frame shows what the run made of ${sayRows(later)}.`,
    [...fits.values()].some(({ opaque }) => opaque) && "A component mounts tasks whose ids a replay can't know.",
    ...prompts.unseen,
  ].filter((text) => text !== false);
  const found = {
    run: run.id,
    frames: frames.length,
    prompts: prompts.changes.map(({ task }) => task),
    promptChanges: prompts.changes,
    unseen,
  };
  if (departure) {
    const message = `${departure.message} ${likelyCause(replay, drift)}`;
    return checkResult({ ...found, verdict: "differs", ...departure, message }, basis);
  }
  const changed = found.prompts.length;
  const agreement = `Today's code agrees with ${sayBasis({ ...basis, prompts: changed > 0 ? 0 : basis.prompts })}`;
  const message = changed > 0 ? `${agreement}, but changes ${plural(changed, "prompt")}.` : `${agreement}.`;
  return checkResult({ ...found, verdict: "matches", message }, basis);
}

function sayRows(rows: { seq: number }[]): string {
  return `${rows.length === 1 ? "row" : "rows"} ${textOf(listOf(rows.map(({ seq }) => String(seq))))}`;
}
