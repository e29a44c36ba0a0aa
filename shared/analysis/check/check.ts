import type { ActorSystem } from "../../replay/actor-system.ts";
import type { Replay } from "../../replay/replay.ts";
import type { RunAccess } from "../../replay/runtime.ts";
import type { Frame, RunHistory } from "../../runs/run.ts";
import type { RunReader } from "../../runs/run-reader.ts";
import type { Mask } from "../../values/mask.ts";
import { checkFork } from "./check-fork.ts";
import { compareFrames } from "./check-frames.ts";
import { checkHistory } from "./check-history.ts";
import { type CheckResult, checkResult } from "./check-result.ts";
import { driftOf } from "./drift.ts";
import { FrameRenders, sayUnrenderable } from "./frame-renders.ts";
import { resumptionOf } from "./resumable.ts";

/** Compares today's code with all that is recorded of the run. `known` is its history, where the caller has it. */
export async function check(replay: Replay, access: RunAccess, known?: RunHistory): Promise<CheckResult> {
  const { run } = replay.record;
  if (replay.system) return checkRecording(run.id, replay.system, access.mask);
  const { reader } = access;
  const history = known ?? (await reader.history(run.id));
  const drift = await driftOf(replay, reader);
  const isNewFork = run.awaitsResume === "fork" && history.frames.length === 0;
  const result = isNewFork
    ? await checkFork(replay, access, drift)
    : await checkHistory(replay, access, history, drift);
  return { ...result, ...(await resumptionOf(replay, reader, drift)) };
}

export function checkRecording(run: string, system: ActorSystem, mask?: Mask): CheckResult {
  const { states, onlyStarts, ...found } = system.check(mask);
  return checkResult({ run, ...found }, { states });
}

/** The run's frames if today's code mounts the tasks of them all, and otherwise none. */
export async function matchingFrames(replay: Replay, reader: RunReader): Promise<Frame[]> {
  if (!replay.record.run.hasFrames || sayUnrenderable(replay)) return [];
  const renders = new FrameRenders(replay, reader, await reader.history(replay.scope.runId));
  return (await compareFrames(renders, renders.frames)).disagreement ? [] : renders.frames;
}
