import { diffArrays } from "diff";
import { type Row, sameRow } from "../../runs/row.ts";

/** Rows that face each other, as indexes: `count` from `a` in one run and from `b` in the other. -1 is no row. */
export interface Segment {
  same: boolean;
  a: number;
  b: number;
  count: number;
}

/** Past this many added and dropped rows, the rest are paired in order. */
const MOST_EDITS = 400;

/** How many rows at the start are the same in both, seqs included. */
export function countShared(a: Row[], b: Row[]): number {
  const most = Math.min(a.length, b.length);
  let shared = 0;
  while (shared < most && a[shared].seq === b[shared].seq && sameRow(a[shared], b[shared])) shared++;
  return shared;
}

export function alignRows(a: Row[], b: Row[], shared: number): Segment[] {
  const segments: Segment[] = [];
  let nextA = 0;
  let nextB = 0;

  function addSame(count: number): void {
    if (count > 0) segments.push({ same: true, a: nextA, b: nextB, count });
    nextA += count;
    nextB += count;
  }

  /** They face each other for as long as both sides have rows. */
  function addDifferent(inA: number, inB: number): void {
    const paired = Math.min(inA, inB);
    if (paired > 0) segments.push({ same: false, a: nextA, b: nextB, count: paired });
    if (inA > paired) segments.push({ same: false, a: nextA + paired, b: -1, count: inA - paired });
    if (inB > paired) segments.push({ same: false, a: -1, b: nextB + paired, count: inB - paired });
    nextA += inA;
    nextB += inB;
  }

  addSame(shared);
  const changes = diffArrays(a.slice(shared), b.slice(shared), { comparator: sameRow, maxEditLength: MOST_EDITS });
  let onlyInA = 0;
  let onlyInB = 0;
  for (const { added, removed, count } of changes ?? []) {
    if (added) {
      onlyInB += count;
    } else if (removed) {
      onlyInA += count;
    } else {
      addDifferent(onlyInA, onlyInB);
      addSame(count);
      onlyInA = 0;
      onlyInB = 0;
    }
  }
  addDifferent(a.length - nextA, b.length - nextB);
  return segments;
}
