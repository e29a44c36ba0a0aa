import type { Replay } from "../../replay/replay.ts";
import { rowLink, type Span } from "../../values/sentence.ts";
import type { Segment } from "./align-rows.ts";
import { positionsOnLine, sidesOnLine } from "./aligned-lines.ts";
import { type Both, SIDES, type Side } from "./sides.ts";

/** A line of two aligned runs on which something happens. */
export interface Landmark {
  line: number;
  /** The seq of its row, or the lower of two. -1 is the start. */
  seq: number;
  /** Whose seq that is, where the other run's row with that seq is on another line. */
  side?: Side;
}

export function landmarkOn(line: number, runs: Both<Replay>, segments: Segment[]): Landmark {
  if (line === 0) return { line, seq: -1 };
  const positions = positionsOnLine(segments, line);
  const seqOf = (side: Side): number => runs[side].seqAt(positions[side]);
  const [side] = sidesOnLine(segments, line).sort((one, other) => seqOf(one) - seqOf(other));
  const seq = seqOf(side);
  const isSharedSeq = SIDES.every((each) => runs[each].positionOf(seq) === positions[each]);
  return isSharedSeq ? { line, seq } : { line, seq, side };
}

export function landmarkLink({ seq, side }: Landmark): Span {
  return side ? { seq, text: `${side.toUpperCase()}'s row ${seq}` } : rowLink(seq);
}
