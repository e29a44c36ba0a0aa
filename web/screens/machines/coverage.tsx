import type { ReactElement } from "react";
import { type Chart, stateName } from "../../../shared/machine/chart.ts";
import { plural } from "../../../shared/values/preview.ts";
import { CutList } from "../../controls/cut-list.tsx";
import { Link } from "../../controls/link.tsx";
import { Notice } from "../../controls/notice.tsx";
import { runTitle, StatusIcon } from "../../controls/run-status.tsx";
import { Section } from "../../controls/section.tsx";
import type { ChartTarget } from "../../panes/chart/statechart.tsx";
import { type Coverage, isParked } from "./use-coverage.ts";

const MOST_RUNS_LISTED = 30;
const MOST_TARGETS_LISTED = 200;

const isPartial = ({ pending, tooLong }: Coverage): boolean => pending + tooLong > 0;

function RunLinks({ title, runs }: { title: string; runs: Coverage["runs"] }): ReactElement | null {
  if (runs.length === 0) return null;
  return (
    <Section title={`${title} · ${plural(runs.length, "run")}`}>
      <div>
        <CutList items={runs} step={MOST_RUNS_LISTED}>
          {({ run, machine }) => (
            <Link
              key={run.id}
              className="coverage-line row link"
              to={{ screen: "run", run: run.id, machine: machine.id }}
            >
              <StatusIcon run={run} />
              <span className="clip">{runTitle(run)}</span>
            </Link>
          )}
        </CutList>
      </div>
    </Section>
  );
}

/** The runs that used the selected state or arrow. */
export function RunsThrough({ coverage, target }: { coverage: Coverage; target: ChartTarget }): ReactElement {
  const kind = target.kind === "state" ? "states" : "transitions";
  const users = coverage.runs.filter(({ machine }) => machine.counts[kind][target.id] > 0);
  if (users.length === 0) return <p className="muted">No run {isPartial(coverage) && "counted so far "}has used it.</p>;
  return (
    <>
      <RunLinks
        title="Parked here"
        runs={users.filter((each) => isParked(each) && each.machine.active.includes(target.id))}
      />
      <RunLinks title={`Used ${plural(coverage.counts[kind][target.id], "time")}`} runs={users} />
    </>
  );
}

export function CoveragePane({
  chart,
  coverage,
  onSelect,
}: {
  chart: Chart;
  coverage: Coverage;
  onSelect(target: ChartTarget): void;
}): ReactElement {
  const { counts, parked, runs, pending, tooLong } = coverage;
  if (runs.length + pending + tooLong === 0)
    return <Notice title="No runs yet">Coverage counts the real runs of this machine, and there are none.</Notice>;
  const names = new Map(chart.states.map((state) => [state.id, stateName(state)]));
  const states = chart.states.filter(({ parent, type }) => parent !== null && type !== "history");
  const unusedStates = states.filter(({ id }) => !counts.states[id]);
  const unusedArrows = chart.transitions.filter(({ id }) => !counts.transitions[id]);
  const occupied = states.filter(({ id, children }) => children.length === 0 && parked[id] > 0);
  const lineOf = (target: ChartTarget, text: string, note = ""): ReactElement => (
    <button key={target.id} type="button" className="coverage-line row" onClick={() => onSelect(target)}>
      <code className="grow clip" title={text}>
        {text}
      </code>
      <span className="muted">{note}</span>
    </button>
  );
  return (
    <>
      <p role="status">
        <b>{plural(runs.length, "run")}</b> used {states.length - unusedStates.length} of{" "}
        {plural(states.length, "state")} and {chart.transitions.length - unusedArrows.length} of{" "}
        {plural(chart.transitions.length, "transition")}.
        {pending > 0 && <span className="muted"> {plural(pending, "more run")} still folding…</span>}
        {tooLong > 0 && <span className="muted"> Not counted until opened: {plural(tooLong, "very long run")}.</span>}
      </p>
      <Section title="Where runs are parked now">
        <div>
          <CutList items={occupied} step={MOST_TARGETS_LISTED}>
            {(state) => lineOf({ kind: "state", id: state.id }, stateName(state), plural(parked[state.id], "run"))}
          </CutList>
        </div>
        {occupied.length === 0 && (
          <p className="muted">Every run {isPartial(coverage) && "counted so far "}has ended.</p>
        )}
      </Section>
      <Section title={isPartial(coverage) ? "Not used by the runs counted so far" : "Never used"}>
        <div>
          <CutList items={unusedStates} step={MOST_TARGETS_LISTED}>
            {(state) => lineOf({ kind: "state", id: state.id }, stateName(state), "state")}
          </CutList>
          <CutList items={unusedArrows} step={MOST_TARGETS_LISTED}>
            {({ id, source, label, guard }) =>
              lineOf({ kind: "transition", id }, `${label}${guard ? ` [${guard.label}]` : ""} in ${names.get(source)}`)
            }
          </CutList>
        </div>
        {unusedStates.length + unusedArrows.length === 0 && <p className="muted">Everything was used.</p>}
      </Section>
    </>
  );
}
