import { messageOf } from "../error.ts";
import type { Drift } from "../replay/reads.ts";
import type { Replay } from "../replay/replay.ts";
import type { Render } from "../replay/sandbox/render.ts";
import type { Row } from "../rows/row.ts";
import type { Frame, FrameSnapshot } from "../rows/run.ts";
import { plural } from "../values/preview.ts";
import { listOf, textOf } from "./sentence.ts";

export interface CheckResult {
  run: string;
  verdict: "matches" | "differs" | "unchecked";
  message: string;
  /** How many frames were compared. */
  frames: number;
  /** The first frame that differs, and its horizon. */
  frame?: number;
  seq?: number;
}

export interface Recording {
  frames: Frame[];
  snapshot(frameNo: number): Promise<FrameSnapshot | null>;
  drift(): Promise<Drift>;
}

/** A signal stored this close to a frame may have come between its render and its snapshot. */
const RACE_MS = 100;
const MOST_UNSEEN = 64;

/** Without the `::n` and `@@…` that loops add. */
function bareId(mountedId: string): string {
  return mountedId.replace(/::\d+$/, "").replace(/@@.*$/, "");
}

function mismatch(render: Render, frame: Frame): { missing: string[]; extra: string[] } | undefined {
  const recorded = new Set(frame.mountedTaskIds.map(bareId));
  const rendered = new Set(render.tasks.map(({ id }) => bareId(id)));
  const missing = render.opaque ? [] : [...recorded].filter((id) => !rendered.has(id));
  const extra = render.tasks.filter(({ id, maybe }) => !maybe && !recorded.has(bareId(id))).map(({ id }) => id);
  return render.error !== undefined || missing.length + extra.length > 0 ? { missing, extra } : undefined;
}

/** The lists of rows that a frame's render may have seen: the snapshot's, less some of those that had just come in. */
function* sightings(rows: Row[], frame: Frame, seenBefore: number, lastFrame: boolean): Generator<Row[]> {
  yield rows;
  // A task's row leads to a frame of its own, so the last frame of a run has seen them all.
  const inFlight = (row: Row): boolean =>
    row.seq > seenBefore && (row.kind === "output" ? !lastFrame : row.at !== null && row.at >= frame.at - RACE_MS);
  const unseen = rows.slice(-MOST_UNSEEN).filter(inFlight);
  for (let count = 1; count <= unseen.length; count++) {
    const hidden = new Set(unseen.slice(-count));
    yield rows.filter((row) => !hidden.has(row));
  }
  for (const hidden of unseen.slice(0, -1)) yield rows.filter((row) => row !== hidden);
}

/** Renders today's workflow at each recorded frame, and compares what it mounts with the recording. */
export async function check(replay: Replay, recording: Recording): Promise<CheckResult> {
  const { run } = replay.record;
  const frames = recording.frames.filter(({ horizon }) => horizon !== null);
  const result = { run: run.id, frames: frames.length };
  if (frames.length === 0) return { ...result, verdict: "unchecked", message: "It has no frames to compare." };
  const differs = (frame: Frame, message: string): CheckResult => ({
    ...result,
    verdict: "differs",
    frame: frame.frameNo,
    seq: frame.horizon as number,
    message,
  });
  if (replay.problem) return differs(frames[0], replay.problem.message);
  if (!replay.workflow?.smithers) return differs(frames[0], `${run.workflow} no longer exports a Smithers workflow.`);

  let seenBefore = -1;
  for (const frame of frames) {
    const horizon = frame.horizon as number;
    const today = replay.renderAt(replay.positionOf(horizon)) as Render;
    const found = mismatch(today, frame);
    let seen = horizon;
    if (found) {
      // The snapshot has the payloads from before a retry, and the loops' iterations.
      const snapshot = await recording.snapshot(frame.frameNo);
      const rows =
        snapshot?.rows.map((row) => replay.decoder.row(row)) ?? replay.rows.slice(0, replay.positionOf(horizon));
      const last = frame === frames.at(-1) && run.status !== "running";
      const iterations = today.readsIterations ? [snapshot?.iterations, ...roundsOf(frame, today)] : [undefined];
      let fits: Row[] | undefined;
      for (const sighting of sightings(rows, frame, seenBefore, last)) {
        if (iterations.some((each) => !mismatch(replay.renderOver(sighting, each), frame))) fits = sighting;
        if (fits) break;
      }
      if (!fits) return differs(frame, `${sayMismatch(frame, today, found)} ${await likelyCause(replay, recording)}`);
      const shown = fits;
      seen = (rows.find((row, index) => row !== shown[index])?.seq ?? horizon + 1) - 1;
    }
    // The next frame has seen at least one more of the rows that this one hadn't.
    seenBefore = Math.min(horizon, replay.rows[replay.positionOf(seen)]?.seq ?? horizon);
  }
  return {
    ...result,
    verdict: "matches",
    message: `Today's code mounts the recorded tasks in ${plural(frames.length, "frame")}.`,
  };
}

/** The loops' iterations, as the frame's own task ids give them. */
function roundsOf(frame: Frame, render: Render): Record<string, number>[] {
  const loops = [...new Set(render.tasks.flatMap(({ loops: around }) => around))];
  const rounds = new Set(frame.mountedTaskIds.map((id) => Number(id.split("::").at(-1))));
  return [...rounds].map((round) => Object.fromEntries((loops.length ? loops : ["loop"]).map((loop) => [loop, round])));
}

function sayMismatch(frame: Frame, render: Render, { missing, extra }: { missing: string[]; extra: string[] }): string {
  const place = `At frame ${frame.frameNo}`;
  if (render.error !== undefined)
    return `${place} today's render fails: ${messageOf(render.error).replace(/\.?$/, ".")}`;
  const [gone, added] = [missing, extra].map((ids) => textOf(listOf(ids)));
  if (missing.length === 0) return `${place} today's code also mounts ${added}.`;
  if (extra.length === 0) return `${place} the run mounted ${gone}, and today's code doesn't.`;
  return `${place} the run mounted ${gone}, and today's code mounts ${added}.`;
}

async function likelyCause({ workflow, record }: Replay, recording: Recording): Promise<string> {
  const drift = await recording.drift();
  const { env = [], inertCalls = [], missing = [] } = workflow?.surroundings() ?? {};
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
