import type { ReactElement } from "react";
import { stateWords } from "../../../shared/analysis/tasks/describe-task.ts";
import type { TaskView } from "../../../shared/queries/views/mounted-tasks.ts";
import { countTries, type TaskState } from "../../../shared/runs/task.ts";
import { plural } from "../../../shared/values/preview.ts";
import { jump } from "../../state/route.ts";
import { TaskLink } from "../tasks/task-link.tsx";

const LONGEST_ERROR = 600;
const MOST_ERRORS = 10;

export function MountedTask({ task }: { task: TaskView }): ReactElement {
  const { id, name, kind, event, round, seq, attempts } = task;
  const last = attempts.at(-1);
  return (
    <li className="stack" style={{ gap: 2 }}>
      <span style={{ overflowWrap: "anywhere" }}>
        <TaskLink name={name}>
          <code>{id}</code>
        </TaskLink>
        <span className="muted">
          {" · "}
          {event === null ? kind : `waits for ${event}`}
          {round !== null && ` · round ${round}`}
          {last && ` · ${plural(countTries(task), "attempt")}`}
          {last && seq === null && last.state !== "finished" && `, ${stateWords(last.state as TaskState)}`}
          {seq !== null && " · "}
        </span>
        {seq !== null && (
          <button type="button" className="link" onClick={() => jump({ at: seq })}>
            wrote row {seq}
          </button>
        )}
      </span>
      {attempts.length > MOST_ERRORS && <p className="muted">The last {MOST_ERRORS} attempts:</p>}
      {attempts.slice(-MOST_ERRORS).map(
        ({ attempt, error }) =>
          error && (
            <p key={attempt} className="code-block bad">
              Attempt {attempt}: {error.message.slice(0, LONGEST_ERROR)}
              {error.message.length > LONGEST_ERROR && "…"}
            </p>
          ),
      )}
    </li>
  );
}
