import type { Row } from "../../runs/row.ts";
import type { Frame } from "../../runs/run.ts";

// The engine takes a frame's snapshot just after its render. Tasks that finish together write their rows at once and
// then get a render each, in any order, so a snapshot can hold rows that its render never saw.

/** A signal stored this close to a frame may have come between its render and its snapshot. */
const RACE_MS = 100;
const MOST_UNSEEN = 256;
/** Up to this many rows, every choice of them is tried. */
const MOST_EXHAUSTED = 6;

/** The rows that are in a snapshot, but whose own render may be yet to come. */
export class UnseenRows {
  private renders = 0;
  private outputs: { seq: number; framesLeft: number }[] = [];
  private signals: number[] = [];

  /** Moves on to the next frame, whose snapshot is the first to hold the `fresh` rows. */
  advance(frame: Frame, fresh: Row[]): void {
    const outputs = fresh.filter(({ kind }) => kind === "output");
    this.renders = Math.max(0, this.renders - 1) + outputs.length;
    this.outputs = this.outputs
      .map(({ seq, framesLeft }) => ({ seq, framesLeft: framesLeft - 1 }))
      .concat(outputs.map(({ seq }) => ({ seq, framesLeft: this.renders })))
      .filter(({ framesLeft }) => framesLeft > 0)
      .slice(-MOST_UNSEEN);
    const raced = fresh.filter(({ kind, at }) => kind === "signal" && at !== null && at >= frame.at - RACE_MS);
    this.signals = raced.map(({ seq }) => seq).slice(-MOST_UNSEEN);
  }

  /** Their seqs, in order. By a run's last frame, every task's row has had its render. */
  unseen(lastFrame: boolean): number[] {
    return [...(lastFrame ? [] : this.outputs.map(({ seq }) => seq)), ...this.signals].sort((a, b) => a - b);
  }
}

function subsetsOf(seqs: number[]): number[][] {
  let subsets: number[][] = [[]];
  for (const seq of seqs) subsets = subsets.flatMap((subset) => [subset, [...subset, seq]]);
  return subsets;
}

/** Whether hiding some of the seqs, or none, brings the distance to 0. */
export function hideUntilFit(seqs: number[], distanceWithout: (hidden: number[]) => number): boolean {
  let least = distanceWithout([]);
  // Where a row decides a task or two of its own, hiding the right one shows at once.
  const helpful: number[] = [];
  for (const seq of seqs) {
    if (least === 0) return true;
    const distance = distanceWithout([...helpful, seq]);
    if (distance < least) helpful.push(seq);
    least = Math.min(least, distance);
  }
  if (least === 0) return true;
  const fits = (hidden: number[]): boolean => distanceWithout(hidden) === 0;
  if (seqs.length <= MOST_EXHAUSTED) {
    return subsetsOf(seqs).some(fits);
  }
  // Where rows are counted, it only matters how many are hidden.
  const tails = seqs.map((_, index) => seqs.slice(-1 - index));
  return tails.some(fits) || tails.some((tail) => fits([...helpful, ...tail]));
}
