import type { ReactElement } from "react";
import { totalsOf, totalsText } from "../../../shared/analysis/tasks/describe-task.ts";
import type { PlacedTask } from "../../../shared/analysis/tasks/placed-task.ts";
import type { MachineView } from "../../../shared/queries/views/run-view.ts";
import { taskName } from "../../../shared/runs/task.ts";
import { plural } from "../../../shared/values/preview.ts";
import { jump } from "../../state/route.ts";
import type { RunSession } from "../../state/run-session.ts";
import { useTasks } from "../../state/run-tasks.ts";
import { TaskMark } from "./task-mark.tsx";

const MOST_LISTED = 30;

interface StateTasksProps {
  session: RunSession;
  machine: MachineView;
  stateId: string;
}

/** The tasks that began while the state was active, in any of its visits. */
export function StateTasks({ session, machine, stateId }: StateTasksProps): ReactElement | null {
  const { list } = useTasks(session, { isNeeded: true });
  const { configurations, configurationNumbers } = machine;
  const isActiveAt = (position: number): boolean =>
    configurations[configurationNumbers[position]]?.active.includes(stateId) ?? false;
  const tasks = list?.tasks.filter(({ starts }) => starts.some(isActiveAt)) ?? [];
  if (!list || tasks.length === 0) return null;

  /** A task that lies after the playhead would be shown as not started, so the playhead goes to its end. */
  function show(task: PlacedTask): void {
    const { view, moment } = session.store.getState();
    const hasEnded = task.end !== null && task.end <= (moment?.position ?? 0);
    const end = task.end === null ? undefined : view?.seqs[task.end - 1];
    jump({ task: taskName(task), attempt: undefined, ...(!hasEnded && { at: end }) });
  }

  return (
    <section className="stack" aria-label="Tasks that ran in it">
      <h4 className="caption state-tasks">{plural(tasks.length, "task")} began while it was active</h4>
      <div className="row wrap">
        {tasks.slice(0, MOST_LISTED).map((task) => (
          <button key={taskName(task)} type="button" className="button small chip" onClick={() => show(task)}>
            <TaskMark state={task.state} />
            <span className="clip">{taskName(task)}</span>
          </button>
        ))}
        {tasks.length > MOST_LISTED && <span className="muted">and {tasks.length - MOST_LISTED} more</span>}
      </div>
      <p className="muted">{totalsText(totalsOf(list.run, tasks))}</p>
    </section>
  );
}
