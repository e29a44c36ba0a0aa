import type { ReactElement, ReactNode } from "react";
import { tokensText } from "../../../shared/analysis/tasks/describe-task.ts";
import { ActorTrail } from "../../panes/actors/actor-trail.tsx";
import { MachineTabs } from "../../panes/run-chart/machine-tabs.tsx";
import { TaskTable } from "../../panes/tasks/task-table.tsx";
import { ViewTabs } from "../../panes/tasks/view-tabs.tsx";
import { type RunSession, useMachine, useSession } from "../../state/run-session.ts";
import { hasTasks, useCutoff, useRunView, useTasks, useTotalsText } from "../../state/run-tasks.ts";

/** What the table leaves out. */
function TasksNote({ session }: { session: RunSession }): ReactElement {
  const { list } = useTasks(session);
  const cutoff = useCutoff(session, list);
  const discarded = list && tokensText(list.discarded);
  const notes = [
    cutoff && (cutoff.seq < 0 ? "As of the start" : `As of row ${cutoff.seq}`),
    discarded && `${discarded} tokens went into attempts that a rewind removed`,
  ];
  const totals = useTotalsText(session);
  const note = notes.filter(Boolean).join(" · ");
  if (note) return <span className="view-note clip muted">{note}</span>;
  return (
    <span className="view-note clip muted">
      <span className="roomy">Long waits are folded</span>
      <span className="cramped">{totals}</span>
    </span>
  );
}

/** The run's chart or its tasks, with the tabs that choose between them. */
export function RunViews({ session, chart }: { session: RunSession; chart: ReactNode }): ReactElement {
  const view = useSession(session, (state) => state.view);
  const machine = useMachine(session);
  const shown = useRunView(session);
  const machineTabs = view?.system ? (
    <ActorTrail session={session} view={view} />
  ) : (
    <MachineTabs ids={view?.machines.map(({ id }) => id) ?? []} current={machine?.id} />
  );
  return (
    <>
      {useSession(session, hasTasks) ? (
        <ViewTabs current={shown}>{shown === "chart" ? machineTabs : <TasksNote session={session} />}</ViewTabs>
      ) : (
        machineTabs
      )}
      <div className="grow">{shown === "chart" ? chart : <TaskTable session={session} />}</div>
    </>
  );
}
