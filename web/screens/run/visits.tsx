import type { ReactElement } from "react";
import type { MachineView } from "../../../shared/queries/views/run-view.ts";
import { countsUpTo } from "../../../shared/replay/visits.ts";
import { plural } from "../../../shared/values/preview.ts";
import type { ChartTarget } from "../../panes/chart/statechart.tsx";
import { type RunSession, useSession } from "../../state/run-session.ts";
import { toVisit } from "./jumps.ts";

interface VisitsProps {
  session: RunSession;
  machine: MachineView;
  target: ChartTarget;
}

/** How often the run entered a state or took a transition, with buttons that go there. */
export function Visits({ session, machine, target }: VisitsProps): ReactElement {
  const isState = target.kind === "state";
  const position = useSession(session, ({ moment }) => moment?.position ?? 0);
  const countAt = (upTo?: number): number =>
    countsUpTo(machine.visits, upTo)[isState ? "states" : "transitions"][target.id] ?? 0;
  const count = countAt();
  const soFar = countAt(position);
  const verb = isState ? "Entered" : "Taken";
  if (count === 0) return <div className="row">Never {verb.toLowerCase()} in this run</div>;
  return (
    <div className="row">
      <span className="grow">
        {verb} {count === 1 ? "once" : plural(count, "time")}
        {soFar < count && (soFar === 0 ? ", after this row" : `, ${soFar.toLocaleString("en-US")} so far`)}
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
