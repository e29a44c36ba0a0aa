import { type ReactElement, useState } from "react";
import { create } from "zustand";
import type { Run } from "../../../shared/runs/run.ts";
import { plural } from "../../../shared/values/preview.ts";
import { Dialog } from "../../controls/dialog.tsx";
import { Form } from "../../controls/form.tsx";
import { runTitle } from "../../controls/run-status.tsx";
import { toast } from "../../controls/toast.tsx";
import { post } from "../../state/project.ts";
import { go } from "../../state/route.ts";

const MOST_NAMED = 8;

/** The ids of the runs that are ticked. Null while none is being chosen. */
export const useSelection = create<{ chosen: ReadonlySet<string> | null }>(() => ({ chosen: null }));

/** Only a run of Foldback's own store is. */
export function isDeletable({ hasFrames }: Run): boolean {
  return !hasFrames;
}

export function choose(ids: Iterable<string> | null): void {
  useSelection.setState({ chosen: ids && new Set(ids) });
}

export function RunCheckbox({ run }: { run: Run }): ReactElement | null {
  const chosen = useSelection((state) => state.chosen);
  if (!chosen || !isDeletable(run)) return null;
  const others = (): string[] => [...chosen].filter((id) => id !== run.id);
  return (
    <label className="run-checkbox">
      <input
        type="checkbox"
        aria-label={`Select ${runTitle(run)}`}
        checked={chosen.has(run.id)}
        onChange={({ target }) => choose(target.checked ? [...others(), run.id] : others())}
      />
    </label>
  );
}

function Confirmation({ runs, current, onClose }: { runs: Run[]; current: string; onClose(): void }): ReactElement {
  const count = plural(runs.length, "run");
  const rows = runs.reduce((sum, run) => sum + run.rows, 0);
  const recording = runs.filter(({ hasStates, status }) => hasStates && status === "running").length;
  async function remove(): Promise<void> {
    await post("remove", { runs: runs.map(({ id }) => id) });
    choose(null);
    toast(`Deleted ${count}.`);
    if (runs.some(({ id }) => id === current)) go({ screen: "home" });
  }
  return (
    <Dialog title={`Delete ${count}?`} onClose={onClose}>
      <Form action={`Delete ${count} for good`} onSubmit={remove}>
        <ul>
          {runs.slice(0, MOST_NAMED).map((run) => (
            <li key={run.id} className="clip">
              {runTitle(run)}
            </li>
          ))}
          {runs.length > MOST_NAMED && <li className="muted">and {plural(runs.length - MOST_NAMED, "more run")}</li>}
        </ul>
        <p>
          This removes {plural(rows, "row")} from Foldback's store. Branches that aren't selected hold their own rows,
          and stay.
        </p>
        {recording > 0 && <p className="warn">Still recording: {plural(recording, "run")}. Later rows are lost too.</p>}
      </Form>
    </Dialog>
  );
}

/** Deletes the ticked ones among the runs that the list shows. One that the filter hides is never deleted. */
export function SelectionBar({ shown, current }: { shown: Run[]; current: string }): ReactElement {
  const chosen = useSelection((state) => state.chosen);
  // The runs as they were counted, though the list may go on changing.
  const [asked, setAsked] = useState<Run[]>();
  const ticked = shown.filter(({ id }) => chosen?.has(id));
  const hasAll = shown.length > 0 && ticked.length === shown.length;
  return (
    <div className="row selection-bar">
      <label className="row grow">
        <input type="checkbox" checked={hasAll} onChange={() => choose(hasAll ? [] : shown.map(({ id }) => id))} />
        <span className="clip">All {shown.length.toLocaleString("en-US")}</span>
      </label>
      <button type="button" className="button small" disabled={ticked.length === 0} onClick={() => setAsked(ticked)}>
        Delete {ticked.length.toLocaleString("en-US")}…
      </button>
      {asked && <Confirmation runs={asked} current={current} onClose={() => setAsked(undefined)} />}
    </div>
  );
}
