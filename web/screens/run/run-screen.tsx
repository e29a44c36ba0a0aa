import { Fragment, memo, type ReactElement } from "react";
import "./run.css";
import { Split, type SplitPane } from "../../controls/split.tsx";
import { useIsShortWindow, useMedia } from "../../controls/use-media.ts";
import { ActorTree } from "../../panes/actors/actor-tree.tsx";
import { RowList } from "../../panes/rows/row-list.tsx";
import { RunList } from "../../panes/run-list/run-list.tsx";
import { OwnRunStrip } from "../../panes/what-if/own-run.tsx";
import { WhatIfDialog } from "../../panes/what-if/what-if-dialog.tsx";
import { can } from "../../state/abilities.ts";
import { useProject } from "../../state/project.ts";
import type { Route } from "../../state/route.ts";
import { type RunSession, useRunSession, useSession } from "../../state/run-session.ts";
import { Banner } from "./banner.tsx";
import { WithChartPicks } from "./chart-picks.tsx";
import { Relatives } from "./compare-button.tsx";
import { RunDetails } from "./run-details.tsx";
import { RunHeader } from "./run-header.tsx";
import { RunTimeline } from "./run-timeline.tsx";
import { RunViews } from "./run-views.tsx";

/** Subscribes to nothing that a scrub step changes; each pane does that for itself. */
const RunPanes = memo(function RunPanes({ session }: { session: RunSession }): ReactElement {
  const { run } = session;
  const view = useSession(session, (state) => state.view);
  const unopened = useSession(session, (state) => !state.view && state.problem !== undefined);
  const listed = useProject(({ byId }) => byId.get(run)) ?? view?.run;
  const narrow = useMedia("(width < 1300px)");
  const isShort = useIsShortWindow();

  const isRecording = listed?.hasStates === true;
  // In a narrow window they have its whole width, as the middle pane's would make them tall.
  const strips = (
    <Fragment key={run}>
      {listed && <OwnRunStrip run={listed} session={session} />}
      {view && <Banner session={session} view={view} />}
      {listed && can.browse && <Relatives run={listed} />}
    </Fragment>
  );
  const chart = (
    <div key={run} className="column">
      {!narrow && strips}
      <RunViews session={session} />
    </div>
  );
  const rows = view ? <RowList key={run} session={session} view={view} /> : <div className="column pane" />;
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
    { id: "details", content: <RunDetails session={session} />, size: narrow ? 310 : 338 },
  ];
  return (
    <WithChartPicks session={session}>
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
    </WithChartPicks>
  );
});

export function RunScreen({ route: { run, at, machine } }: { route: Route & { screen: "run" } }): ReactElement {
  return <RunPanes session={useRunSession(run, at, machine, { followsRows: true })} />;
}
