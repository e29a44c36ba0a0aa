import { type ReactElement, useMemo, useState } from "react";
import type { Comparison } from "../../../shared/analysis/compare/compare.ts";
import { type Both, SIDES } from "../../../shared/analysis/compare/sides.ts";
import type { RunView } from "../../../shared/queries/views/run-view.ts";
import type { Problem } from "../../../shared/values/error.ts";
import { Links, ProblemText, SentenceText } from "../../controls/sentence.tsx";
import { Split } from "../../controls/split.tsx";
import { ActorPicker } from "../../panes/actors/actor-picker.tsx";
import { type ChartTarget, createChartLink } from "../../panes/chart/statechart.tsx";
import { MachineTabs } from "../../panes/run-chart/machine-tabs.tsx";
import { ViewTabs } from "../../panes/tasks/view-tabs.tsx";
import { jump } from "../../state/route.ts";
import { type RunSession, useMachine, useSession } from "../../state/run-session.ts";
import { hasTasks, useRunView, useShownTasks, useWhyNoChart } from "../../state/run-tasks.ts";
import { AlignedRows } from "./aligned-rows.tsx";
import { CompareTimeline } from "./compare-timeline.tsx";
import { SideChart } from "./side-chart.tsx";
import { TaskComparison } from "./task-comparison.tsx";
import { useFirstDifference } from "./use-first-difference.ts";
import type { CompareRoute, Playheads } from "./use-playheads.ts";
import { ValuesPane } from "./values-pane.tsx";

interface ComparedProps {
  route: CompareRoute;
  sessions: Both<RunSession>;
  views: Both<RunView>;
  comparison: Comparison | undefined;
  /** Why there is no comparison. */
  problem: Problem | undefined;
  playheads: Playheads;
}

/** All the panes of a comparison, once both runs have begun to load. */
export function Compared({ route, sessions, views, comparison, problem, playheads }: ComparedProps): ReactElement {
  const machines = { a: useMachine(sessions.a), b: useMachine(sessions.b) };
  const seqs = {
    a: useSession(sessions.a, ({ moment }) => moment?.seq ?? -1),
    b: useSession(sessions.b, ({ moment }) => moment?.seq ?? -1),
  };
  const ids = { a: machines.a?.id ?? null, b: machines.b?.id ?? null };
  const machine = route.machine ?? (ids.a && ids.b && ids.a !== ids.b ? null : (ids.a ?? ids.b));
  const [link] = useState(createChartLink);
  const [selected, setSelected] = useState<ChartTarget | null>(null);
  const [noChartA, noChartB] = [useWhyNoChart(sessions.a), useWhyNoChart(sessions.b)];
  const ownViews = [useRunView(sessions.a), useRunView(sessions.b)];
  const haveTasks = [useSession(sessions.a, hasTasks), useSession(sessions.b, hasTasks)].includes(true);
  const showsTasks = route.view === "tasks" ? haveTasks : ownViews.every((view) => view === "tasks");
  const shown = showsTasks ? "tasks" : "chart";
  const links = {
    toRow(seq: number): void {
      const landmark = comparison?.landmarks.find((each) => each.seq === seq);
      if (landmark) playheads.toLine(landmark.line, jump);
      else jump({ at: seq, atB: undefined });
    },
    toState: (id: string) => setSelected({ kind: "state", id }),
  };
  const tasks = { a: useShownTasks(sessions.a, shown), b: useShownTasks(sessions.b, shown) };
  const sameChart = useMemo(
    () => JSON.stringify(machines.a?.chart) === JSON.stringify(machines.b?.chart),
    [machines.a, machines.b],
  );
  useFirstDifference(route, views, comparison, playheads);

  const machineIds = [...new Set(SIDES.flatMap((side) => views[side].machines.map(({ id }) => id)))];
  const machineTabs =
    views.a.system || views.b.system ? (
      <ActorPicker a={views.a.system} b={views.b.system} current={machine} />
    ) : (
      !showsTasks && <MachineTabs ids={machineIds} current={machine} />
    );
  const hint = showsTasks && (
    <span className="view-note clip muted">Pick a task to compare its prompts and answers</span>
  );
  const charts = (
    <div className="column">
      {haveTasks ? (
        <ViewTabs current={shown} whyNoChart={noChartA && noChartB}>
          {machineTabs}
          {hint}
        </ViewTabs>
      ) : (
        machineTabs
      )}
      <div className="compare-charts grow">
        {SIDES.map((side) => (
          <SideChart
            key={side}
            side={side}
            showsTasks={showsTasks}
            run={views[side].run}
            seq={seqs[side]}
            machine={route.machine}
            session={sessions[side]}
            link={sameChart ? link : undefined}
            selected={selected}
            onSelect={setSelected}
          />
        ))}
      </div>
    </div>
  );
  const values =
    route.task !== undefined ? (
      <TaskComparison sessions={sessions} name={route.task} />
    ) : (
      <ValuesPane views={views} machines={ids} seqs={seqs} loneSide={playheads.loneSide} input={comparison?.input} />
    );
  const rows = comparison ? (
    <AlignedRows segments={comparison.segments} onSeek={playheads.seek} {...{ views, machines: ids, seqs }} />
  ) : (
    <div className="column pane" />
  );
  const below = (
    <Split
      id="compare-below"
      panes={[
        { id: "rows", content: rows },
        { id: "values", content: values, size: "46%" },
      ]}
    />
  );
  return (
    <Links value={links}>
      <p className="strip compare-sentence" data-tone={problem && "bad"}>
        {comparison && <b>{comparison.headline} </b>}
        {comparison && <SentenceText text={comparison.text} />}
        {!comparison && (problem ? <ProblemText problem={problem} /> : "Comparing…")}
      </p>
      <div className="grow">
        <Split
          id="compare"
          vertical
          panes={[
            { id: "charts", content: charts },
            { id: "tables", content: below, size: "38%" },
          ]}
        />
      </div>
      <CompareTimeline
        {...{ views, machines, tasks, seqs, playheads }}
        haveOneSeq={route.atB === undefined}
        firstDifference={comparison?.firstDifference?.seq}
      />
    </Links>
  );
}
