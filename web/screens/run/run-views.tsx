import { type ReactElement, useMemo } from "react";
import { tokensText, totalsAlong, totalsText } from "../../../shared/analysis/tasks/describe-task.ts";
import { ActorTrail } from "../../panes/actors/actor-trail.tsx";
import { MachineTabs } from "../../panes/run-chart/machine-tabs.tsx";
import { RunChart } from "../../panes/run-chart/run-chart.tsx";
import { TaskTable } from "../../panes/tasks/task-table.tsx";
import { ViewTabs } from "../../panes/tasks/view-tabs.tsx";
import { type RunSession, useMachine, useSession } from "../../state/run-session.ts";
import { hasTasks, useCutoff, useRunView, useTasks, useTotalsText, useWhyNoChart } from "../../state/run-tasks.ts";
import { useChartPicks } from "./chart-picks.tsx";

function WholeTotals({ session }: { session: RunSession }): ReactElement {
  return <span className="view-note clip muted">{useTotalsText(session)}</span>;
}

/** The totals of the table below, and what it leaves out. */
function TotalsAtPlayhead({ session }: { session: RunSession }): ReactElement | null {
  const { list } = useTasks(session);
  const cutoff = useCutoff(session, list);
  const totalsAt = useMemo(() => list && totalsAlong(list.run, list.tasks), [list]);
  if (!list || !totalsAt) return null;
  const discarded = tokensText(list.discarded);
  const notes = [
    cutoff && (cutoff.seq < 0 ? "As of the start" : `As of row ${cutoff.seq}`),
    totalsText(totalsAt(cutoff)),
    discarded && `${discarded} more tokens in attempts that a rewind removed`,
  ];
  const text = notes.filter(Boolean).join(" · ");
  return (
    <span className="view-note clip muted" title={text}>
      {text}
    </span>
  );
}

function PickableChart({ session }: { session: RunSession }): ReactElement {
  const { findings, finding, target, pick } = useChartPicks();
  return (
    <RunChart
      session={session}
      findings={findings}
      focusedFinding={finding}
      onFinding={(index) => pick({ finding: index })}
      selected={target}
      onSelect={(next) => pick({ target: next })}
    />
  );
}

/** The run's chart or its tasks, with the tabs that choose between them. */
export function RunViews({ session }: { session: RunSession }): ReactElement {
  const view = useSession(session, (state) => state.view);
  const machine = useMachine(session);
  const shown = useRunView(session);
  const whyNoChart = useWhyNoChart(session);
  const machineTabs = view?.system ? (
    <ActorTrail session={session} view={view} />
  ) : (
    <MachineTabs ids={view?.machines.map(({ id }) => id) ?? []} current={machine?.id} />
  );
  return (
    <>
      {useSession(session, hasTasks) ? (
        <ViewTabs current={shown} whyNoChart={whyNoChart}>
          {shown === "chart" && machineTabs}
          {shown === "chart" ? <WholeTotals session={session} /> : <TotalsAtPlayhead session={session} />}
        </ViewTabs>
      ) : (
        machineTabs
      )}
      <div className="grow">
        {shown === "chart" ? <PickableChart session={session} /> : <TaskTable session={session} />}
      </div>
    </>
  );
}
