import { type ReactElement, useEffect, useMemo, useRef, useState } from "react";
import "./tasks.css";
import { type Cutoff, taskAsOf } from "../../../shared/analysis/tasks/as-of.ts";
import { barsOf } from "../../../shared/analysis/tasks/bars.ts";
import { linesOf, type TaskNode, taskTree, withSubflows } from "../../../shared/analysis/tasks/task-tree.ts";
import { TimeAxis } from "../../../shared/analysis/tasks/time-axis.ts";
import type { TaskList } from "../../../shared/queries/views/task-list.ts";
import { isUnderWay, type Task, taskName } from "../../../shared/runs/task.ts";
import { Notice } from "../../controls/notice.tsx";
import { ProblemText } from "../../controls/sentence.tsx";
import { VirtualList } from "../../controls/virtual-list.tsx";
import { can } from "../../state/abilities.ts";
import { useCommands } from "../../state/commands.ts";
import { go, shift, useRoute } from "../../state/route.ts";
import { type RunSession, useSession } from "../../state/run-session.ts";
import { hasTasks, useCutoff, useTasks } from "../../state/run-tasks.ts";
import { AxisLabels, AxisOverlay } from "./axis-marks.tsx";
import { TaskLine } from "./task-line.tsx";

const LINE_HEIGHT = 28;

const keyOf = (task: Task): string => `${task.run} ${taskName(task)}`;

/** The task that the playhead is at: the writer of its row or, at the end, the first that is under way or failed. */
function taskAtPlayhead({ tasks }: TaskList, cutoff: Cutoff | null): Task | undefined {
  if (cutoff) return tasks.findLast(({ seq }) => seq !== null && seq <= cutoff.seq) ?? tasks[0];
  const open = tasks.find(({ state }) => isUnderWay(state) || state === "failed" || state === "cut-off");
  return open ?? tasks.findLast(({ seq }) => seq !== null);
}

function Tree({ list, cutoff }: { list: TaskList; cutoff: Cutoff | null }): ReactElement {
  const { run, tasks } = list;
  const selected = useRoute(({ route }) => ("task" in route ? route.task : undefined));
  const [closed, setClosed] = useState<ReadonlySet<string>>(new Set());
  /** A group, or a subflow's task, that the keyboard has reached. It holds until another task is selected. */
  const [reached, setReached] = useState<{ key: string; selected: string | undefined }>();
  const element = useRef<HTMLDivElement>(null);

  const wholes = useMemo(() => new Map(withSubflows(tasks).map((task) => [keyOf(task), task])), [tasks]);
  const axis = useMemo(() => new TimeAxis([...wholes.values()].flatMap(barsOf)), [wholes]);
  const tree = useMemo(() => {
    const asOf = tasks.map((task) => taskAsOf(task, cutoff));
    return taskTree(run, asOf);
  }, [run, tasks, cutoff]);
  const lines = useMemo(() => linesOf(tree, ({ key }) => closed.has(key)), [tree, closed]);

  const lineOf = (name: string | undefined): number =>
    lines.findIndex(({ node }) => node.run === run && node.task !== null && taskName(node.task) === name);
  const reachedKey = reached?.selected === selected ? reached?.key : undefined;
  const current = reachedKey === undefined ? lineOf(selected) : lines.findIndex(({ node }) => node.key === reachedKey);
  const atPlayhead = taskAtPlayhead(list, cutoff);
  const focus = Math.max(0, current >= 0 ? current : lineOf(atPlayhead && taskName(atPlayhead)));

  function reach(node: TaskNode, attempt?: number): void {
    const isOwnTask = node.task !== null && node.run === run;
    setReached(isOwnTask ? undefined : { key: node.key, selected });
    if (isOwnTask) shift({ task: taskName(node.task as Task), attempt });
  }
  function pick(node: TaskNode, attempt?: number): void {
    if (node.run === run || !can.browse) reach(node, attempt);
    else go({ screen: "run", run: node.run, view: "tasks", task: taskName(node.task as Task), attempt });
  }
  function toggle({ key }: TaskNode): void {
    setClosed(closed.has(key) ? new Set([...closed].filter((each) => each !== key)) : new Set([...closed, key]));
  }
  function step(by: number): void {
    const next = lines[current < 0 ? focus : current + by];
    if (next) reach(next.node);
    element.current?.querySelector<HTMLElement>("[tabindex='0']")?.focus({ preventScroll: true });
  }
  useCommands(() => [
    { title: "Next task", keys: ["ArrowDown"], run: () => step(1) },
    { title: "Previous task", keys: ["ArrowUp"], run: () => step(-1) },
  ]);
  // biome-ignore lint/correctness/useExhaustiveDependencies: the keyboard's focus goes where the current line does.
  useEffect(() => {
    if (!element.current?.contains(document.activeElement)) return;
    element.current.querySelector<HTMLElement>("[aria-selected='true']")?.focus({ preventScroll: true });
  }, [current]);

  return (
    <div className="task-table column pane">
      <div className="task-line task-heading caption" aria-hidden>
        <span className="task-name">Task</span>
        <span className="task-by">By</span>
        <AxisLabels axis={axis} />
        <span className="task-number">Time</span>
        <span className="task-number">Tokens</span>
      </div>
      <div ref={element} className="task-body column grow" role="tree" aria-label="Tasks">
        <VirtualList count={lines.length} rowHeight={LINE_HEIGHT} focus={focus}>
          {(from, to) =>
            lines
              .slice(from, to)
              .map((line, offset) => (
                <TaskLine
                  key={line.node.key}
                  {...line}
                  axis={axis}
                  whole={line.node.task ? wholes.get(keyOf(line.node.task)) : undefined}
                  isOpen={!closed.has(line.node.key)}
                  isCurrent={from + offset === current}
                  isTabStop={from + offset === Math.min(Math.max(focus, from), to - 1)}
                  onPick={pick}
                  onToggle={toggle}
                />
              ))
          }
        </VirtualList>
        <AxisOverlay axis={axis} time={cutoff?.time} height={lines.length * LINE_HEIGHT} />
      </div>
    </div>
  );
}

/** A run's tasks as of the playhead: the workflow's tree, with each attempt as a bar in time. */
export function TaskTable({ session }: { session: RunSession }): ReactElement {
  const { list, problem } = useTasks(session, { isNeeded: true });
  const cutoff = useCutoff(session, list);
  const isOfWorkflow = useSession(session, hasTasks);
  if (!isOfWorkflow) return <Notice title="No tasks">This run is not of a workflow.</Notice>;
  if (problem) {
    return (
      <Notice kind="failed" title="The tasks can't be read">
        <ProblemText problem={problem} />
      </Notice>
    );
  }
  if (!list) return <Notice kind="loading" title="Loading the tasks" />;
  if (list.tasks.length === 0) return <Notice title="No tasks">The workflow has mounted none in this run.</Notice>;
  return <Tree list={list} cutoff={cutoff} />;
}
