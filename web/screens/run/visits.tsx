import type { ReactElement } from "react";
import type { MachineView } from "../../../shared/queries/views/run-view.ts";
import { plural } from "../../../shared/values/preview.ts";
import type { ChartTarget } from "../../panes/chart/statechart.tsx";
import type { RunSession } from "../../state/run-session.ts";
import { toVisit } from "./jumps.ts";

interface VisitsProps {
  session: RunSession;
  machine: MachineView;
  target: ChartTarget;
}

/** How often the run entered a state or took a transition, with buttons that go there. */
export function Visits({ session, machine, target }: VisitsProps): ReactElement {
  const isState = target.kind === "state";
  const counts = isState ? machine.counts.states : machine.counts.transitions;
  const count = counts[target.id] ?? 0;
  const verb = isState ? "Entered" : "Taken";
  if (count === 0) return <div className="row">Never {verb.toLowerCase()} in this run</div>;
  return (
    <div className="row">
      <span className="grow">
        {verb} {count === 1 ? "once" : plural(count, "time")}
      </span>
      <button type="button" className="button small" onClick={() => toVisit(session, target.id, -1)}>
        Previous visit
      </button>
      <button type="button" className="button small" onClick={() => toVisit(session, target.id, 1)}>
        Next visit
      </button>
    </div>
  );
}
