import { type ReactElement, useEffect, useMemo, useRef, useState } from "react";
import { useStable } from "../../controls/use-stable.ts";
import "./tasks.css";
import type { Cutoff } from "../../../shared/analysis/tasks/as-of.ts";
import { allBars } from "../../../shared/analysis/tasks/bars.ts";
import { nodeAsOf } from "../../../shared/analysis/tasks/node-as-of.ts";
import { linesOf, type TaskOutline, taskTree } from "../../../shared/analysis/tasks/task-tree.ts";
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

  const axis = useMemo(() => new TimeAxis(tasks.flatMap(allBars)), [tasks]);
  const tree = useMemo(() => taskTree(run, tasks), [run, tasks]);
  const lines = useMemo(() => linesOf(tree, ({ key }) => closed.has(key)), [tree, closed]);

  const lineNumbers = useMemo(() => new Map(lines.map(({ node }, index) => [node.task, index])), [lines]);
  const reachedKey = reached?.selected === selected ? reached?.key : undefined;
  const current = useMemo(() => {
    if (reachedKey !== undefined) return lines.findIndex(({ node }) => node.key === reachedKey);
    if (selected === undefined) return -1;
    return lines.findIndex(({ node }) => node.run === run && node.task !== null && taskName(node.task) === selected);
  }, [lines, run, reachedKey, selected]);
  const atPlayhead = taskAtPlayhead(list, cutoff);
  const focus = current >= 0 ? current : ((atPlayhead && lineNumbers.get(atPlayhead)) ?? 0);

  function reach(node: TaskOutline, attempt?: number): void {
    const isOwnTask = node.task !== null && node.run === run;
    setReached(isOwnTask ? undefined : { key: node.key, selected });
    if (isOwnTask) shift({ task: taskName(node.task as Task), attempt });
  }
  const pick = useStable((node: TaskOutline, attempt?: number) => {
    if (node.run === run || !can.browse) reach(node, attempt);
    else go({ screen: "run", run: node.run, view: "tasks", task: taskName(node.task as Task), attempt });
  });
  const toggle = useStable(({ key }: TaskOutline) => {
    setClosed(closed.has(key) ? new Set([...closed].filter((each) => each !== key)) : new Set([...closed, key]));
  });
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
                  node={nodeAsOf(line.node, cutoff)}
                  depth={line.depth}
                  axis={axis}
                  whole={line.node.task}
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
