import { Fragment, memo, type ReactElement, useMemo } from "react";
import { StateTasks } from "../../panes/tasks/state-tasks.tsx";
import { TaskDetail } from "../../panes/tasks/task-detail.tsx";
import { hasTasks } from "../../state/run-tasks.ts";
import { RunViews } from "./run-views.tsx";
import "./run.css";
import type { LocatedFinding } from "../../../shared/lint/finding.ts";
import { Links } from "../../controls/sentence.tsx";
import { Split, type SplitPane } from "../../controls/split.tsx";
import { useMedia } from "../../controls/use-media.ts";
import { ActorTree } from "../../panes/actors/actor-tree.tsx";
import { DefinitionCard } from "../../panes/detail/definition-card.tsx";
import { DetailPane } from "../../panes/detail/detail-pane.tsx";
import { FindingList } from "../../panes/detail/finding-list.tsx";
import { MomentDetail } from "../../panes/detail/moment-detail.tsx";
import { usePicked } from "../../panes/detail/use-picked.ts";
import { FrameCard } from "../../panes/go-back/frame-card.tsx";
import { RowList } from "../../panes/rows/row-list.tsx";
import { RunChart } from "../../panes/run-chart/run-chart.tsx";
import { RunList } from "../../panes/run-list/run-list.tsx";
import { FromHere } from "../../panes/what-if/from-here.tsx";
import { OwnRunStrip } from "../../panes/what-if/own-run.tsx";
import { WhatIfDialog } from "../../panes/what-if/what-if-dialog.tsx";
import { can } from "../../state/abilities.ts";
import { useProject } from "../../state/project.ts";
import { jump, type Route, useRoute } from "../../state/route.ts";
import { type RunSession, useMachine, useRunSession, useSession } from "../../state/run-session.ts";
import { useAnswer } from "../../state/use-answer.ts";
import { queries } from "../../state/worker/queries.ts";
import { Banner, SHORT_WINDOW } from "./banner.tsx";
import { Relatives } from "./compare-button.tsx";
import { RunHeader } from "./run-header.tsx";
import { RunTimeline } from "./run-timeline.tsx";
import { Visits } from "./visits.tsx";

const NO_FINDINGS: LocatedFinding[] = [];

/** Subscribes to nothing that a scrub step changes; each pane does that for itself. */
const RunPanes = memo(function RunPanes({ session }: { session: RunSession }): ReactElement {
  const { run } = session;
  const view = useSession(session, (state) => state.view);
  const unopened = useSession(session, (state) => !state.view && state.problem !== undefined);
  const machine = useMachine(session);
  const listed = useProject(({ byId }) => byId.get(run)) ?? view?.run;
  const isOfWorkflow = useSession(session, hasTasks);
  const task = useRoute(({ route }) => (isOfWorkflow && "task" in route ? route.task : undefined));
  const narrow = useMedia("(width < 1300px)");
  const isShort = useMedia(SHORT_WINDOW);
  const chartKey = JSON.stringify([run, machine?.id]);
  const { target, finding, pick } = usePicked(chartKey);
  const subject = { run, machine: machine?.id };
  const { value: findings = NO_FINDINGS } = useAnswer(
    view?.loaded && machine && !view.system ? chartKey : null,
    view,
    () => queries.lintFindings(subject),
    3,
  );
  const links = useMemo(
    () => ({
      toRow: (at: number) => jump({ at, task: undefined }),
      toTask: (name: string) => jump({ task: name, attempt: undefined }),
      toState(id: string, owner = machine?.id): void {
        const { route } = useRoute.getState();
        const isHidden = "view" in route && route.view === "tasks";
        const chart = { ...(owner !== machine?.id && { machine: owner }), ...(isHidden && { view: "chart" as const }) };
        pick({ target: { kind: "state", id } }, chart);
      },
    }),
    [pick, machine?.id],
  );
  const onFinding = (index: number): void => pick({ finding: index });
  const findingList = findings.length > 0 && <FindingList findings={findings} focused={finding} onFocus={onFinding} />;

  const isRecording = listed?.hasStates === true;
  // In a narrow window they have its whole width, as the middle pane's would make them tall.
  const strips = (
    <Fragment key={run}>
      {listed && <OwnRunStrip run={listed} machine={machine} />}
      {view && <Banner session={session} view={view} />}
      {listed && can.browse && <Relatives run={listed} />}
    </Fragment>
  );
  const chart = (
    <div key={run} className="column">
      {!narrow && strips}
      <RunViews
        session={session}
        chart={
          <RunChart
            session={session}
            findings={findings}
            focusedFinding={finding}
            onFinding={onFinding}
            selected={target}
            onSelect={(next) => pick({ target: next })}
          />
        }
      />
    </div>
  );
  const rows = view ? <RowList key={run} session={session} view={view} /> : <div className="column pane" />;
  const detail = (
    <DetailPane footer={view && can.save && <FromHere session={session} />}>
      {machine && target && (
        <DefinitionCard chart={machine.chart} target={target} subject={subject} onClose={() => pick({})}>
          <Visits session={session} machine={machine} target={target} />
          {isOfWorkflow && target.kind === "state" && (
            <StateTasks session={session} machine={machine} stateId={target.id} />
          )}
        </DefinitionCard>
      )}
      <FrameCard session={session} />
      {machine?.refused && findingList}
      {task === undefined ? <MomentDetail session={session} /> : <TaskDetail session={session} name={task} />}
      {!machine?.refused && task === undefined && findingList}
    </DetailPane>
  );
  const middle = [
    { id: "chart", content: chart },
    { id: "rows", content: rows, size: `${(isRecording ? 40 : 22) + (isShort ? 9 : 0)}%` },
  ];
  const middleId = isRecording ? "recording-middle" : "run-middle";
  const tree = view?.system ? <ActorTree key={run} session={session} view={view} /> : <div className="column pane" />;
  const side: SplitPane[] = [
    ...(can.browse ? [{ id: "run list", content: <RunList current={run} /> }] : []),
    ...(isRecording ? [{ id: "actors", content: tree, size: "58%" }] : []),
  ];
  const beside = side.length > 1 ? <Split id="run-side" vertical panes={side} /> : side[0]?.content;
  const list: SplitPane[] = beside ? [{ id: "runs", content: beside, size: narrow ? 190 : 238 }] : [];
  const panes: SplitPane[] = [
    ...list,
    { id: "middle", content: <Split key={middleId} id={middleId} vertical panes={middle} /> },
    { id: "details", content: detail, size: narrow ? 310 : 338 },
  ];
  return (
    <Links value={links}>
      <div className="column">
        <RunHeader session={session} />
        <main className="column grow">
          {narrow && strips}
          <div className="grow">
            <Split id="run" panes={unopened ? [...list, { id: "middle", content: chart }] : panes} />
          </div>
          {view ? (
            <RunTimeline key={run} session={session} view={view} />
          ) : (
            !unopened && <div className="timeline pane" style={{ height: 174 }} />
          )}
        </main>
      </div>
      {view && can.save && <WhatIfDialog session={session} />}
    </Links>
  );
});

export function RunScreen({ route: { run, at, machine } }: { route: Route & { screen: "run" } }): ReactElement {
  return <RunPanes session={useRunSession(run, at, machine, { followsRows: true })} />;
}
