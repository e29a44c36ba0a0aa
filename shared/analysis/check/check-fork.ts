import type { Replay } from "../../replay/replay.ts";
import type { RunAccess } from "../../replay/runtime.ts";
import type { CodeDrift } from "../../runs/run.ts";
import { plural } from "../../values/preview.ts";
import { compareFrames } from "./check-frames.ts";
import { type CheckResult, checkResult } from "./check-result.ts";
import { refusalAfter } from "./check-rows.ts";
import { isEdit, likelyCause } from "./drift.ts";
import { FrameRenders, sayUnrenderable } from "./frame-renders.ts";

/**
 * A fork that was never resumed has only the past that it took over. Its own input may be another, and some rows may
 * have been reset, so that past is checked in its parent.
 */
export async function checkFork(fork: Replay, access: RunAccess, drift: CodeDrift): Promise<CheckResult> {
  const { id: run, parent, createdAt } = fork.record.run;
  const source = parent && (await access.replay(parent.runId));
  const renders = source && new FrameRenders(source, access.reader, await access.reader.history(source.scope.runId));
  // After a rewind of the parent, other frames have the same numbers.
  const frames = renders?.frames.filter(({ frameNo, at }) => frameNo <= (parent?.frameNo ?? -1) && at <= createdAt);
  if (!renders || !frames?.length) {
    const message = "It was never resumed, and the frames that it was forked from are gone.";
    return checkResult({ run, verdict: "unchecked", message });
  }
  const problem = sayUnrenderable(renders.replay);
  if (problem) return checkResult({ run, verdict: "differs", message: problem, seq: -1 });

  const { fits, disagreement: inPast } = await compareFrames(renders, frames);
  const horizon = frames[frames.length - 1].horizon as number;
  const disagreement = inPast ?? (isEdit(drift) ? refusalAfter(fork, horizon) : undefined);
  const basis = { frames: fits.size + (inPast ? 1 : 0) };
  const found = { run, frames: frames.length, unseen: ["It was never resumed, so it has no frame of its own."] };
  if (disagreement) {
    const whose = inPast ? " That frame is its parent's." : "";
    const message = `${disagreement.message}${whose} ${likelyCause(fork, drift)}`;
    return checkResult({ ...found, verdict: "differs", ...disagreement, message }, basis);
  }
  const message = `Today's code agrees with the ${plural(frames.length, "frame")} that it took over from its parent.`;
  return checkResult({ ...found, verdict: "matches", message }, basis);
}
