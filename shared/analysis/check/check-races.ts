import type { Row } from "../../runs/row.ts";
import type { Attempt, Frame } from "../../runs/run.ts";
import { taskName } from "../../runs/task.ts";

// The engine takes a frame's snapshot just after its render. Tasks that end together write their rows at once and
// then get a render each, so a snapshot can hold rows that its render never saw. The times tell which those can be.

/** A render that no task's end brought about, as after a resume, began at most this long before its frame. */
const RENDER_MS = 250;
/** A signal is stamped this long, at most, before others can read it. */
const COMMIT_MS = 50;
/** An engine that has a render to make doesn't go this long without a frame. */
const QUIET_MS = 5000;
/** Renders don't follow the order of the ends exactly, so a row's may come this many frames late. */
const LATE_FRAMES = 2;
const MOST_UNSEEN = 256;
/** Of this many of the latest rows, every choice is tried. */
const MOST_EXHAUSTED = 6;

/** The seqs of the rows that a frame's render may have missed, the latest last. */
export interface Unseen {
  outputs: number[];
  signals: number[];
}

type EndedAttempt = Attempt & { finishedAt: number };

const nameOf = ({ nodeId, iteration }: Pick<Attempt, "nodeId" | "iteration">): string =>
  taskName({ id: nodeId, iteration });

/** The rows that are in a snapshot, but whose own render may be yet to come. */
export class UnseenRows {
  /** The attempts that end after the present frame, the next one last. */
  private readonly coming: EndedAttempt[];
  /** When each task that has a row of the run's own began. */
  private readonly starts = new Map<string, number>();
  /** The times of the ends that have had no render yet. */
  private owed: number[] = [];
  /** Each may be unseen until `frames` reaches its `until`. */
  private outputs: { seq: number; until: number }[] = [];
  private frames = 0;
  private previousAt = Number.NEGATIVE_INFINITY;

  constructor(attempts: Attempt[]) {
    const ended = attempts.filter((each): each is EndedAttempt => each.finishedAt !== null);
    this.coming = ended.sort((a, b) => b.finishedAt - a.finishedAt);
    for (const attempt of ended) {
      if (!this.starts.has(nameOf(attempt))) this.starts.set(nameOf(attempt), attempt.startedAt);
    }
  }

  /** Moves on to the next frame, which is the first to hold the `fresh` rows. */
  advance(frame: Frame, fresh: Row[]): Unseen {
    if (frame.at - this.previousAt > QUIET_MS) this.owed = [];
    if (this.owed.length === 0) this.outputs = [];
    while (this.coming.length > 0 && (this.coming.at(-1) as EndedAttempt).finishedAt <= frame.at) {
      this.owed.push((this.coming.pop() as EndedAttempt).finishedAt);
    }
    const raced = fresh.filter((row) => this.mayHaveMissed(frame, row));
    // Renders follow the ends of tasks, which seqs don't always.
    const racedOutputs = raced.filter(({ kind }) => kind === "output").sort((a, b) => Number(a.at) - Number(b.at));
    const until = ++this.frames + this.owed.length + LATE_FRAMES;
    this.outputs = this.outputs
      .filter((output) => output.until > this.frames)
      .concat(racedOutputs.map(({ seq }) => ({ seq, until })))
      .slice(-MOST_UNSEEN);
    this.owed.shift();
    this.previousAt = frame.at;
    const seqsOf = (rows: { seq: number }[]): number[] => rows.slice(-MOST_UNSEEN).map(({ seq }) => seq);
    return { outputs: seqsOf(this.outputs), signals: seqsOf(raced.filter(({ kind }) => kind === "signal")) };
  }

  private mayHaveMissed(frame: Frame, row: Row): boolean {
    if (row.at === null) return false;
    if (row.kind === "signal") {
      const cause = Math.min(this.owed[0] ?? frame.at, frame.at - RENDER_MS);
      return row.at >= Math.max(this.previousAt, cause, frame.at - QUIET_MS) - COMMIT_MS;
    }
    const startedAt = this.starts.get(nameOf(row));
    // An inherited row was there before the first render.
    if (startedAt === undefined) return false;
    if (this.owed.length > 1 || row.at >= frame.at) return true;
    // A task that began after the last frame, and is the only one to have ended since, brought this render about.
    return startedAt < this.previousAt && row.at >= frame.at - RENDER_MS;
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
  if (subsetsOf(seqs.slice(-MOST_EXHAUSTED)).slice(1).some(fits)) return true;
  if (seqs.length <= MOST_EXHAUSTED) return false;
  // Where rows are counted, it only matters how many are hidden.
  const tails = seqs.map((_, index) => seqs.slice(-1 - index));
  return tails.some(fits) || tails.some((tail) => fits([...helpful, ...tail]));
}
