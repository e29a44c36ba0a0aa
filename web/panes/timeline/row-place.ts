import { ordinal } from "../../../shared/values/amounts.ts";
import { plural } from "../../../shared/values/preview.ts";
import { countUpTo } from "../../../shared/values/sorted.ts";

/** Where a row stands among the run's. Its seq doesn't tell, as seqs start at 0 and may have gaps. */
export function placeAmong(seqs: ArrayLike<number>, seq: number): string {
  const position = countUpTo(seqs, seq);
  if (position === 0) return seqs.length === 0 ? "no rows" : `${plural(seqs.length, "row")} to come`;
  if (seqs.length === 1) return "the only one";
  return `${position === seqs.length ? "the last" : ordinal(position)} of ${seqs.length.toLocaleString("en-US")}`;
}
