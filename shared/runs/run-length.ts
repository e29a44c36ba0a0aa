import type { Run } from "./run.ts";
import { PAGE_SEQS } from "./run-source.ts";

/** A longer run takes seconds and hundreds of megabytes, so a list folds it only when asked to. */
export const LONGEST_UNASKED = 200_000;

/** Short runs are read many at a time. */
export function isShort({ rows }: Pick<Run, "rows">): boolean {
  return rows <= PAGE_SEQS;
}
