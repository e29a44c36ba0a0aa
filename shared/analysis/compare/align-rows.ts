import { diffArrays } from "diff";
import { type Row, sameKey, sameRow } from "../../runs/row.ts";

/** Rows that face each other, as indexes: `count` from `a` in one run and from `b` in the other. -1 is no row. */
export interface Segment {
  same: boolean;
  a: number;
  b: number;
  count: number;
}

/** Past this many added and dropped rows, rows are paired in order. */
const MOST_EDITS = 400;
/** Past this many, the pairs that are left make one segment, whether or not some are equal. */
const MOST_SEGMENTS = 2000;

/** How many rows at the start are the same in both, seqs included. */
export function countShared(a: Row[], b: Row[]): number {
  const most = Math.min(a.length, b.length);
  let shared = 0;
  while (shared < most && a[shared].seq === b[shared].seq && sameRow(a[shared], b[shared])) shared++;
  return shared;
}

/** Collects segments, taking each run's rows in order. */
class Alignment {
  readonly segments: Segment[] = [];
  lines = 0;
  /** How many of the lines hold two equal rows. */
  equal = 0;
  nextA = 0;
  nextB = 0;

  addPairs(count: number, same: boolean): void {
    this.add({ same, a: this.nextA, b: this.nextB, count });
  }

  /** They face each other for as long as both sides have rows. */
  addDifferent(inA: number, inB: number): void {
    const paired = Math.min(inA, inB);
    this.addPairs(paired, false);
    this.add({ same: false, a: this.nextA, b: -1, count: inA - paired });
    this.add({ same: false, a: -1, b: this.nextB, count: inB - paired });
  }

  private add(segment: Segment): void {
    const { same, a, b, count } = segment;
    if (count === 0) return;
    const last = this.segments.at(-1);
    const continuesLast = last?.same === same && last.a < 0 === a < 0 && last.b < 0 === b < 0;
    if (continuesLast) last.count += count;
    else this.segments.push(segment);
    if (a >= 0) this.nextA += count;
    if (b >= 0) this.nextB += count;
    this.lines += count;
    if (same) this.equal += count;
  }
}

/** Rows that only one side has, and then rows that match. */
interface MatchedStretch {
  onlyInA: number;
  onlyInB: number;
  matching: number;
}

function match(a: Row[], b: Row[], comparator: (left: Row, right: Row) => boolean): MatchedStretch[] | undefined {
  const changes = diffArrays(a, b, { comparator, maxEditLength: MOST_EDITS });
  if (!changes) return undefined;
  const stretches = [{ onlyInA: 0, onlyInB: 0, matching: 0 }];
  for (const { added, removed, count } of changes) {
    const last = stretches[stretches.length - 1];
    if (added) {
      last.onlyInB += count;
    } else if (removed) {
      last.onlyInA += count;
    } else {
      last.matching = count;
      stretches.push({ onlyInA: 0, onlyInB: 0, matching: 0 });
    }
  }
  return stretches;
}

/** Equal rows face each other. Between those, so do rows of the same task or signal. */
function alignByContent(a: Row[], b: Row[], shared: number): Alignment | undefined {
  const stretches = match(a.slice(shared), b.slice(shared), sameRow);
  if (!stretches) return undefined;
  const alignment = new Alignment();
  alignment.addPairs(shared, true);
  for (const { onlyInA, onlyInB, matching } of stretches) {
    const left = a.slice(alignment.nextA, alignment.nextA + onlyInA);
    const right = b.slice(alignment.nextB, alignment.nextB + onlyInB);
    for (const byKey of match(left, right, sameKey) as MatchedStretch[]) {
      alignment.addDifferent(byKey.onlyInA, byKey.onlyInB);
      alignment.addPairs(byKey.matching, false);
    }
    alignment.addPairs(matching, true);
  }
  return alignment;
}

function alignInOrder(a: Row[], b: Row[], shared: number): Alignment {
  const alignment = new Alignment();
  alignment.addPairs(shared, true);
  const paired = Math.min(a.length, b.length);
  for (let index = shared; index < paired && alignment.segments.length < MOST_SEGMENTS; index++) {
    alignment.addPairs(1, sameRow(a[index], b[index]));
  }
  alignment.addDifferent(a.length - alignment.nextA, b.length - alignment.nextB);
  return alignment;
}

export function alignRows(a: Row[], b: Row[], shared: number): Segment[] {
  const byContent = alignByContent(a, b, shared);
  const inOrder = alignInOrder(a, b, shared);
  if (!byContent) return inOrder.segments;
  // Among rows that repeat, an edit would otherwise pass for a row added here and one dropped much later.
  const isSimpler = inOrder.equal > shared && inOrder.equal === byContent.equal && inOrder.lines < byContent.lines;
  return (isSimpler ? inOrder : byContent).segments;
}
