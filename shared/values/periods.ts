/** A stretch of time, in epoch milliseconds. */
export interface Period {
  from: number;
  to: number;
}

/** The same time as the periods cover, in order and with no overlap. */
export function mergePeriods(periods: Period[]): Period[] {
  const merged: Period[] = [];
  for (const { from, to } of periods.toSorted((a, b) => a.from - b.from)) {
    const last = merged.at(-1);
    if (last && from <= last.to) last.to = Math.max(last.to, to);
    else merged.push({ from, to: Math.max(from, to) });
  }
  return merged;
}

/** Time in which several periods overlap counts once. */
export function timeCovered(periods: Period[]): number {
  return mergePeriods(periods).reduce((sum, { from, to }) => sum + to - from, 0);
}
