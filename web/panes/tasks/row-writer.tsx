import type { ReactElement } from "react";
import { doerOf } from "../../../shared/analysis/tasks/describe-task.ts";
import type { OutputKey } from "../../../shared/runs/row.ts";
import { taskName } from "../../../shared/runs/task.ts";
import type { RunSession } from "../../state/run-session.ts";
import { useTasks } from "../../state/run-tasks.ts";
import { costText, findTask } from "./task-detail.tsx";
import { TaskLink } from "./task-link.tsx";

/** Leads from a row to the attempt that wrote it. */
export function RowWriter({ session, row }: { session: RunSession; row: OutputKey }): ReactElement | null {
  const { list } = useTasks(session);
  const name = taskName({ id: row.nodeId, iteration: row.iteration });
  const task = list && findTask(list, name);
  const attempt = task?.attempts.findLast(({ state }) => state === "finished");
  if (list && !attempt) return null;
  return (
    <p className="muted row-writer">
      Written by{" "}
      <TaskLink name={name} attempt={attempt?.attempt}>
        {attempt ? `attempt ${attempt.attempt}` : "its task"}
      </TaskLink>
      {task && attempt && ` · ${doerOf(task)} · ${costText(task, attempt)}`}
    </p>
  );
}
