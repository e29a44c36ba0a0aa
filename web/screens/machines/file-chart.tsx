import type { ReactElement } from "react";
import type { MachineReport } from "../../../shared/analysis/machine-report.ts";
import type { FileReport } from "../../../shared/queries/page/file-queries.ts";
import { Notice } from "../../controls/notice.tsx";
import { ProblemText } from "../../controls/sentence.tsx";
import type { StatechartProps } from "../../panes/chart/statechart.tsx";
import { ChartWithChildren } from "../../panes/child-chart/chart-with-children.tsx";
import { UnknownMachine } from "../../panes/run-chart/unknown-machine.tsx";
import type { QueryResult } from "../../state/use-answer.ts";

interface FileChartProps extends Omit<StatechartProps, "chart" | "label"> {
  report: QueryResult<FileReport>;
  /** The machine that the address names, if any. */
  wanted: string | undefined;
  machine: MachineReport | undefined;
}

function NoChart({ report: { value, problem }, wanted }: Pick<FileChartProps, "report" | "wanted">): ReactElement {
  if (problem) {
    return (
      <Notice kind="failed" title="This file can't be loaded">
        <ProblemText problem={problem} />
      </Notice>
    );
  }
  if (!value) return <Notice kind="loading" title="Loading the machine" />;
  if (value.machines.length > 0) return <UnknownMachine owner="file" wanted={wanted} machines={value.machines} />;
  return (
    <Notice title="This file has no machine">
      Export one from it, or call <code>useSmithersMachine()</code> in it.
    </Notice>
  );
}

/** One machine of a file. While the file doesn't compile, the error shows over the last good chart. */
export function FileChart({ report, wanted, machine, ...chartProps }: FileChartProps): ReactElement {
  if (!machine) return <NoChart report={report} wanted={wanted} />;
  const { problem } = report;
  return (
    <div className="chart-pane column">
      {problem && (
        <p className="card chart-note" data-tone="bad" role="alert">
          <ProblemText problem={problem} /> This is the last chart that compiled.
        </p>
      )}
      <div className={problem ? "grow stale" : "grow"}>
        <ChartWithChildren
          subject={{ file: report.value?.file ?? "", machine: machine.id }}
          chart={machine.chart}
          label={`Statechart of ${machine.id}`}
          {...chartProps}
        />
      </div>
    </div>
  );
}
