import type { Row } from "../runs/row.ts";
import type { Outcome } from "./fold-result.ts";
import type { RowRead, SnapshotRead } from "./read-log.ts";

/** The first position after `from` whose row one of the reads would see, or else the last position. */
export function nextRowRead(rows: Row[], from: number, reads: RowRead[]): number {
  if (reads.length === 0) return rows.length;
  let position = from + 1;
  while (position < rows.length && !reads.some((read) => read(rows[position - 1], rows[position - 2]))) position++;
  return position;
}

/** One mounted machine, folded ahead of the renders. */
export interface WatchedMachine {
  outcomeAt(position: number): Outcome;
  reads: SnapshotRead[];
  /** The configurations that a render has been given. */
  rendered: Set<string | undefined>;
}

/** The first position between the two at which a snapshot changes for its readers, or is in a new state. */
export function nextSnapshotChange(machines: WatchedMachine[], from: number, to: number): number {
  const previous = machines.map(({ outcomeAt }) => outcomeAt(from));
  for (let position = from + 1; position < to; position++) {
    for (let index = 0; index < machines.length; index++) {
      const { outcomeAt, reads, rendered } = machines[index];
      const outcome = outcomeAt(position);
      const before = previous[index];
      previous[index] = outcome;
      const hasMoved = outcome.configuration !== before.configuration;
      if (hasMoved && !rendered.has(outcome.configuration?.key)) return position;
      if (reads.some((read) => read.changes(outcome, before))) return position;
    }
  }
  return to;
}
