import { CornerDownRight, ListChecks } from "lucide-react";
import { memo, type ReactElement, useCallback, useDeferredValue, useMemo } from "react";
import { create } from "zustand";
import { workflowName } from "../../../shared/runs/lineage.ts";
import { LONGEST_UNASKED } from "../../../shared/runs/run-length.ts";
import { RunUsage } from "./run-usage.tsx";
import "./run-list.css";
import type { Summary } from "../../../shared/queries/views/summary.ts";
import { type Branch, describeOrigin, lineage } from "../../../shared/runs/lineage.ts";
import type { Run } from "../../../shared/runs/run.ts";
import { duration } from "../../../shared/values/sentence.ts";
import { Link } from "../../controls/link.tsx";
import { Notice } from "../../controls/notice.tsx";
import { runTitle, StatusIcon, statusOf } from "../../controls/run-status.tsx";
import { ProblemText } from "../../controls/sentence.tsx";
import { VirtualList } from "../../controls/virtual-list.tsx";
import { can } from "../../state/abilities.ts";
import { useCommands } from "../../state/commands.ts";
import { useProject } from "../../state/project.ts";
import { noteVisible, useSummaries } from "../../state/summaries.ts";
import { arrange } from "./arrange.ts";
import { choose, isDeletable, RunCheckbox, SelectionBar, useSelection } from "./selection.tsx";

const useFilter = create(() => ({ query: "" }));

function stateOf(run: Run, summary: Summary | undefined): string {
  if (summary)
    return summary.machines.map(({ state, uncertain }) => (uncertain ? `${state} (uncertain)` : state)).join("; ");
  return run.rows > LONGEST_UNASKED ? "long: open it for its state" : "…";
}

function RunItem({ run, depth, current }: Branch & { current: boolean }): ReactElement {
  const summary = useSummaries(({ byRun }) => byRun.get(run.id));
  const differs = useSummaries(({ checks }) => checks.get(run.id) === "differs");
  const age = Date.now() - run.updatedAt;
  const state = stateOf(run, summary);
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
      <span className="run-facts muted" data-troubled={Boolean(trouble || awaited) || undefined}>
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

export const RunList = memo(function RunList({ current }: { current: string }): ReactElement {
  const listing = useProject((state) => state.listing);
  const summaries = useDeferredValue(useSummaries(({ byRun }) => byRun));
  const query = useFilter((state) => state.query);
  const branches = useMemo(() => lineage(listing?.runs.toSorted((a, b) => b.createdAt - a.createdAt) ?? []), [listing]);
  const items = useMemo(() => arrange(branches, summaries, query.trim()), [branches, summaries, query]);
  const focus = useMemo(() => items.findIndex((item) => "run" in item && item.run.id === current), [items, current]);
  const onRange = useCallback(
    (from: number, to: number) =>
      noteVisible(items.slice(from, to).flatMap((item) => ("run" in item ? item.run.id : []))),
    [items],
  );
  const deletable = useMemo(
    () => items.flatMap((item) => ("run" in item && isDeletable(item.run) ? item.run : [])),
    [items],
  );
  const isSelecting = useSelection(({ chosen }) => chosen !== null);
  const toggleSelecting = (): void => choose(isSelecting ? null : []);
  useCommands(() => (deletable.length > 0 ? [{ title: "Select runs to delete", run: toggleSelecting }] : []));

  return (
    <nav className="column pane" aria-label="Runs">
      <div className="row run-tools">
        <input
          className="field grow"
          type="search"
          aria-label="Filter runs"
          placeholder="Filter: id, status, state:NAME"
          value={query}
          onChange={({ target }) => useFilter.setState({ query: target.value })}
        />
        {can.save && (isSelecting || deletable.length > 0) && (
          <button
            type="button"
            className="button icon"
            aria-label="Select runs to delete"
            title="Select runs to delete"
            aria-pressed={isSelecting}
            onClick={toggleSelecting}
          >
            <ListChecks size={15} />
          </button>
        )}
      </div>
      {isSelecting && <SelectionBar shown={deletable} current={current} />}
      {listing?.problems.map((problem) => (
        <p key={problem.message} className="card run-problem" data-tone="bad" role="alert">
          <ProblemText problem={problem} />
        </p>
      ))}
      {listing && items.length === 0 ? (
        <Notice title={query ? "No run matches" : "No runs"}>
          {query && "Filter by text, or by status:, workflow: or state: and a name."}
        </Notice>
      ) : (
        <VirtualList
          count={items.length}
          rowHeight={40}
          focus={focus}
          focusKey={focus >= 0 && current}
          onRange={onRange}
        >
          {(from, to) =>
            items.slice(from, to).map((item) =>
              "run" in item ? (
                <div key={item.run.id} className="run-entry">
                  <RunCheckbox run={item.run} />
                  <RunItem {...item} current={item.run.id === current} />
                </div>
              ) : (
                <h2 key={item.heading} className="caption clip run-heading">
                  {item.heading}
                </h2>
              ),
            )
          }
        </VirtualList>
      )}
    </nav>
  );
});
