import type { ReactElement } from "react";
import type { TaskView } from "../../../shared/queries/views/moment.ts";
import { plural } from "../../../shared/values/preview.ts";
import { jump } from "../../state/route.ts";

const LONGEST_ERROR = 600;

export function MountedTask({ task: { id, kind, event, seq, attempts } }: { task: TaskView }): ReactElement {
  const last = attempts.at(-1);
  return (
    <li className="stack" style={{ gap: 2 }}>
      <span style={{ overflowWrap: "anywhere" }}>
        <code>{id}</code>
        <span className="muted">
          {" · "}
          {event === null ? kind : `waits for ${event}`}
          {last && ` · ${plural(attempts.length, "attempt")}`}
          {last && seq === null && last.state !== "finished" && `, ${last.state}`}
          {seq !== null && " · "}
        </span>
        {seq !== null && (
          <button type="button" className="link" onClick={() => jump({ at: seq })}>
            wrote row {seq}
          </button>
        )}
      </span>
      {attempts.map(
        ({ nodeId, iteration, attempt, error }) =>
          error && (
            <p key={`${nodeId} ${iteration} ${attempt}`} className="code-block bad">
              Attempt {attempt}: {error.message.slice(0, LONGEST_ERROR)}
            </p>
          ),
      )}
    </li>
  );
}
