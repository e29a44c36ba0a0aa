import type { ReactElement } from "react";
import { taskName } from "../../../shared/runs/task.ts";
import type { TextMatch } from "../../../shared/runs/transcript.ts";
import { visible } from "../../../shared/values/visible-text.ts";
import { VirtualList } from "../../controls/virtual-list.tsx";
import { go, jump } from "../../state/route.ts";
import type { RunSession } from "../../state/run-session.ts";
import { useTasks } from "../../state/run-tasks.ts";
import { findTask } from "./task-detail.tsx";

/** The prompts and answers that a search found. Each leads to its attempt. */
export function TextMatches({ session, matches }: { session: RunSession; matches: TextMatch[] }): ReactElement {
  const { list } = useTasks(session, { isNeeded: true });

  function show(match: TextMatch): void {
    const place = { task: taskName(match), attempt: match.attempt };
    const task = list && findTask(list, place.task);
    if (task?.run === match.run) jump({ ...place, at: task.seq ?? undefined });
    else go({ screen: "run", run: match.run, view: "tasks", ...place });
  }

  return (
    <VirtualList count={matches.length} rowHeight={24} focus={0} focusKey={matches}>
      {(from, to) =>
        matches.slice(from, to).map((match) => (
          <button
            key={`${match.run} ${match.where} ${taskName(match)}`}
            type="button"
            className="row-line text-match"
            onClick={() => show(match)}
          >
            <span className="muted">{match.where}</span>
            <span className="clip">{taskName(match)}</span>
            <span className="clip muted">{visible(match.excerpt)}</span>
          </button>
        ))
      }
    </VirtualList>
  );
}
