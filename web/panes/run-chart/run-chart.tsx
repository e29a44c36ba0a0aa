import { type ReactElement, useRef } from "react";
import { showChild } from "../actors/show-child.ts";
import { UnknownMachine } from "./unknown-machine.tsx";
import "./run-chart.css";
import { uncertainAt } from "../../../shared/analysis/uncertain-at.ts";
import { familyOf } from "../../../shared/queries/views/actors.ts";
import type { StateView } from "../../../shared/queries/views/moment.ts";
import type { MachineView, RunView } from "../../../shared/queries/views/run-view.ts";
import { countsUpTo } from "../../../shared/replay/visits.ts";
import { say } from "../../../shared/values/sentence.ts";
import { Notice } from "../../controls/notice.tsx";
import { ProblemText, SentenceText } from "../../controls/sentence.tsx";
import { type RunSession, useMachine, useSession, useShownActor } from "../../state/run-session.ts";
import { NoChart } from "../actors/no-chart.tsx";
import type { StatechartProps } from "../chart/statechart.tsx";
import { ChartWithChildren } from "../child-chart/chart-with-children.tsx";
import { MissingMachine } from "../what-if/missing-machine.tsx";

type RunChartProps = { session: RunSession } & Omit<StatechartProps, "chart" | "label">;

function NoMachine({ session }: { session: RunSession }): ReactElement {
  const { run, machines, engine, system, loaded } = useSession(session, ({ view }) => view) as RunView;
  const address = useShownActor(session);
  if (system && !loaded) return <Notice kind="loading" title="Loading the run" />;
  if (system) return <NoChart system={system} address={address} />;
  if (machines.length === 0 && run.machine !== null) return <MissingMachine session={session} run={run} />;
  if (machines.length === 0) {
    return (
      <Notice title="This workflow has no machine">
        <SentenceText text={say`Its rows are below. ${engine.machineHint} to get a chart.`} />
      </Notice>
    );
  }
  return <UnknownMachine owner="run" wanted={session.playhead.machine} machines={machines} />;
}

/** What a reader must know before trusting the chart. */
function noteOver(machine: MachineView | undefined, state: StateView | null): string | undefined {
  if (!machine) return "This is the last chart that compiled. It has no states until the file is mended.";
  if (!state && !machine.refused) {
    return "The fold has failed by this row, so there is no state. Step back to see the last one.";
  }
  if (state?.mounted === false) {
    return "Not mounted at this row. This is what its last declaration makes of the rows so far.";
  }
  return undefined;
}

/** A run's machine at the playhead. While its file doesn't compile, the error shows over the last good chart. */
export function RunChart({ session, ...rest }: RunChartProps): ReactElement {
  const machine = useMachine(session);
  const moment = useSession(session, (state) => state.moment);
  const error = useSession(session, ({ view }) => view?.error);
  const problem = useSession(session, (state) => state.problem);
  const doubts = useSession(session, (state) => state.doubts);
  const lastGood = useRef(machine);
  const system = useSession(session, ({ view }) => view?.system);
  if (machine || !error || system) lastGood.current = machine;
  const shown = lastGood.current;
  if (!moment && problem) {
    return (
      <Notice kind="failed" title="This run can't be opened">
        <ProblemText problem={problem} />
      </Notice>
    );
  }
  if (!moment) return <Notice kind="loading" title="Loading the run" />;
  if (!shown && error && !system) {
    return (
      <Notice kind="failed" title="There is no chart to show">
        <ProblemText problem={error} />
        <br />
        The rows below are as stored.
      </Notice>
    );
  }
  if (!shown) return <NoMachine session={session} />;
  const { state } = moment;
  const actor = system && familyOf(system).byAddress.get(shown.id)?.actor;
  const isToCome = Boolean(actor && moment.position < actor.positions[0]);
  const note = isToCome ? undefined : noteOver(machine, state);
  const uncertain = state && uncertainAt(doubts, shown.id, moment.position);
  return (
    <div className="chart-pane column">
      {note && (
        <p className="card chart-note" data-tone={state ? undefined : "bad"} role={machine ? "status" : "alert"}>
          {note}
        </p>
      )}
      {uncertain && (
        <p className="strip" data-tone="warn" role="status">
          <b className="warn">Uncertain.</b> {uncertain.join(" ")}
        </p>
      )}
      <div className={machine ? "grow" : "grow stale"}>
        <ChartWithChildren
          subject={{ run: session.run, machine: shown.id }}
          chart={shown.chart}
          label={`Statechart of ${shown.id}`}
          active={state?.active}
          taken={state?.taken}
          refused={state?.refused}
          counts={shown.refused ? undefined : countsUpTo(shown.visits, moment.position)}
          onChild={system ? (child) => showChild(system, shown.id, child, moment.position) : undefined}
          {...rest}
        />
      </div>
    </div>
  );
}
