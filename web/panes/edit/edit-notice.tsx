import { LoaderCircle, X } from "lucide-react";
import { type ReactElement, useState } from "react";
import "./edit.css";
import { editSideOf } from "../../../shared/runs/edit-side.ts";
import { dismissEdit, type EditCount, takeAsBase, useEdit } from "../../state/edit.ts";
import { useProject } from "../../state/project.ts";
import { go, useRoute } from "../../state/route.ts";
import { ChangedRuns } from "./changed-runs.tsx";
import { editText } from "./edit-text.ts";

function toneOf({ broken, changed }: EditCount): string | undefined {
  return broken > 0 || changed.length > 0 ? "warn" : undefined;
}

/** A comparison with the old base would have nothing left to show, so it gives way to the run itself. */
function accept(): void {
  const { route } = useRoute.getState();
  const compared = route.screen === "compare" && editSideOf(route.a);
  if (compared) go({ screen: "run", run: compared.run, at: route.at, machine: route.machine });
  // The page says for itself that the server is away.
  takeAsBase().catch(() => {});
}

/** Says which runs the saves since the base change. */
export function EditNotice(): ReactElement | null {
  const count = useEdit((state) => state.count);
  const base = useProject(({ edit }) => edit?.base);
  const [isListed, setListed] = useState(true);
  if (!count || !base) return null;
  const isCounting = count.counted < count.total;
  const { headline, details } = editText(count, base.at);
  return (
    <section className="edit-notice" aria-label="Your edits">
      <div className="strip row" data-tone={toneOf(count)}>
        {isCounting && <LoaderCircle className="spinner" size={14} />}
        <p className="grow" aria-live="polite" aria-busy={isCounting}>
          <b>{headline}</b> {details}
        </p>
        {count.changed.length > 0 && (
          <button type="button" className="button" aria-expanded={isListed} onClick={() => setListed(!isListed)}>
            {isListed ? "Hide the list" : "Show the list"}
          </button>
        )}
        <button
          type="button"
          className="button"
          title="Compare later saves with the code as it is now"
          onClick={accept}
        >
          Take as base
        </button>
        <button
          type="button"
          className="copy"
          aria-label="Dismiss"
          title="Dismiss until the next save"
          onClick={dismissEdit}
        >
          <X size={15} />
        </button>
      </div>
      {isListed && count.changed.length > 0 && <ChangedRuns changed={count.changed} base={base.id} />}
    </section>
  );
}
