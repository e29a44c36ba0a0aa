import { type ReactElement, useMemo, useState } from "react";
import type { Comparison } from "../../../shared/analysis/compare/compare.ts";
import { type Both, SIDES, type Side } from "../../../shared/analysis/compare/sides.ts";
import type { RunView } from "../../../shared/queries/views/run-view.ts";
import { Links, ProblemText, SentenceText } from "../../controls/sentence.tsx";
import { Split } from "../../controls/split.tsx";
import { ActorPicker } from "../../panes/actors/actor-picker.tsx";
import { type ChartTarget, createChartLink } from "../../panes/chart/statechart.tsx";
import { MachineTabs } from "../../panes/run-chart/machine-tabs.tsx";
import { ViewTabs } from "../../panes/tasks/view-tabs.tsx";
import { bandsOf, type Shade } from "../../panes/timeline/bands.ts";
import { Timeline } from "../../panes/timeline/timeline.tsx";
import { useCommands } from "../../state/commands.ts";
import { jump, type Route, shift, useRoute } from "../../state/route.ts";
import { type RunSession, useMachine, useSession } from "../../state/run-session.ts";
import { hasTasks, useRunView, useShownTasks } from "../../state/run-tasks.ts";
import { useAnswer } from "../../state/use-answer.ts";
import { queries } from "../../state/worker/queries.ts";
import { AlignedRows } from "./aligned-rows.tsx";
import { SideChart } from "./side-chart.tsx";
import { TaskComparison } from "./task-comparison.tsx";
import { ValuesPane } from "./values-pane.tsx";

export type CompareRoute = Route & { screen: "compare" };

interface ComparedProps {
  route: CompareRoute;
  sessions: Both<RunSession>;
  views: Both<RunView>;
}

/** All the panes of a comparison, once both runs have begun to load. */
export function Compared({ route, sessions, views }: ComparedProps): ReactElement {
  const { a, b } = route;
  const machines = { a: useMachine(sessions.a), b: useMachine(sessions.b) };
  const seqs = {
    a: useSession(sessions.a, ({ moment }) => moment?.seq ?? -1),
    b: useSession(sessions.b, ({ moment }) => moment?.seq ?? -1),
  };
  const ids = { a: machines.a?.id ?? null, b: machines.b?.id ?? null };
  const machine = ids.a ?? ids.b;
  const [link] = useState(createChartLink);
  const [selected, setSelected] = useState<ChartTarget | null>(null);
  const [steered, setSteered] = useState<Side>("a");
  const ownViews = [useRunView(sessions.a), useRunView(sessions.b)];
  const haveTasks = [useSession(sessions.a, hasTasks), useSession(sessions.b, hasTasks)].includes(true);
  const showsTasks = route.view === "tasks" ? haveTasks : ownViews.every((view) => view === "tasks");
  const shown = showsTasks ? "tasks" : "chart";
  const linked = route.atB === undefined;
  const { value: comparison, problem } = useAnswer<Comparison>(
    views.a.loaded && views.b.loaded ? "runs" : null,
    views,
    () => queries.compare({ a, b }),
    2,
  );
  const links = useMemo(
    () => ({
      toRow: (at: number) => jump({ at, atB: undefined }),
      toState: (id: string) => setSelected({ kind: "state", id }),
    }),
    [],
  );
  const tasks = { a: useShownTasks(sessions.a, shown), b: useShownTasks(sessions.b, shown) };
  const bandsBySide = useMemo(
    () => ({ a: bandsOf(views.a, machines.a, tasks.a, "A "), b: bandsOf(views.b, machines.b, tasks.b, "B ") }),
    [views, machines.a, machines.b, tasks.a, tasks.b],
  );
  const bands = useMemo(() => [...bandsBySide.a, ...bandsBySide.b], [bandsBySide]);
  const first = comparison?.firstDifferentRow ?? null;
  const shades = useMemo(
    (): Shade[] => (first === null ? [] : [{ from: -1, to: first, text: "first difference", tone: "second" }]),
    [first],
  );
  const sameChart = useMemo(
    () => JSON.stringify(machines.a?.chart) === JSON.stringify(machines.b?.chart),
    [machines.a, machines.b],
  );
  useCommands(() =>
    first === null ? [] : [{ title: "Go to the first difference", keys: ["d"], run: () => links.toRow(first) }],
  );

  function onSeek(seq: number, side: Side = steered): void {
    if (!linked) setSteered(side);
    shift(linked || side === "a" ? { at: seq } : { atB: seq });
  }
  function target(): number {
    const now = useRoute.getState().route as CompareRoute;
    const asked = !linked && steered === "b" ? now.atB : now.at;
    return asked ?? Math.max(...SIDES.map((side) => views[side].seqs.at(-1) ?? -1));
  }
  function sideOfBand(band: number | undefined): Side {
    if (band === undefined) return steered;
    return band < bandsBySide.a.length ? "a" : "b";
  }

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
        <ViewTabs current={shown}>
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
      <ValuesPane views={views} machines={ids} seqs={seqs} input={comparison?.input} />
    );
  const rows = comparison ? (
    <AlignedRows segments={comparison.segments} {...{ views, machines: ids, seqs, onSeek }} />
  ) : (
    <div className="column pane" />
  );
  const below = (
    <Split
      id="compare-below"
      panes={[
        { id: "rows", content: rows },
        { id: "values", content: values, size: "42%" },
      ]}
    />
  );
  const steering = SIDES.map((side) => (
    <button
      key={side}
      type="button"
      className="button"
      aria-pressed={steered === side}
      onClick={() => setSteered(side)}
    >
      Step {side.toUpperCase()}
    </button>
  ));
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
            { id: "tables", content: below, size: "30%" },
          ]}
        />
      </div>
      <Timeline
        {...{ bands, shades, target }}
        playheads={linked ? [Math.max(seqs.a, seqs.b)] : [seqs.a, seqs.b]}
        valueText={`A at row ${seqs.a}, B at row ${seqs.b}`}
        onSeek={(seq, band) => onSeek(seq, sideOfBand(band))}
        tools={!linked && steering}
      />
    </Links>
  );
}
