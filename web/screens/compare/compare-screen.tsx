import { ArrowLeftRight } from "lucide-react";
import { type ReactElement, useMemo, useState } from "react";
import "./compare.css";
import type { Comparison } from "../../../shared/analysis/compare/compare.ts";
import type { MachineView, RunView } from "../../../shared/queries/views/run-view.ts";
import { runName } from "../../../shared/runs/lineage.ts";
import { Link } from "../../controls/link.tsx";
import { Notice } from "../../controls/notice.tsx";
import { StatusIcon, statusOf } from "../../controls/run-status.tsx";
import { Links, ProblemText, SentenceText } from "../../controls/sentence.tsx";
import { Split } from "../../controls/split.tsx";
import { type ChartTarget, createChartLink } from "../../panes/chart/statechart.tsx";
import { ExportMenu } from "../../panes/header/export-menu.tsx";
import { Header } from "../../panes/header/header.tsx";
import { MachineTabs } from "../../panes/run-chart/machine-tabs.tsx";
import { RunChart } from "../../panes/run-chart/run-chart.tsx";
import type { Band, Shade } from "../../panes/timeline/draw.ts";
import { lanesOf } from "../../panes/timeline/lanes.ts";
import { Timeline } from "../../panes/timeline/timeline.tsx";
import { useCommands } from "../../state/commands.ts";
import { jump, type Route, shift, useRoute } from "../../state/route.ts";
import { type RunSession, useMachine, useRunSession, useSession } from "../../state/run-session.ts";
import { useAnswer } from "../../state/use-answer.ts";
import { queries } from "../../state/worker/queries.ts";
import { AlignedRows, SIDES, type Side } from "./aligned-rows.tsx";
import { ChangesTable } from "./changes-table.tsx";

type CompareRoute = Route & { screen: "compare" };

const TONES = { a: "first", b: "second" } as const;

function bandsOf(side: Side, view: RunView, machine: MachineView | undefined): Band[] {
  const letter = side.toUpperCase();
  const lanes = machine
    ? lanesOf(machine).map((lane): Band => ({ kind: "lane", name: `${letter} ${lane.name}`, view, machine, lane }))
    : [];
  return [...lanes, { kind: "rows", name: `${letter} rows`, view, machine }];
}

function Compared({
  route,
  sessions,
  views,
}: {
  route: CompareRoute;
  sessions: Record<Side, RunSession>;
  views: Record<Side, RunView>;
}): ReactElement {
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
  const linked = route.atB === undefined;
  const { value: comparison, problem } = useAnswer<Comparison>(
    views.a.loaded && views.b.loaded ? "runs" : null,
    views,
    () => queries.compare({ a, b }),
    2,
  );
  const { value: here } = useAnswer(
    JSON.stringify(ids),
    useMemo(() => [seqs.a, seqs.b, views], [seqs.a, seqs.b, views]),
    async () => ({
      ...seqs,
      ...(await queries.compareAt({
        a: { run: a, machine: ids.a, seq: seqs.a },
        b: { run: b, machine: ids.b, seq: seqs.b },
      })),
    }),
  );
  const links = useMemo(
    () => ({
      toRow: (at: number) => jump({ at, atB: undefined }),
      toState: (id: string) => setSelected({ kind: "state", id }),
    }),
    [],
  );
  const bands = useMemo(
    () => [...bandsOf("a", views.a, machines.a), ...bandsOf("b", views.b, machines.b)],
    [views, machines.a, machines.b],
  );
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
    return (
      (!linked && steered === "b" ? now.atB : now.at) ?? Math.max(...SIDES.map((side) => views[side].seqs.at(-1) ?? -1))
    );
  }

  const charts = (
    <div className="column">
      <MachineTabs
        ids={[...new Set(SIDES.flatMap((side) => views[side].machines.map(({ id }) => id)))]}
        current={machine}
      />
      <div className="compare-charts grow">
        {SIDES.map((side) => {
          const { run } = views[side];
          return (
            <section key={side} className="column" aria-label={`Run ${side.toUpperCase()}`}>
              <h2 className="side-name row">
                <Link
                  className={`clip ${TONES[side]}`}
                  to={{ screen: "run", run: run.id, at: seqs[side], machine: route.machine }}
                >
                  {side.toUpperCase()} {runName(run)}
                </Link>
                <StatusIcon run={run} />
                <span
                  className="muted"
                  style={{ fontWeight: 400 }}
                >{`${statusOf(run).text} · ${seqs[side] < 0 ? "start" : `row ${seqs[side]}`}`}</span>
              </h2>
              <div className="grow">
                <RunChart
                  session={sessions[side]}
                  tone={TONES[side]}
                  link={sameChart ? link : undefined}
                  selected={selected}
                  onSelect={setSelected}
                />
              </div>
            </section>
          );
        })}
      </div>
    </div>
  );
  const where =
    here && (here.a === here.b ? (here.a < 0 ? "the start" : `row ${here.a}`) : `rows ${here.a} and ${here.b}`);
  const values = (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a pane that scrolls must be reachable by keyboard.
    <section className="pane scroll" style={{ height: "100%" }} aria-label="Values" tabIndex={0}>
      {here && <ChangesTable title={`Context at ${where}`} changes={here.context} />}
      {here && here.a >= 0 && here.b >= 0 && <ChangesTable title="Payload" changes={here.payload} />}
      {comparison && <ChangesTable title="Input" changes={comparison.input} />}
    </section>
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
        {comparison ? <SentenceText text={comparison.text} /> : (problem?.message ?? "Comparing…")}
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
        onSeek={(seq, band) => onSeek(seq, band === undefined ? steered : bands[band].name.startsWith("A") ? "a" : "b")}
        tools={!linked && steering}
      />
    </Links>
  );
}

