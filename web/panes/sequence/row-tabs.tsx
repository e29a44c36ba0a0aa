import type { ReactElement } from "react";
import { useCommands } from "../../state/commands.ts";
import { jump } from "../../state/route.ts";

/** Chooses between a recording's rows as a list and as a sequence diagram. */
export function RowTabs({ showsSequence }: { showsSequence: boolean }): ReactElement {
  const show = (sequence: boolean): void => jump({ view: sequence ? "sequence" : undefined });
  useCommands(() => [{ title: "Show the rows or the sequence", keys: ["v"], run: () => show(!showsSequence) }]);
  return (
    <div className="row row-tabs" role="tablist" aria-label="View of the rows">
      {[false, true].map((sequence) => (
        <button
          key={String(sequence)}
          type="button"
          role="tab"
          className="button small"
          aria-selected={sequence === showsSequence}
          onClick={() => show(sequence)}
        >
          {sequence ? "Sequence" : "Rows"}
        </button>
      ))}
    </div>
  );
}
