import { CornerDownRight } from "lucide-react";
import type { ReactElement } from "react";
import type { Summary } from "../../../shared/queries/views/summary.ts";
import { type Branch, describeOrigin, workflowName } from "../../../shared/runs/lineage.ts";
import { duration } from "../../../shared/values/amounts.ts";
import { Link } from "../../controls/link.tsx";
import { runTitle, StatusIcon, statusOf } from "../../controls/run-status.tsx";
import { isTooLargeForList, useSummaries } from "../../state/summaries.ts";
import { RunUsage } from "./run-usage.tsx";

function stateOf(summary: Summary | undefined, isTooLarge: boolean): string {
  if (summary)
    return summary.machines.map(({ state, uncertain }) => (uncertain ? `${state} (uncertain)` : state)).join("; ");
  return isTooLarge ? "long: open it for its state" : "…";
}

export function RunItem({ run, depth, current }: Branch & { current: boolean }): ReactElement {
  const summary = useSummaries(({ byRun }) => byRun.get(run.id));
  const differs = useSummaries(({ checks }) => checks.get(run.id) === "differs");
  const age = Date.now() - run.updatedAt;
  const isTooLarge = useSummaries(() => isTooLargeForList(run));
  const state = stateOf(summary, isTooLarge);
  const trouble = [
    summary?.attention && summary.caption,
    differs && summary?.attention !== "workflow-failed" && (run.hasStates ? "today's code differs" : "replay differs"),
  ]
    .filter(Boolean)
    .join(", ");
  const kind = ["subflow", "continuation", "replay", "import"].includes(run.origin)
    ? describeOrigin(run).split(" at ")[0]
    : "";
  const awaited = summary?.attention ? null : summary?.caption;
  const noState = trouble || awaited || run.hasStates ? "" : statusOf(run).text;
  const ending = run.hasStates && ["finished", "stopped", "ended"].includes(run.status) && run.status;
  const details = [kind, ending || awaited, state || noState].filter(Boolean).join(" · ");
  return (
    <Link
      to={{ screen: "run", run: run.id }}
      className="side-item run-item"
      aria-current={current ? "page" : undefined}
      title={[run.id, workflowName(run), statusOf(run).text, describeOrigin(run), summary?.caption, state]
        .filter(Boolean)
        .join("\n")}
      style={{ paddingLeft: 10 + Math.min(depth, 5) * 16 }}
    >
      <span className="row">
        {depth > 0 && <CornerDownRight className="run-branch muted" size={12} />}
        <StatusIcon run={run} needsAttention={Boolean(summary?.attention)} />
        <span className="grow clip">{runTitle(run)}</span>
        <time className="muted">{age < 60_000 ? "now" : duration(age)}</time>
      </span>
      <span className="run-facts muted" data-has-caption={Boolean(trouble || awaited) || undefined}>
        <span className="run-state mono clip">
          {trouble && <span className="warn">{trouble}</span>}
          {trouble && details && " · "}
          {details}
        </span>
        <RunUsage run={run.id} />
      </span>
    </Link>
  );
}
