import type { ReactElement } from "react";
import type { Chart } from "../../shared/chart/chart.ts";
import type { LintFinding } from "../../shared/lint/finding.ts";
import type { ChartLink } from "./link.ts";

export { type ChartLink, createChartLink } from "./link.ts";

export type ChartTarget = { kind: "state" | "transition"; id: string };

export interface StatechartProps {
  chart: Chart;
  label: string;
  active?: readonly string[];
  taken?: readonly string[];
  refused?: readonly string[];
  counts?: { states: Record<string, number>; transitions: Record<string, number> };
  parked?: Record<string, number>;
  findings?: readonly LintFinding[];
  focusedFinding?: number | null;
  onFinding?(index: number): void;
  selected?: ChartTarget | null;
  onSelect?(target: ChartTarget | null): void;
  tone?: "first" | "second";
  link?: ChartLink;
}

export function Statechart({ chart, label, active }: StatechartProps): ReactElement {
  return (
    <section aria-label={label} style={{ height: "100%", overflow: "auto" }}>
      {chart.states.map(({ id, key, path }) => (
        <div
          key={id}
          data-state-id={id}
          data-active={active?.includes(id) || undefined}
          style={{ marginLeft: path.length * 16 }}
        >
          {active?.includes(id) ? <b>{key}</b> : key}
        </div>
      ))}
    </section>
  );
}
