// Linked playheads stand on one line of the aligned rows, so their seqs differ once a run has a row of its own. The
// address then names both seqs, as it does for unlinked ones.
import { useState } from "react";
import type { Segment } from "../../../shared/analysis/compare/align-rows.ts";
import {
  lineOfPosition,
  lineOfPositions,
  positionsOnLine,
  sidesOnLine,
} from "../../../shared/analysis/compare/aligned-lines.ts";
import { type Both, SIDES, type Side } from "../../../shared/analysis/compare/sides.ts";
import type { RunView } from "../../../shared/queries/views/run-view.ts";
import { countUpTo } from "../../../shared/values/sorted.ts";
import { type Route, shift, useRoute } from "../../state/route.ts";

export type CompareRoute = Route & { screen: "compare" };

export interface Playheads {
  isLinked: boolean;
  /** Set where they are linked, on a row that only this side has. */
  loneSide: Side | undefined;
  /** The side that the transport moves while they are unlinked. */
  steered: Side;
  steer(side: Side): void;
  toggleLink(): void;
  /** Links them, on that line. `move` says whether Back undoes it. */
  toLine(line: number, move?: (change: Partial<Route>) => void): void;
  /** To a row of that side. Without one, -1 is the start and any other seq the end. */
  seek(seq: number, side?: Side): void;
  step(by: number): void;
  isAtEnd(): boolean;
}

const END = Number.POSITIVE_INFINITY;

/** Until the runs have been compared, their rows face each other in order. */
function inOrder({ a, b }: Both<ArrayLike<number>>): Segment[] {
  const paired = Math.min(a.length, b.length);
  return [
    { same: false, a: 0, b: 0, count: paired },
    { same: false, a: paired, b: -1, count: a.length - paired },
    { same: false, a: -1, b: paired, count: b.length - paired },
  ];
}

export function usePlayheads(
  route: CompareRoute,
  views: Both<RunView> | undefined,
  aligned: Segment[] | undefined,
): Playheads {
  const [wasUnlinked, setWasUnlinked] = useState(false);
  const [steered, steer] = useState<Side>("a");
  const seqs = { a: views?.a.seqs ?? [], b: views?.b.seqs ?? [] };
  const segments = aligned ?? inOrder(seqs);

  const seqAt = (side: Side, position: number): number => seqs[side][Math.min(position, seqs[side].length) - 1] ?? -1;
  const positionsOf = ({ at = END, atB = at }: Pick<CompareRoute, "at" | "atB">): Both<number> => ({
    a: countUpTo(seqs.a, at),
    b: countUpTo(seqs.b, atB),
  });
  /** The route that was drawn may be a key press behind. */
  const asked = (): Both<number> => positionsOf(useRoute.getState().route as CompareRoute);
  const areSame = (one: Both<number>, other: Both<number>): boolean => one.a === other.a && one.b === other.b;

  const drawn = positionsOf(route);
  const drawnLine = lineOfPositions(segments, drawn);
  const isOnLine = areSame(drawn, positionsOnLine(segments, drawnLine));
  const isLinked = route.atB === undefined || (isOnLine && !wasUnlinked);
  const withRow = isLinked && isOnLine ? sidesOnLine(segments, drawnLine) : [];
  const loneSide = withRow.length === 1 ? withRow[0] : undefined;

  function toLine(line: number, move = shift): void {
    const positions = positionsOnLine(segments, line);
    const [at, atB] = SIDES.map((side) => seqAt(side, positions[side]));
    const further = { at: Math.max(at, atB), atB: undefined };
    setWasUnlinked(false);
    move(areSame(positionsOf(further), positions) ? further : { at, atB });
  }

  function moveOne(side: Side, position: number): void {
    setWasUnlinked(true);
    steer(side);
    shift(side === "a" ? { at: seqAt(side, position) } : { atB: seqAt(side, position) });
  }

  function seek(seq: number, side?: Side): void {
    if (!isLinked) {
      moveOne(side ?? steered, countUpTo(seqs[side ?? steered], seq));
    } else if (side) {
      // Past the end of one run, the other may go on.
      const owner = [side, ...SIDES].find((each) => seq <= seqAt(each, END)) ?? side;
      toLine(lineOfPosition(segments, owner, countUpTo(seqs[owner], seq)));
    } else {
      toLine(seq < 0 ? 0 : END);
    }
  }

  function step(by: number): void {
    if (isLinked) toLine(lineOfPositions(segments, asked()) + by);
    else moveOne(steered, asked()[steered] + by);
  }

  function toggleLink(): void {
    const positions = asked();
    if (isLinked) {
      setWasUnlinked(true);
      shift({ at: seqAt("a", positions.a), atB: seqAt("b", positions.b) });
    } else {
      toLine(lineOfPosition(segments, steered, positions[steered]));
    }
  }

  const isAtEnd = (): boolean => (isLinked ? SIDES : [steered]).every((side) => asked()[side] === seqs[side].length);
  return { isLinked, loneSide, steered, steer, toggleLink, toLine, seek, step, isAtEnd };
}
