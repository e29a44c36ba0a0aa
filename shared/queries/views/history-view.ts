import { framesOfTodaysRows } from "../../analysis/frames.ts";
import type { Replay } from "../../replay/replay.ts";
import { rowName, sameRow } from "../../runs/row.ts";
import type { Attempt, FrameSnapshot, RunHistory } from "../../runs/run.ts";
import { type FrameView, frameViews } from "./frame-views.ts";

export interface HistoryMark {
  kind: "rewind" | "retry";
  seq: number;
  text: string;
}

/** What the engine did around the rows, for the timeline. */
export interface HistoryView {
  frames: FrameView[];
  /** By a row's seq, the frame that holds the rows up to it as they are today. */
  frameOfSeq: Record<number, number>;
  marks: HistoryMark[];
  /** A branch has its parent's rows up to this seq, but for `except`. */
  inherited: { upTo: number; except: number[] };
}

function rewindMarks(replay: Replay, { frames, rewinds }: RunHistory): HistoryMark[] {
  return rewinds.map(({ fromFrame, toFrame }) => ({
    kind: "rewind",
    seq: frames.find(({ frameNo }) => frameNo === toFrame)?.horizon ?? replay.scope.log.top,
    text: `Rewound from frame ${fromFrame} to frame ${toFrame}`,
  }));
}

/** A task that finished twice has had its row replaced. */
function retryMarks(replay: Replay, attempts: Attempt[]): HistoryMark[] {
  const keyOf = ({ nodeId, iteration }: Pick<Attempt, "nodeId" | "iteration">): string => `${iteration} ${nodeId}`;
  const finished = new Set<string>();
  const retried = new Set<string>();
  for (const key of attempts.filter(({ state }) => state === "finished").map(keyOf)) {
    if (finished.has(key)) retried.add(key);
    finished.add(key);
  }
  if (retried.size === 0) return [];
  const replaced = replay.rows.filter((row) => row.kind === "output" && retried.has(keyOf(row)));
  return replaced.map((row) => ({
    kind: "retry",
    seq: row.seq,
    text: `${rowName(row)} was retried, and its row replaced`,
  }));
}

function inheritedRows(replay: Replay, firstSnapshot: FrameSnapshot | null): HistoryView["inherited"] {
  const upTo = replay.record.run.parent?.seq ?? firstSnapshot?.rows.at(-1)?.seq ?? -1;
  if (!firstSnapshot) return { upTo, except: [] };
  const parents = new Map(replay.decode(firstSnapshot.rows).map((row) => [row.seq, row]));
  const changed = replay.rows.slice(0, replay.positionOf(upTo)).filter((row) => {
    const original = parents.get(row.seq);
    return !original || !sameRow(row, original);
  });
  return { upTo, except: changed.map(({ seq }) => seq) };
}

/** `firstSnapshot` is what a fork started from. */
export function historyView(replay: Replay, history: RunHistory, firstSnapshot: FrameSnapshot | null): HistoryView {
  return {
    frames: frameViews(replay, history),
    frameOfSeq: Object.fromEntries(
      framesOfTodaysRows(history)
        .toReversed()
        .map(({ horizon, frameNo }) => [horizon, frameNo]),
    ),
    marks: [...rewindMarks(replay, history), ...retryMarks(replay, history.attempts)],
    inherited: inheritedRows(replay, firstSnapshot),
  };
}
