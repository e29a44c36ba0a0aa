import type { ReactElement } from "react";
import type { NoteLines } from "./layout/captions.ts";
import { useControls, useMarks } from "./marks.ts";

/** The lines under a state's name. Those about a child machine lead to its chart. */
export function Notes({ notes }: { notes: NoteLines[] }): ReactElement[] {
  const { openChild } = useControls();
  const { opensChildren } = useMarks((marks) => ({ opensChildren: marks.opensChildren }));
  return notes.map(({ lines, child }, index) => (
    // biome-ignore lint/suspicious/noArrayIndexKey: a state's notes never change their order.
    <div key={index} className="chart-notes">
      {child && opensChildren ? (
        <button
          type="button"
          className="chart-child"
          aria-label={`Show the chart of ${child.name}`}
          title={`Show the chart of ${child.name}`}
          onClick={() => openChild(child)}
        >
          {lines.join("\n")}
        </button>
      ) : (
        lines.join("\n")
      )}
    </div>
  ));
}
