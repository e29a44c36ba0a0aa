import { useCallback, useState } from "react";
import type { ChartTarget } from "../chart/statechart.tsx";

/** What the user has picked on a chart: a state or an arrow, or a finding by its index. */
interface Picked {
  target: ChartTarget | null;
  finding: number | null;
}

/** The pick belongs to the chart that `of` names, and is gone with it. */
export function usePicked(of: string): Picked & { pick(picked: Partial<Picked>): void } {
  const [last, setLast] = useState<Partial<Picked> & { of: string }>({ of });
  const { target = null, finding = null } = last.of === of ? last : {};
  return { target, finding, pick: useCallback((picked) => setLast({ ...picked, of }), [of]) };
}
