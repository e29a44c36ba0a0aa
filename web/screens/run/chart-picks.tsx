import { createContext, type ReactElement, type ReactNode, use, useMemo } from "react";
import type { LocatedFinding } from "../../../shared/lint/finding.ts";
import { Links } from "../../controls/sentence.tsx";
import { useStable } from "../../controls/use-stable.ts";
import { usePicked } from "../../panes/detail/use-picked.ts";
import { jump, useRoute } from "../../state/route.ts";
import { type RunSession, useMachine, useSession } from "../../state/run-session.ts";
import { useAnswer } from "../../state/use-answer.ts";
import { queries } from "../../state/worker/queries.ts";

/** The shown machine's findings, and what is picked on its chart. */
type ChartPicks = ReturnType<typeof usePicked> & { findings: LocatedFinding[] };

const NO_FINDINGS: LocatedFinding[] = [];
const PicksContext = createContext<ChartPicks | null>(null);

export function useChartPicks(): ChartPicks {
  return use(PicksContext) as ChartPicks;
}

const toRow = (at: number): void => jump({ at, task: undefined });
const toTask = (name: string): void => jump({ task: name, attempt: undefined });

/** Shares the picks between the chart, the details and the links in sentences. Other panes aren't drawn again for it. */
export function WithChartPicks({ session, children }: { session: RunSession; children: ReactNode }): ReactElement {
  const { run } = session;
  const view = useSession(session, (state) => state.view);
  const machine = useMachine(session)?.id;
  const chartKey = JSON.stringify([run, machine]);
  const picked = usePicked(chartKey);
  const isLinted = view?.loaded && machine !== undefined && !view.system;
  const { value } = useAnswer(isLinted ? chartKey : null, view, () => queries.lintFindings({ run, machine }), 3);

  const toState = useStable((id: string, owner: string | undefined = machine) => {
    const { route } = useRoute.getState();
    const isHidden = "view" in route && route.view === "tasks";
    const chart = { ...(owner !== machine && { machine: owner }), ...(isHidden && { view: "chart" as const }) };
    picked.pick({ target: { kind: "state", id } }, chart);
  });
  const links = useMemo(() => ({ toRow, toTask, toState }), [toState]);
  return (
    <PicksContext value={{ ...picked, findings: value ?? NO_FINDINGS }}>
      <Links value={links}>{children}</Links>
    </PicksContext>
  );
}
