import { Check, Equal, EqualNot, type LucideIcon } from "lucide-react";
import { memo, type ReactElement } from "react";
import { type CheckResult, checkNotes } from "../../../shared/analysis/check/check-result.ts";
import { workflowName } from "../../../shared/runs/lineage.ts";
import type { Run } from "../../../shared/runs/run.ts";
import { plural } from "../../../shared/values/preview.ts";
import { rowOrStart } from "../../../shared/values/sentence.ts";
import { runTitle, StatusIcon, statusOf } from "../../controls/run-status.tsx";
import { ExportMenu } from "../../panes/header/export-menu.tsx";
import { Header } from "../../panes/header/header.tsx";
import { SurroundingsMenu } from "../../panes/header/surroundings-menu.tsx";
import { can } from "../../state/abilities.ts";
import { useProject } from "../../state/project.ts";
import { type RunSession, useMachine, useSession } from "../../state/run-session.ts";
import { CompareButton } from "./compare-button.tsx";

function looksOf(check: CheckResult): { tone: string; Icon: LucideIcon; text: string } {
  const { verdict, frames, frame, seq = -1, prompts } = check;
  if (verdict === "unchecked") return { tone: "muted", Icon: Equal, text: "replay unchecked: no frames" };
  if (verdict === "differs") {
    const where = frame === undefined ? rowOrStart(seq) : `frame ${frame}`;
    return { tone: "bad", Icon: EqualNot, text: `replay differs at ${where}` };
  }
  if (prompts.length > 0) {
    return { tone: "warn", Icon: EqualNot, text: `replay matches, with ${plural(prompts.length, "changed prompt")}` };
  }
  return { tone: "good", Icon: Check, text: `replay matches ${frames} of ${frames} frames` };
}

/** A recording shows what happened whatever the check finds, so this speaks of today's code. */
function recordingLooksOf({ verdict, message, seq = -1 }: CheckResult): ReturnType<typeof looksOf> {
  if (verdict === "matches") return { tone: "good", Icon: Check, text: message };
  if (verdict === "unchecked") return { tone: "muted", Icon: Equal, text: "Not compared with today's code" };
  return { tone: "warn", Icon: EqualNot, text: `Today's code differs at ${rowOrStart(seq)}` };
}

function CheckBadge({ check, run }: { check: CheckResult; run: Run }): ReactElement {
  const { tone, Icon, text } = run.hasStates ? recordingLooksOf(check) : looksOf(check);
  return (
    <span
      className={`badge clip ${tone}`}
      title={[check.message, ...checkNotes(check).flatMap(({ lines }) => lines)].join("\n")}
    >
      <Icon size={14} style={{ flex: "none" }} />
      <span className="clip">{text}</span>
    </span>
  );
}

function RunExportMenu({ session, run }: { session: RunSession; run: Run }): ReactElement {
  return <ExportMenu runs={[run]} machine={useMachine(session)} />;
}

export const RunHeader = memo(function RunHeader({ session }: { session: RunSession }): ReactElement {
  const view = useSession(session, (state) => state.view);
  const check = useSession(session, (state) => state.check);
  const run = useProject(({ byId }) => byId.get(session.run)) ?? view?.run;
  if (!run) return <Header title={session.run} />;
  const { text, tone } = statusOf(run);
  const badges = (
    <>
      <span className={`row ${tone}`}>
        <StatusIcon run={run} />
        {text}
      </span>
      {view?.system && <span className="muted">{plural(view.system.actors.length, "actor")}</span>}
      {check && (run.hasFrames || (run.hasStates && run.origin !== "what-if")) && (
        <CheckBadge check={check} run={run} />
      )}
      {view?.surroundings && !run.hasStates && <SurroundingsMenu surroundings={view.surroundings} />}
    </>
  );
  const actions = can.browse ? (
    <>
      <CompareButton run={run} />
      <RunExportMenu session={session} run={run} />
    </>
  ) : (
    <span className="muted">Exported, read-only</span>
  );
  return <Header crumb={workflowName(run)} title={runTitle(run)} badges={badges} actions={actions} />;
});
