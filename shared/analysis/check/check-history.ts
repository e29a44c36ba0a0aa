import type { Render } from "../../replay/render.ts";
import type { Replay } from "../../replay/replay.ts";
import type { RunAccess } from "../../replay/runtime.ts";
import type { Row } from "../../runs/row.ts";
import { type CodeDrift, type Frame, hasEnded, type RunHistory } from "../../runs/run.ts";
import { plural } from "../../values/preview.ts";
import { listOf, textOf } from "../../values/sentence.ts";
import { compareFrames } from "./check-frames.ts";
import { LoopCheck } from "./check-loops.ts";
import { compareOpenTasks, tasksUnderWay } from "./check-open-tasks.ts";
import { comparePolicies } from "./check-policies.ts";
import { comparePrompts } from "./check-prompts.ts";
import { type CheckBasis, type CheckResult, checkResult, type Disagreement, sayBasis } from "./check-result.ts";
import { compareOutputs, refusalAfter } from "./check-rows.ts";
import { isEdit, likelyCause } from "./drift.ts";
import { FrameRenders, sayUnrenderable } from "./frame-renders.ts";

function earliest(disagreements: (Disagreement | undefined)[]): Disagreement | undefined {
  return disagreements.filter((each) => each !== undefined).sort((a, b) => a.seq - b.seq)[0];
}

function sayAgreement(basis: CheckBasis, changedPrompts: number): string {
  if (changedPrompts === 0) return `Today's code agrees with ${sayBasis(basis)}.`;
  return `Today's code agrees with ${sayBasis({ ...basis, prompts: 0 })}, but changes ${plural(changedPrompts, "prompt")}.`;
}

function sayUnseen(history: RunHistory, later: Row[], fits: Map<Frame, Render>): string[] {
  const gone = history.frames.filter(({ horizon }) => horizon === null).length;
  const seqs = textOf(listOf(later.map(({ seq }) => String(seq))));
  return [
    gone > 0 && `${plural(gone, "frame")} can't be compared without a snapshot.`,
    later.length > 0 && `No frame shows what the run made of ${later.length === 1 ? "row" : "rows"} ${seqs}.`,
    [...fits.values()].some(({ opaque }) => opaque) && "A component mounts tasks whose ids a replay can't know.",
  ].filter((text) => text !== false);
}

/** Checks a run by its own frames, attempts and rows, and by what it waits for. */
export async function checkHistory(
  replay: Replay,
  { reader, mask }: RunAccess,
  history: RunHistory,
  drift: CodeDrift,
): Promise<CheckResult> {
  const { run } = replay.record;
  const renders = new FrameRenders(replay, reader, history);
  const { frames } = renders;
  if (frames.length === 0)
    return checkResult({ run: run.id, verdict: "unchecked", message: "It has no frames to compare." });
  const [first, last] = [frames[0], frames[frames.length - 1]];
  const problem = sayUnrenderable(replay);
  if (problem) {
    const where = { frames: frames.length, frame: first.frameNo, seq: first.horizon as number };
    return checkResult({ run: run.id, verdict: "differs", message: problem, ...where });
  }

  const { fits, disagreement: inFrames } = await compareFrames(renders, frames);
  const lastRender = fits.get(last);
  const open = lastRender ? tasksUnderWay(run) : [];
  const loops = new LoopCheck(renders, fits, history.attempts);
  const wasAsked = history.attempts.length + history.approvals.length > 0;
  const prompts = await comparePrompts(renders, wasAsked ? await reader.prompts({ run: run.id }) : [], drift, mask);
  // The rows in a fork's first frame are its parent's.
  const isBranch = run.origin === "fork" || run.origin === "replay";
  const disagreement = earliest([
    inFrames,
    compareOutputs(renders, fits, isBranch ? (first.horizon as number) : -1),
    await loops.extraRound(),
    await loops.missingRound(),
    lastRender && compareOpenTasks(open, last, lastRender),
    await comparePolicies(renders, fits, history, reader),
    isEdit(drift) && !hasEnded(run) ? refusalAfter(replay, last.horizon as number) : undefined,
    prompts.disagreement,
  ]);

  const later = replay.rows.slice(replay.positionOf(last.horizon));
  const basis = {
    frames: fits.size + (inFrames ? 1 : 0),
    laterRows: inFrames ? 0 : later.filter(({ kind }) => kind === "output").length,
    openTasks: open.length,
    prompts: prompts.compared,
    states: 0,
  };
  const found = {
    run: run.id,
    frames: frames.length,
    prompts: prompts.changes.map(({ task }) => task),
    promptChanges: prompts.changes,
    unseen: [...sayUnseen(history, later, fits), ...prompts.unseen],
  };
  if (!disagreement) {
    return checkResult({ ...found, verdict: "matches", message: sayAgreement(basis, found.prompts.length) }, basis);
  }
  const message = `${disagreement.message} ${likelyCause(replay, drift)}`;
  return checkResult({ ...found, verdict: "differs", ...disagreement, message }, basis);
}