export function CompareScreen({ route }: { route: CompareRoute }): ReactElement {
  const { at, atB, machine } = route;
  const sessions = { a: useRunSession(route.a, at, machine), b: useRunSession(route.b, atB ?? at, machine) };
  const [a, b] = [useSession(sessions.a, ({ view }) => view), useSession(sessions.b, ({ view }) => view)];
  const problems = [useSession(sessions.a, ({ problem }) => problem), useSession(sessions.b, ({ problem }) => problem)];
  const problem = problems.find(Boolean);
  const views = useMemo(() => a && b && { a, b }, [a, b]);
  const shown = useMachine(sessions.a);
  const names = [a ? runName(a.run) : route.a, b ? runName(b.run) : route.b];
  function toggleLink(): void {
    const [seqA, seqB] = SIDES.map((side) => sessions[side].store.getState().moment?.seq ?? -1);
    shift(atB === undefined ? { at: seqA, atB: seqB } : { atB: undefined });
  }
  useCommands(() => [{ title: "Link or unlink the scrubbers", keys: ["l"], run: toggleLink }]);

  const heading = (
    <span className="row">
      <span className="first clip">A {names[0]}</span>
      <Link
        className="copy"
        aria-label="Swap A and B"
        title="Swap A and B"
        to={{ ...route, a: route.b, b: route.a, ...(atB !== undefined && { at: atB, atB: at }) }}
      >
        <ArrowLeftRight size={14} />
      </Link>
      <span className="second clip">B {names[1]}</span>
    </span>
  );
  const actions = (
    <>
      <button type="button" className="button" aria-pressed={atB === undefined} onClick={toggleLink}>
        Linked scrub
      </button>
      {views && <ExportMenu runs={[views.a.run, views.b.run]} machine={shown} />}
    </>
  );
  return (
    <div className="column">
      <Header crumb="compare" title={names.join(" and ")} heading={heading} actions={actions} />
      <main className="column grow">
        {problem ? (
          <Notice
            kind="failed"
            title="These runs can't be compared"
            action={
              <Link className="button" to={{ screen: "home" }}>
                Back to the runs
              </Link>
            }
          >
            <ProblemText problem={problem} />
          </Notice>
        ) : views ? (
          <Compared route={route} sessions={sessions} views={views} />
        ) : (
          <Notice kind="loading" title="Loading both runs" />
        )}
      </main>
    </div>
  );
}
