import { Check, Equal, EqualNot } from "lucide-react";
import { memo, type ReactElement } from "react";
import type { CheckResult } from "../../../shared/analysis/check/check.ts";
import { runName } from "../../../shared/runs/lineage.ts";
import { ExportMenu } from "../../panes/header/export-menu.tsx";
import { Header } from "../../panes/header/header.tsx";
import { StatusIcon, statusOf, workflowName } from "../../panes/run-list/status.tsx";
import { useProject } from "../../state/project.ts";
import { type RunSession, useMachine, useSession } from "../../state/run-session.ts";
import { report } from "../../state/worker/queries.ts";
import { CompareButton } from "../compare/compare-button.tsx";
import { SurroundingsMenu } from "./surroundings.tsx";

function CheckBadge({ check: { verdict, frames, frame, message } }: { check: CheckResult }): ReactElement {
  const [tone, Icon, text] = {
    matches: ["good", Check, `replay matches ${frames} of ${frames} frames`] as const,
    differs: ["bad", EqualNot, `replay differs at frame ${frame}`] as const,
    unchecked: ["muted", Equal, "replay unchecked: no frames"] as const,
  }[verdict];
  return (
    <span className={`badge clip ${tone}`} title={message}>
      <Icon size={14} style={{ flex: "none" }} />
      <span className="clip">{text}</span>
    </span>
  );
}

export const RunHeader = memo(function RunHeader({ session }: { session: RunSession }): ReactElement {
  const view = useSession(session, (state) => state.view);
  const check = useSession(session, (state) => state.check);
  const machine = useMachine(session);
  const run = useProject(({ byId }) => byId.get(session.run)) ?? view?.run;
  if (!run) return <Header title={session.run} />;
  const { text, tone } = statusOf(run);
  const badges = (
    <>
      <span className={`row ${tone}`}>
        <StatusIcon run={run} />
        {text}
      </span>
      {check && run.hasFrames && <CheckBadge check={check} />}
      {view?.surroundings && <SurroundingsMenu surroundings={view.surroundings} />}
    </>
  );
  const actions = report ? (
    <span className="muted">Exported, read-only</span>
  ) : (
    <>
      <CompareButton run={run} />
      <ExportMenu runs={[run]} machine={machine} />
    </>
  );
  return <Header crumb={workflowName(run)} title={runName(run)} badges={badges} actions={actions} />;
});
