import { ListChecks } from "lucide-react";
import { memo, type ReactElement, useDeferredValue, useEffect, useMemo, useState } from "react";
import { create } from "zustand";
import "./run-list.css";
import { lineage } from "../../../shared/runs/lineage.ts";
import { plural } from "../../../shared/values/preview.ts";
import { Notice } from "../../controls/notice.tsx";
import { ProblemText } from "../../controls/sentence.tsx";
import { VirtualList } from "../../controls/virtual-list.tsx";
import { can } from "../../state/abilities.ts";
import { useCommands } from "../../state/commands.ts";
import { useProject } from "../../state/project.ts";
import { noteVisible, useSummaries } from "../../state/summaries.ts";
import { arrange, type ListItem } from "./arrange.ts";
import { RunItem } from "./run-item.tsx";
import { choose, isDeletable, RunCheckbox, SelectionBar, useSelection } from "./selection.tsx";
import { useSteadyOrder } from "./use-steady-order.ts";

const useFilter = create(() => ({ query: "" }));

interface VisibleItemsProps {
  items: ListItem[];
  from: number;
  to: number;
  current: string | undefined;
}

/** The runs that it draws are the first to be summarised. */
function VisibleItems({ items, from, to, current }: VisibleItemsProps): ReactElement[] {
  const visible = useMemo(() => items.slice(from, to), [items, from, to]);
  useEffect(() => noteVisible(visible.flatMap((item) => ("run" in item ? item.run.id : []))), [visible]);
  return visible.map((item) =>
    "run" in item ? (
      <div key={`run ${item.run.id}`} className="run-entry">
        <RunCheckbox run={item.run} />
        <RunItem {...item} current={item.run.id === current} />
      </div>
    ) : (
      <div key={`heading ${item.name}`} className="run-heading">
        <h2 className="caption clip">{item.count > 0 ? `${item.name} · ${plural(item.count, "run")}` : item.name}</h2>
        {item.isCounting && <small className="muted">still counting…</small>}
      </div>
    ),
  );
}

export const RunList = memo(function RunList({ current }: { current: string }): ReactElement {
  const listing = useProject((state) => state.listing);
  const { byRun, isCounting } = useDeferredValue(useSummaries());
  const query = useFilter((state) => state.query);
  const branches = useMemo(() => lineage(listing?.runs.toSorted((a, b) => b.createdAt - a.createdAt) ?? []), [listing]);
  const arranged = useMemo(
    () => arrange(branches, byRun, query.trim(), isCounting),
    [branches, byRun, query, isCounting],
  );
  const [isPointedAt, setPointedAt] = useState(false);
  const { items, isBehind, catchUp } = useSteadyOrder(arranged, isPointedAt, current);
  const filterBy = (next: string): void => {
    // Whoever types isn't aiming at a line, wherever the pointer rests.
    setPointedAt(false);
    useFilter.setState({ query: next });
  };
  const focus = useMemo(() => items.findIndex((item) => "run" in item && item.run.id === current), [items, current]);
  const deletable = useMemo(
    () => items.flatMap((item) => ("run" in item && isDeletable(item.run) ? item.run : [])),
    [items],
  );
  const isSelecting = useSelection(({ chosen }) => chosen !== null);
  const toggleSelecting = (): void => choose(isSelecting ? null : []);
  useCommands(() => (deletable.length > 0 ? [{ title: "Select runs to delete", run: toggleSelecting }] : []));

  return (
    <nav
      className="run-list column pane"
      aria-label="Runs"
      onPointerMove={({ target }) =>
        setPointedAt((target as Element).closest(".virtual-list, .run-list-update") !== null)
      }
      onPointerLeave={() => setPointedAt(false)}
    >
      <div className="row run-tools">
        <input
          className="field grow"
          type="search"
          aria-label="Filter runs"
          placeholder="Filter: id, status, state:NAME"
          value={query}
          onChange={({ target }) => filterBy(target.value)}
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
        <VirtualList count={items.length} rowHeight={40} focus={focus} focusKey={focus >= 0 && current}>
          {(from, to) => <VisibleItems items={items} from={from} to={to} current={current} />}
        </VirtualList>
      )}
      {isBehind && (
        <button type="button" className="button small primary run-list-update" onClick={catchUp}>
          Update the list
        </button>
      )}
    </nav>
  );
});
