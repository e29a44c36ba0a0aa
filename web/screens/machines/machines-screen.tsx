import { type ReactElement, useEffect, useRef, useState } from "react";
import "./machines.css";
import { Notice } from "../../controls/notice.tsx";
import { Split } from "../../controls/split.tsx";
import { WaysToRecord } from "../../controls/ways-to-record.tsx";
import type { ChartTarget } from "../../panes/chart/statechart.tsx";
import { DefinitionCard } from "../../panes/detail/definition-card.tsx";
import { DetailPane } from "../../panes/detail/detail-pane.tsx";
import { FindingList } from "../../panes/detail/finding-list.tsx";
import { usePicked } from "../../panes/detail/use-picked.ts";
import { ExportMenu } from "../../panes/header/export-menu.tsx";
import { Header } from "../../panes/header/header.tsx";
import { SurroundingsMenu } from "../../panes/header/surroundings-menu.tsx";
import { get, useProject } from "../../state/project.ts";
import { jump, type Route, shift } from "../../state/route.ts";
import { useAnswer } from "../../state/use-answer.ts";
import { queries } from "../../state/worker/queries.ts";
import { CoveragePane, RunsThrough } from "./coverage.tsx";
import { DurableSwitch, useDurableRules } from "./durable-switch.tsx";
import { FileChart } from "./file-chart.tsx";
import { LintCount, MachineList, useFileReport } from "./machine-list.tsx";
import { MakingNote } from "./making-note.tsx";
import { SimulateButton } from "./simulate-button.tsx";
import { useCoverage } from "./use-coverage.ts";

const LOOK_FOR_FILES_MS = 3000;
const MODES = [
  { name: "Lint", mode: undefined },
  { name: "Coverage", mode: "coverage" },
] as const;
const foreground = (): typeof queries => queries;

function useFiles(): string[] | undefined {
  const [round, setRound] = useState(0);
  useEffect(() => {
    const timer = setInterval(() => setRound((count) => count + 1), LOOK_FOR_FILES_MS);
    return () => clearInterval(timer);
  }, []);
  return useAnswer("files", round, () => get<string[]>("files"), 10).value;
}

export function MachinesScreen({ route }: { route: Route & { screen: "machines" } }): ReactElement {
  const listing = useProject((state) => state.listing);
  const files = useFiles();
  const { file } = route;
  const report = useFileReport(listing && file, foreground);
  const { value, problem } = report;
  const machine = value?.machines.find(({ id }) => route.machine === undefined || id === route.machine);
  const isLint = route.mode === undefined;
  const asksDurable = useDurableRules((state) => state.isOn);
  const chartKey = JSON.stringify([file, machine?.id]);
  const { target, finding, pick } = usePicked(`${chartKey} ${asksDurable}`);
  const coverage = useCoverage(file, machine?.id);
  const [started, setStarted] = useState(false);
  if (!started && (value || problem)) setStarted(true);
  useEffect(() => {
    if (file === undefined && files?.length) shift({ file: files[0] });
  }, [file, files]);
  const awaitedRun = file === undefined && files?.length === 0 ? listing?.runs[0]?.id : undefined;
  const hadNoRuns = useRef(false);
  if (listing?.runs.length === 0) hadNoRuns.current = true;
  useEffect(() => {
    // The page was waiting for a first recording.
    if (awaitedRun !== undefined && hadNoRuns.current) shift({ screen: "run", run: awaitedRun });
  }, [awaitedRun]);
  const onSelect = (next: ChartTarget | null): void => pick({ target: next });
  const onFinding = (index: number): void => pick({ finding: index });

  function chartPane(): ReactElement {
    if (file === undefined && files?.length === 0) {
      return (
        <Notice title="No machines found" action={listing && <WaysToRecord path={listing.recordPath} />}>
          Nothing here exports an XState machine or a Solmyr workflow. Name a file with <code>foldback FILE</code>.
        </Notice>
      );
    }
    const shows = isLint
      ? { findings: machine?.findings, focusedFinding: finding, onFinding }
      : { counts: coverage?.counts, parked: coverage?.parked };
    return (
      <FileChart
        report={report}
        wanted={route.machine}
        machine={machine}
        selected={target}
        onSelect={onSelect}
        {...shows}
      />
    );
  }

  const side = (
    <DetailPane>
      {machine && file && target && (
        <DefinitionCard
          chart={machine.chart}
          target={target}
          subject={{ file, machine: machine.id }}
          onClose={() => onSelect(null)}
        >
          {coverage && coverage.runs.length > 0 && <RunsThrough coverage={coverage} target={target} />}
        </DefinitionCard>
      )}
      {machine && coverage && !isLint && <CoveragePane chart={machine.chart} coverage={coverage} onSelect={onSelect} />}
      {machine?.making && <MakingNote making={machine.making} />}
      {machine && isLint && !machine.isDurable && <DurableSwitch />}
      {machine && isLint && machine.findings.length > 0 && (
        <FindingList
          findings={machine.findings}
          focused={finding}
          onFocus={onFinding}
          withoutSmithers={!value?.usesSmithers}
        />
      )}
      {machine && isLint && machine.findings.length === 0 && (
        <div className="stack">
          {!machine.making?.isPartial && <h2 className="good">✓ The lint finds nothing</h2>}
          <p className="muted">
            {(machine.isDurable || asksDurable) &&
              !machine.making?.isPartial &&
              "This machine can be folded over durable rows. "}
            Click a state or an arrow for its definition.
          </p>
          {machine.chart.states[0].description && <p>{machine.chart.states[0].description}</p>}
        </div>
      )}
    </DetailPane>
  );
  const badges = machine && value && (
    <>
      <span className="row">
        <LintCount findings={machine.findings} />
      </span>
      <SurroundingsMenu surroundings={value.surroundings} />
      <span className="muted roomy clip">re-linted on save</span>
    </>
  );
  const actions = machine && file && (
    <>
      {MODES.map(({ name, mode }) => (
        <button
          key={name}
          type="button"
          className="button"
          aria-pressed={route.mode === mode}
          onClick={() => jump({ mode })}
        >
          {name}
        </button>
      ))}
      <SimulateButton key={chartKey} file={file} machine={machine} />
      <ExportMenu machine={machine} />
    </>
  );
  const listed = [...new Set([...(files ?? []), ...(file === undefined ? [] : [file])])];
  const panes = [
    {
      id: "files",
      content: <MachineList files={listed} file={file} report={report} machine={machine?.id} started={started} />,
      size: "15%",
    },
    { id: "chart", content: chartPane() },
    { id: "details", content: side, size: "27%" },
  ];
  return (
    <div className="column">
      <Header title={machine?.id ?? file ?? "Machines"} badges={badges} actions={actions} />
      <main className="grow">
        <Split id="machines" panes={panes} />
      </main>
    </div>
  );
}
