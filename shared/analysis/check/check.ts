import type { Render } from "../../replay/render.ts";
import type { Replay } from "../../replay/replay.ts";
import { bareId, splitMountedId } from "../../runs/node-id.ts";
import type { CodeDrift, Frame, FrameSnapshot } from "../../runs/run.ts";
import { messageOf } from "../../values/error.ts";
import { plural } from "../../values/preview.ts";
import { listOf, textOf } from "../../values/sentence.ts";
import { hideUntilFit, UnseenRows } from "./check-races.ts";
import { type CheckResult, checkResult } from "./check-result.ts";

export interface RecordedFrames {
  frames: Frame[];
  snapshot(frameNo: number): Promise<FrameSnapshot | null>;
  drift(): Promise<CodeDrift>;
}

function mismatch(render: Render, frame: Frame): { missing: string[]; extra: string[] } {
  const recorded = new Set(frame.mountedTaskIds.map((id) => bareId(splitMountedId(id).nodeId)));
  const rendered = new Set(render.tasks.map(({ id }) => bareId(id)));
  const missing = render.opaque ? [] : [...recorded].filter((id) => !rendered.has(id));
  const extra = render.tasks.filter(({ id, maybe }) => !maybe && !recorded.has(bareId(id))).map(({ id }) => id);
  return { missing, extra };
}

/** How many tasks are amiss. */
export function distance(render: Render, frame: Frame): number {
  const { missing, extra } = mismatch(render, frame);
  return render.error === undefined ? missing.length + extra.length : Number.POSITIVE_INFINITY;
}

/** Renders today's workflow at each recorded frame, and compares what it mounts with the recording. */
export async function check(replay: Replay, recording: RecordedFrames): Promise<CheckResult> {
  const { run } = replay.record;
  if (replay.system) return checkResult({ run: run.id, ...replay.system.check() });
  const frames = recording.frames.filter(({ horizon }) => horizon !== null);
  const result = checkResult(
    { run: run.id, verdict: "unchecked", message: "It has no frames to compare." },
    { frames: frames.length },
  );
  if (frames.length === 0) return result;
  const differs = (frame: Frame, message: string): CheckResult => ({
    ...result,
    verdict: "differs",
    frame: frame.frameNo,
    seq: frame.horizon as number,
    message,
  });
  if (replay.problem) return differs(frames[0], replay.problem.message);
  const { workflow, engineName } = replay.program;
  if (!workflow) return differs(frames[0], `${run.workflow} no longer exports a ${engineName} workflow.`);

  const backlog = new UnseenRows();
  let before = 0;
  for (const frame of frames) {
    const position = replay.positionOf(frame.horizon);
    backlog.advance(frame, replay.rows.slice(before, position));
    before = position;
    const today = replay.renderAt(position) as Render;
    if (distance(today, frame) === 0) continue;
    // The snapshot has the payloads from before a retry, and the loops' iterations.
    const snapshot = await recording.snapshot(frame.frameNo);
    const rows = snapshot ? replay.decode(snapshot.rows) : replay.rows.slice(0, position);
    const iterations = today.readsIterations ? iterationsOf(frame, snapshot, today) : [undefined];
    const distanceWithout = (hidden: number[]): number => {
      const seen = rows.filter(({ seq }) => !hidden.includes(seq));
      return Math.min(...iterations.map((each) => distance(replay.renderOver(seen, each), frame)));
    };
    const ended = frame === frames.at(-1) && run.status !== "running";
    if (hideUntilFit(backlog.unseen(ended), distanceWithout)) continue;
    return differs(frame, `${sayMismatch(frame, today)} ${await likelyCause(replay, recording)}`);
  }
  return {
    ...result,
    verdict: "matches",
    message: `Today's code mounts the recorded tasks in ${plural(frames.length, "frame")}.`,
  };
}

/** The loops' iterations that a frame's render may have had: its snapshot's, or those that its task ids give. */
function iterationsOf(frame: Frame, snapshot: FrameSnapshot | null, render: Render): Record<string, number>[] {
  const loops = [...new Set(render.tasks.flatMap(({ loops: around }) => around))];
  const rounds = new Set(frame.mountedTaskIds.map((id) => splitMountedId(id).iteration));
  const fromIds = [...rounds].map((round) =>
    Object.fromEntries((loops.length ? loops : ["loop"]).map((id) => [id, round])),
  );
  // After a resume `ctx.iteration` is 0 for a while, whatever the round, just as it is where there is a second loop.
  return snapshot ? [snapshot.iterations, { ...snapshot.iterations, "": 0 }, ...fromIds] : fromIds;
}

function sayMismatch(frame: Frame, render: Render): string {
  const { missing, extra } = mismatch(render, frame);
  const where = `At frame ${frame.frameNo}`;
  if (render.error !== undefined) {
    return `${where} today's render fails: ${messageOf(render.error).replace(/\.?$/, ".")}`;
  }
  const [gone, added] = [missing, extra].map((ids) => textOf(listOf(ids)));
  if (missing.length === 0) return `${where} today's code also mounts ${added}.`;
  if (extra.length === 0) return `${where} the run mounted ${gone}, and today's code doesn't.`;
  return `${where} the run mounted ${gone}, and today's code mounts ${added}.`;
}

async function likelyCause({ file, record }: Replay, recording: RecordedFrames): Promise<string> {
  const drift = await recording.drift();
  const { env = [], inertCalls = [], missing = [] } = file?.host.surroundings() ?? {};
  const causes = [
    drift === "entry" && `${record.run.workflow} has changed since the run (its hash differs)`,
    drift === "imports" && `a file that ${record.run.workflow} imports has changed since the run (its hash differs)`,
    env.length > 0 && `the workflow reads ${textOf(listOf(env))} from the environment (try --env)`,
    inertCalls.length + missing.length > 0 &&
      `${textOf(listOf([...inertCalls, ...missing], "and", 3))} gave inert values`,
  ].filter((cause) => typeof cause === "string");
  if (causes.length > 0) return `Likely cause: ${causes.join("; or ")}.`;
  return "No change to its files was found, so look for a package, a data file or the clock that it reads.";
}
