import { useCallback, useState } from "react";
import type { ChartTarget } from "../chart/statechart.tsx";

/** What the user has picked on a chart: a state or an arrow, or a finding by its index. */
interface Picked {
  target: ChartTarget | null;
  finding: number | null;
}

/** The pick is forgotten when `chartKey` changes, unless it was made for the chart that comes. */
export function usePicked(chartKey: string): Picked & { pick(picked: Partial<Picked>, forChart?: string): void } {
  const [last, setLast] = useState<Partial<Picked> & { chartKey: string }>({ chartKey });
  const { target = null, finding = null } = last.chartKey === chartKey ? last : {};
  return {
    target,
    finding,
    pick: useCallback((picked, forChart = chartKey) => setLast({ ...picked, chartKey: forChart }), [chartKey]),
  };
}
