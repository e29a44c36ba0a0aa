import { rowName } from "../../rows/row.ts";
import type { Frame, FrameSnapshot, RunHistory } from "../../rows/run.ts";
import { sameRow } from "../open-run.ts";
import type { Replay } from "../replay.ts";

export interface Mark {
  kind: "rewind" | "retry";
  seq: number;
  text: string;
}

/** What the engine did around the rows, for the timeline. */
export interface HistoryView {
  frames: Frame[];
  marks: Mark[];
  /** A branch has its parent's rows up to this seq, but for `except`. */
  inherited: { upTo: number; except: number[] };
}

/** `origin` is a fork's first snapshot. */
export function historyView(
  replay: Replay,
  { frames, attempts, rewinds }: RunHistory,
  origin: FrameSnapshot | null,
): HistoryView {
  const marks: Mark[] = rewinds.map(({ fromFrame, toFrame }) => ({
    kind: "rewind",
    seq: frames.find(({ frameNo }) => frameNo === toFrame)?.horizon ?? replay.scope.log.top,
    text: `Rewound from frame ${fromFrame} to frame ${toFrame}`,
  }));
  const finished = new Set<string>();
  const retried = new Set<string>();
  for (const { nodeId, iteration } of attempts.filter(({ state }) => state === "finished")) {
    const key = `${iteration} ${nodeId}`;
    (finished.has(key) ? retried : finished).add(key);
  }
  for (const row of retried.size > 0 ? replay.rows : []) {
    if (row.kind !== "output" || !retried.has(`${row.iteration} ${row.nodeId}`)) continue;
    marks.push({ kind: "retry", seq: row.seq, text: `${rowName(row)} was retried, and its row replaced` });
  }

  const given = new Map(origin?.rows.map((row) => [row.seq, replay.decoder.row(row)]));
  const upTo = replay.record.run.parent?.seq ?? origin?.rows.at(-1)?.seq ?? -1;
  const early = origin ? replay.rows.slice(0, replay.positionOf(upTo)) : [];
  const except = early
    .filter((row) => !given.has(row.seq) || !sameRow(row, given.get(row.seq) ?? row))
    .map(({ seq }) => seq);
  return { frames: frames.map((frame) => ({ ...frame, mountedTaskIds: [] })), marks, inherited: { upTo, except } };
}
