import { Maximize2, X } from "lucide-react";
import { type ReactElement, useMemo, useState } from "react";
import { visible } from "../../../shared/values/visible-text.ts";
import "./transcript.css";
import { taskAsOf } from "../../../shared/analysis/tasks/as-of.ts";
import { tokensOf } from "../../../shared/analysis/tasks/bars.ts";
import { doerOf, stateWords } from "../../../shared/analysis/tasks/describe-task.ts";
import { earlierRound, roundText } from "../../../shared/analysis/tasks/earlier-round.ts";
import type { PlacedTask } from "../../../shared/analysis/tasks/placed-task.ts";
import type { TaskList } from "../../../shared/queries/views/task-list.ts";
import { runName } from "../../../shared/runs/lineage.ts";
import { bareId, splitMountedId } from "../../../shared/runs/node-id.ts";
import { type Task, type TaskAttempt, taskName } from "../../../shared/runs/task.ts";
import { countText, timeText } from "../../../shared/values/amounts.ts";
import { remembered } from "../../../shared/values/groups.ts";
import { Dialog } from "../../controls/dialog.tsx";
import { Link } from "../../controls/link.tsx";
import { ProblemText } from "../../controls/sentence.tsx";
import { can } from "../../state/abilities.ts";
import { useCommands } from "../../state/commands.ts";
import { useProject } from "../../state/project.ts";
import { shift, useRoute } from "../../state/route.ts";
import type { RunSession } from "../../state/run-session.ts";
import { useCutoff, useTasks } from "../../state/run-tasks.ts";
import { AttemptView } from "./attempt-view.tsx";
import { TaskMark } from "./task-mark.tsx";
import { TaskOutcome } from "./task-outcome.tsx";
import { useExchange } from "./use-transcript.ts";

const close = (): void => shift({ task: undefined, attempt: undefined });

const tasksByName = new WeakMap<TaskList, Map<string, PlacedTask>>();

export function findTask(list: TaskList, name: string): PlacedTask | undefined {
  const { nodeId, iteration } = splitMountedId(name);
  const byName = remembered(tasksByName, list, () => new Map(list.tasks.map((task) => [taskName(task), task])));
  return byName.get(taskName({ id: nodeId, iteration }));
}

/** Such as "1 min 18 · 7.2k in, 650 out". */
export function costText(task: Task, attempt: TaskAttempt): string {
  const { input, output } = task.subflow ? tokensOf(task) : attempt.tokens;
  const time = timeText(attempt.until - attempt.startedAt);
  return input + output > 0 ? `${time} · ${countText(input)} in, ${countText(output)} out` : time;
}

function RunLink({ run, task }: { run: string; task?: string }): ReactElement {
  const name = useProject(({ byId }) => runName(byId.get(run) ?? { id: run, label: null }));
  if (!can.browse) return <code>{name}</code>;
  return (
    <Link className="link" to={{ screen: "run", run, view: "tasks", task }}>
      {name}
    </Link>
  );
}

function Attempts({ task, shown }: { task: Task; shown: TaskAttempt }): ReactElement {
  return (
    <div className="row wrap">
      {task.attempts.map(({ attempt, state }) => (
        <button
          key={attempt}
          type="button"
          className="button small"
          aria-pressed={attempt === shown.attempt}
          onClick={() => shift({ attempt })}
        >
          <TaskMark state={state} />
          {task.attempts.length > 4 && attempt !== shown.attempt ? attempt : `Attempt ${attempt}`}
        </button>
      ))}
    </div>
  );
}

function Found({ session, list, whole }: { session: RunSession; list: TaskList; whole: PlacedTask }): ReactElement {
  const [isWide, setIsWide] = useState(false);
  const wanted = useRoute(({ route }) => ("attempt" in route ? route.attempt : undefined));
  const task = taskAsOf(whole, useCutoff(session, list));
  const attempt = task.attempts.find((each) => each.attempt === wanted) ?? task.attempts.at(-1);
  const wholeAttempt = whole.attempts.find((each) => each.attempt === attempt?.attempt);
  const { value: exchange, problem } = useExchange(whole, wholeAttempt);
  const earlier = useMemo(() => earlierRound(list.tasks, whole), [list, whole]);
  const { decision, subflow, label } = task;
  // Once there is an attempt, it shows the question as its prompt.
  const asked = decision?.question ? !attempt && decision.question : label;
  const facts = [roundText(task), doerOf(task), attempt?.model ?? exchange?.model];
  const outcome = <TaskOutcome {...{ session, task, whole, attempt }} />;
  const body = (
    <>
      {attempt && task.attempts.length > 1 && <Attempts task={task} shown={attempt} />}
      {decision && (
        <p>
          {asked && <b className="step-text">{visible(asked)} </b>}
          <span className="muted">
            {decision.approved === null
              ? `Asked at ${new Date(decision.askedAt).toLocaleString()}.`
              : `It waited ${timeText(decision.until - decision.askedAt)} for an answer.`}
          </span>
        </p>
      )}
      {task.run !== list.run && (
        <p className="muted">
          Inherited from <RunLink run={task.run} task={taskName(task)} />, so it cost this run nothing.
        </p>
      )}
      {subflow && (
        <p className="muted">
          It is the run <RunLink run={subflow.run} />.
        </p>
      )}
      {problem && (
        <p className="bad" role="alert">
          <ProblemText problem={problem} />
        </p>
      )}
      {attempt && wholeAttempt ? (
        <AttemptView {...{ task, attempt, exchange, outcome }} whole={wholeAttempt} earlier={earlier} />
      ) : (
        <p className="muted">{outcome}</p>
      )}
    </>
  );
  return (
    <>
      <div className="task-title">
        <h2 className="detail-title clip" title={task.id}>
          {bareId(task.id)}
        </h2>
        <button type="button" className="copy" aria-label="Open wide" title="Open wide" onClick={() => setIsWide(true)}>
          <Maximize2 size={13} />
        </button>
        <button type="button" className="copy" aria-label="Back to the row" title="Back to the row" onClick={close}>
          <X size={15} />
        </button>
        <p className="muted">{facts.filter(Boolean).join(" · ")}</p>
        <p className="muted">
          <TaskMark state={attempt?.state ?? task.state} label="" /> {stateWords(attempt?.state ?? task.state)}
          {attempt && ` · ${costText(task, attempt)}`}
        </p>
      </div>
      {isWide ? (
        <Dialog title={[bareId(task.id), ...facts].filter(Boolean).join(" · ")} wide onClose={() => setIsWide(false)}>
          <div className="stack dialog-body">{body}</div>
        </Dialog>
      ) : (
        body
      )}
    </>
  );
}

/** The task that the address names, as of the playhead. */
export function TaskDetail({ session, name }: { session: RunSession; name: string }): ReactElement {
  const { list, problem } = useTasks(session, { isNeeded: true });
  useCommands(() => [{ title: "Close the task", keys: ["Escape"], run: close }]);
  const whole = list && findTask(list, name);
  if (list && whole) return <Found {...{ session, list, whole }} />;
  return (
    <p className="muted" role="status">
      {problem && <ProblemText problem={problem} />}
      {!problem && (list ? `This run has no task "${name}". ` : "Loading the task… ")}
      <button type="button" className="link" onClick={close}>
        Back to the row
      </button>
    </p>
  );
}
