// Two aligned runs are read line by line. Line 0 is the start, and each later line holds a row of one run, or of both.
import type { Segment } from "./align-rows.ts";
import { type Both, SIDES, type Side } from "./sides.ts";

/** Where each run stands on a line. Past the last line, that is its end. */
export function positionsOnLine(segments: Segment[], line: number): Both<number> {
  const positions = { a: 0, b: 0 };
  let linesLeft = line;
  for (const { a, b, count } of segments) {
    if (linesLeft <= 0) break;
    const taken = Math.min(count, linesLeft);
    if (a >= 0) positions.a += taken;
    if (b >= 0) positions.b += taken;
    linesLeft -= taken;
  }
  return positions;
}

/** The line on which one run reaches a position. */
export function lineOfPosition(segments: Segment[], side: Side, position: number): number {
  if (position === 0) return 0;
  let line = 0;
  for (const segment of segments) {
    const start = segment[side];
    if (start >= 0 && position <= start + segment.count) return line + position - start;
    line += segment.count;
  }
  return line;
}

/** The first line on which both runs have reached their positions. */
export function lineOfPositions(segments: Segment[], { a, b }: Both<number>): number {
  return Math.max(lineOfPosition(segments, "a", a), lineOfPosition(segments, "b", b));
}

/** The runs that have a row on a line. */
export function sidesOnLine(segments: Segment[], line: number): Side[] {
  const before = positionsOnLine(segments, line - 1);
  const positions = positionsOnLine(segments, line);
  return SIDES.filter((side) => positions[side] > before[side]);
}
