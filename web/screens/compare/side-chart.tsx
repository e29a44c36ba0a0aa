import type { ReactElement } from "react";
import type { Side } from "../../../shared/analysis/compare/sides.ts";
import { runIdOf } from "../../../shared/runs/edit-side.ts";
import type { Run } from "../../../shared/runs/run.ts";
import { Link } from "../../controls/link.tsx";
import { runTitle, StatusIcon, statusOf } from "../../controls/run-status.tsx";
import type { StatechartProps } from "../../panes/chart/statechart.tsx";
import { RunChart } from "../../panes/run-chart/run-chart.tsx";
import { TaskTable } from "../../panes/tasks/task-table.tsx";
import type { RunSession } from "../../state/run-session.ts";
import { useTotalsText } from "../../state/run-tasks.ts";

export const TONES = { a: "first", b: "second" } as const;

interface SideChartProps extends Pick<StatechartProps, "link" | "selected" | "onSelect"> {
  side: Side;
  showsTasks: boolean;
  run: Run;
  seq: number;
  /** The machine that the address names. */
  machine: string | undefined;
  session: RunSession;
}

/** One run's name, status and totals, over its chart or its tasks. */
export function SideChart({
  side,
  showsTasks,
  run,
  seq,
  machine,
  session,
  ...chartProps
}: SideChartProps): ReactElement {
  const letter = side.toUpperCase();
  const totals = useTotalsText(session);
  return (
    <section className="column" aria-label={`Run ${letter}`}>
      <h2 className="side-name row">
        <Link className={`clip ${TONES[side]}`} to={{ screen: "run", run: runIdOf(run.id), at: seq, machine }}>
          {letter} {runTitle(run)}
        </Link>
        <StatusIcon run={run} />
        <span className="muted clip side-facts">
          {statusOf(run).text} · {seq < 0 ? "start" : `row ${seq}`}
          {totals && ` · ${totals}`}
        </span>
      </h2>
      <div className="grow">
        {showsTasks ? (
          <TaskTable session={session} />
        ) : (
          <RunChart session={session} tone={TONES[side]} {...chartProps} />
        )}
      </div>
    </section>
  );
}
