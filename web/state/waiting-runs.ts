import type { Run } from "../../shared/runs/run.ts";
import { isShort } from "../../shared/runs/run-length.ts";

/** The runs that wait for a summary. Taking a batch costs the same however many there are. */
export class WaitingRuns {
  // In both, the next is last.
  private readonly short: Run[];
  private readonly long: Run[];

  /** Long runs go by length, with those in `hadTurn` last, so that one which keeps growing holds up no other. */
  constructor(
    runs: Run[],
    private readonly isNeeded: (run: Run) => boolean,
    hadTurn: ReadonlySet<string>,
  ) {
    const needed = runs.filter(isNeeded);
    this.short = needed.filter(isShort).reverse();
    this.long = needed.filter((run) => !isShort(run));
    this.long.sort((a, b) => Number(hadTurn.has(b.id)) - Number(hadTurn.has(a.id)) || b.rows - a.rows);
  }

  /** Up to `most` short runs, or else one long run, or else none. */
  take(most: number): Run[] {
    const batch = this.takeFrom(this.short, most);
    return batch.length > 0 ? batch : this.takeFrom(this.long, 1);
  }

  private takeFrom(runs: Run[], most: number): Run[] {
    const batch: Run[] = [];
    while (runs.length > 0 && batch.length < most) {
      const run = runs.pop() as Run;
      if (this.isNeeded(run)) batch.push(run);
    }
    return batch;
  }
}
